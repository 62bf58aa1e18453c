package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// indexes ranks 32 boards a step, with one cell of all of them in a register.
func indexes(*target) {
	one, eight, pastLast := constant("one", 1), constant("eight", 8), constant("unsolvable", cells*8)
	timesSix := constant("timesSix", 0, 6, 12, 18, 24, 30, 36, 42)
	timesTwelve := constant("timesTwelve", 0, 12, 24, 36, 48, 0, 0, 0)
	timesThree := constant("timesThree", 0, 3, 6, 9)
	toWord, toSlot := constant("toWord", 42, 1), constant("toSlot", 64, 0, 1, 0)

	TEXT("indexesAVX2", NOSPLIT, "func(dst []uint32, groups []uint8, source *[9]uint8, names *[16]uint8)")
	dst, src, left, source := slice("dst"), slice("groups"), length("dst"), pointer("source")
	names := YMM()
	VBROADCASTI128(pointer("names"), names)
	var rows [cells]GPVirtual
	for i := range rows {
		rows[i] = GP64()
		MOVBQZX(source.Offset(i), rows[i])
		SHLQ(U8(5), rows[i])
	}
	cell := func(i int) VecVirtual { return op(VPSHUFB, src.Idx(rows[i], 1), names) }
	JMP(LabelRef("test"))

	Label("group")
	Comment("Close the gap that the blank leaves, counting the cells from it on.")
	var tiles [cells - 1]VecVirtual
	none, passed, blank, this := zero(), zero(), load(eight), cell(0)
	for i := range tiles {
		next := cell(i + 1)
		VPOR(op(VPCMPEQB, none, this), passed, passed)
		VPADDB(passed, blank, blank)
		VPBLENDVB(passed, next, this, this)
		tiles[i], this = this, next
	}

	Comment("A Lehmer digit counts the later tiles that are smaller.")
	Comment("An early one is quicker to find as the smaller tiles, less those that came before.")
	var digits [cells - 2]VecVirtual
	odd := zero()
	for i := range digits {
		// A comparison that holds gives -1.
		others, count := tiles[i+1:], VPSUBB
		if i < len(others) {
			digits[i], others, count = op(VPSUBB, one, tiles[i]), tiles[:i], VPADDB
		} else {
			digits[i] = zero()
		}
		for _, other := range others {
			count(op(VPCMPGTB, other, tiles[i]), digits[i], digits[i])
		}
		VPXOR(digits[i], odd, odd)
	}
	unsolvable := op(VPCMPEQB, one, op3(VPAND, one, odd))

	Comment("index = ((blank*8 + d0)*42 + d1*6 + d2)*64 + d3*12 + d4*3 + d5")
	high := op(VPADDB, digits[0], op(VPSLLW, U8(3), blank))
	middle := op(VPADDB, digits[2], op(VPSHUFB, digits[1], load(timesSix)))
	bit := op(VPADDB, digits[5], op(VPSHUFB, digits[4], load(timesThree)))
	VPADDB(op(VPSHUFB, digits[3], load(timesTwelve)), bit, bit)
	VPBLENDVB(unsolvable, pastLast, high, high)
	VPANDN(middle, unsolvable, middle)
	VPANDN(bit, unsolvable, bit)
	none = zero()
	for half, unpack := range []func(...Op){VPUNPCKLBW, VPUNPCKHBW} {
		words := op(VPMADDUBSW, toWord, op(unpack, middle, high))
		bits := op(unpack, none, bit)
		first, second := op(VPMADDWD, toSlot, op(VPUNPCKLWD, bits, words)), op(VPMADDWD, toSlot, op(VPUNPCKHWD, bits, words))
		for lane, selector := range []U8{0x20, 0x31} {
			joined := YMM()
			VPERM2I128(selector, second, first, joined)
			VMOVDQU(joined, dst.Offset(64*lane+32*half))
		}
	}
	ADDQ(U32(cells*lanes), src.Base)
	ADDQ(U32(4*lanes), dst.Base)

	Label("test")
	SUBQ(U8(lanes), left)
	JGE(LabelRef("group"))
	VZEROUPPER()
	RET()
}

// indexesOfAnySize is indexes with loops, which keep the tiles in memory.
func indexesOfAnySize(t *target) {
	allOnes, lowBit := constant("allOnes", 0xff), constant("lowBit", 1)
	field := func(name string) int { return t.offset("vectorPlan", name) }

	TEXT("indexesOfAnySizeAVX2", 0, "func(dst []uint32, groups []uint8, plan *byte)")
	dst, src, left, plan := slice("dst"), slice("groups"), length("dst"), pointer("plan")
	tiles := AllocLocal(t.constant("MaxCells") * lanes)
	scratch := AllocLocal(lanes)
	last := word8(plan.Offset(field("cells"))) // becomes the offset of the last cell's row
	DECQ(last)
	SHLQ(U8(5), last)
	names, oddAt := YMM(), YMM()
	VBROADCASTI128(plan.Offset(field("names")), names)
	VBROADCASTI128(plan.Offset(field("oddAt")), oddAt)
	cellOf := func(row GPVirtual) VecVirtual {
		cell := copyOf(row)
		SHRQ(U8(5), cell)
		source := word8(plan.Offset(field("source")).Idx(cell, 1))
		SHLQ(U8(5), source)
		return op(VPSHUFB, src.Idx(source, 1), names)
	}
	widen := func(bytes VecVirtual, use func(quarter int, words VecVirtual)) {
		VMOVDQU(bytes, scratch)
		for quarter := range 4 {
			words := YMM()
			VPMOVZXBD(scratch.Offset(8*quarter), words)
			use(quarter, words)
		}
	}
	broadcast := func(m Mem) VecVirtual {
		v := YMM()
		VPBROADCASTD(m, v)
		return v
	}
	JMP(LabelRef("test"))

	Label("group")
	Comment("Close the gap that the blank leaves, counting the cells before it.")
	row := GP64()
	XORQ(row, row)
	passed, blank, this := zero(), zero(), cellOf(row)
	Label("gap")
	VPOR(op(VPCMPEQB, zero(), this), passed, passed)
	VPSUBB(op3(VPXOR, allOnes, passed), blank, blank)
	ADDQ(U8(lanes), row)
	next := cellOf(row)
	VPBLENDVB(passed, next, this, this)
	VMOVDQU(this, tiles.Offset(-lanes).Idx(row, 1))
	VMOVDQA(next, this)
	CMPQ(row, last)
	JLT(LabelRef("gap"))

	var sums [4]VecVirtual
	plane := broadcast(plan.Offset(field("plane")))
	widen(blank, func(quarter int, words VecVirtual) { sums[quarter] = op(VPMULLD, plane, words) })
	odd := op(VPSHUFB, blank, oddAt)

	Comment("A Lehmer digit counts the later tiles that are smaller.")
	weights, later := GP64(), GP64()
	LEAQ(plan.Offset(field("weights")), weights)
	MOVQ(U32(lanes), row) // that of the tile after the digit's
	Label("digit")
	tile, digit := load(tiles.Offset(-lanes).Idx(row, 1)), zero()
	MOVQ(row, later)
	Label("compare")
	VPSUBB(op(VPCMPGTB, tiles.Idx(later, 1), tile), digit, digit)
	ADDQ(U8(lanes), later)
	CMPQ(later, last)
	JLT(LabelRef("compare"))
	VPXOR(digit, odd, odd)
	weight := broadcast(Mem{Base: weights})
	widen(digit, func(quarter int, words VecVirtual) { VPADDD(op(VPMULLD, weight, words), sums[quarter], sums[quarter]) })
	ADDQ(U8(4), weights)
	ADDQ(U8(lanes), row)
	CMPQ(row, last)
	JLT(LabelRef("digit"))

	unsolvable := broadcast(plan.Offset(field("unsolvable")))
	widen(op3(VPAND, lowBit, odd), func(quarter int, words VecVirtual) {
		VPBLENDVB(op(VPCMPGTD, zero(), words), unsolvable, sums[quarter], sums[quarter])
		VMOVDQU(sums[quarter], dst.Offset(lanes*quarter))
	})
	LEAQ(src.Idx(last, 1).Offset(lanes), src.Base)
	ADDQ(U32(4*lanes), dst.Base)

	Label("test")
	SUBQ(U8(lanes), left)
	JGE(LabelRef("group"))
	VZEROUPPER()
	RET()
}
