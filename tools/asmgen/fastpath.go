package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func gatherAll(t *target) {
	outOfReach := constant("outOfReach", 0x70)
	tileBit := constant("tileBit", 0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0)
	tileValue := constant("tileValue", 0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 0)
	for pieces := 1; pieces <= t.constant("maxPieces"); pieces++ {
		gather(t, pieces, outOfReach, tileBit, tileValue)
	}
}

// gather checks and transposes 32 records a step, each of up to 16 bytes a piece.
func gather(t *target, pieces int, outOfReach, tileBit, tileValue Mem) {
	planLiterals, planFixed := t.offset("gatherPlan", "literals"), t.offset("gatherPlan", "fixed")
	planPick, planBlanks := t.offset("gatherPlan", "picks"), t.offset("gatherPlan", "blanks")
	prefetchAhead := t.constant("prefetchAhead")
	name := fmt.Sprintf("gather%dAVX2", 16*pieces)
	TEXT(name, 0, "func(dst []uint8, src []byte, stride int, groups int, plan *byte) int")
	dst, src, plan := slice("dst"), slice("src"), pointer("plan")
	size, groups := Load(Param("stride"), GP64()), Load(Param("groups"), GP64())
	done, far := GP64(), GP64()
	XORQ(done, done)
	MOVQ(size, far)
	SHLQ(U8(4), far)
	spill := AllocLocal(32 * 10)
	lastGroup := GP64()
	LEAQ(Mem{Base: groups, Disp: -1}, lastGroup)
	IMULQ(far, lastGroup)
	LEAQ(src.Idx(lastGroup, 2), lastGroup)
	JMP(LabelRef("test"))

	Label("group")
	Comment("A prefetch past the text is slow if its page is absent, so near the end the group itself is fetched.")
	ahead := Mem{Base: GP64()}
	LEAQ(src.Offset(prefetchAhead), ahead.Base)
	CMPQ(ahead.Base, lastGroup)
	CMOVQHI(src.Base, ahead.Base)
	differs := make([]VecVirtual, pieces)
	literals, picks := make([]Op, pieces), make([]Op, pieces)
	for i := range differs {
		differs[i], literals[i], picks[i] = zero(), plan.Offset(planLiterals+32*i), plan.Offset(planPick+32*i)
		if pieces <= 2 { // there are registers to spare
			literals[i], picks[i] = load(plan.Offset(planLiterals+32*i)), load(plan.Offset(planPick+32*i))
		}
	}
	// record loads records r and r+16, and returns their cells at the start of each half.
	records := 0
	record := func() VecVirtual {
		var picked VecVirtual
		if inCacheLine := 4 / pieces; records%inCacheLine == 0 {
			PREFETCHT0(ahead)
			PREFETCHT0(ahead.Idx(far, 1))
			LEAQ(ahead.Idx(size, uint8(inCacheLine)), ahead.Base)
		}
		records++
		for i := range pieces {
			text := YMM()
			VBROADCASTI128(src.Offset(16*i), text)
			VINSERTI128(U8(1), src.Offset(16*i).Idx(far, 1), text, text)
			VPXOR(literals[i], text, text)
			VPOR(text, differs[i], differs[i])
			VPSHUFB(picks[i], text, text)
			if i > 0 {
				VPOR(picked, text, text)
			}
			picked = text
		}
		ADDQ(size, src.Base)
		return picked
	}
	// eight transposes eight records: two cells a register, and the ninth in the last.
	eight := func() (out [5]VecVirtual) {
		var quads [2][3]VecVirtual
		for q := range quads {
			var pairs [2][2]VecVirtual
			for p := range pairs {
				a, b := record(), record()
				pairs[p] = [2]VecVirtual{op(VPUNPCKLBW, b, a), op(VPUNPCKHBW, b, a)}
			}
			quads[q] = [3]VecVirtual{
				op(VPUNPCKLWD, pairs[1][0], pairs[0][0]), op(VPUNPCKHWD, pairs[1][0], pairs[0][0]),
				op(VPUNPCKLWD, pairs[1][1], pairs[0][1]),
			}
		}
		for i := range out {
			out[i] = op([]func(...Op){VPUNPCKLDQ, VPUNPCKHDQ}[i%2], quads[1][i/2], quads[0][i/2])
		}
		return out
	}
	for half := range 2 {
		for i, v := range eight() {
			VMOVDQU(v, spill.Offset(32*(5*half+i)))
		}
	}
	ADDQ(far, src.Base)
	fault := zero()
	for i, v := range differs {
		VPOR(op3(VPAND, plan.Offset(planFixed+32*i), v), fault, fault)
	}

	Comment("Nine cells are a board if they hold tiles 1 to 8, and their XOR shows the ninth to be a blank.")
	seen, sum, bitOf, valueOf, bias := zero(), zero(), load(tileBit), load(tileValue), load(outOfReach)
	for c := range cells {
		char := op([]func(...Op){VPUNPCKLQDQ, VPUNPCKHQDQ}[c%2], spill.Offset(32*(5+c/2)), load(spill.Offset(32*(c/2))))
		VPXOR(char, sum, sum)
		VPADDUSB(bias, char, char)
		VPOR(op(VPSHUFB, char, bitOf), seen, seen)
		VMOVDQU(op(VPSHUFB, char, valueOf), dst.Offset(lanes*c))
	}
	hasBlank := op(VPCMPEQB, plan.Offset(planBlanks), sum)
	for i := 1; i < t.constant("maxBlanks"); i++ {
		VPOR(op(VPCMPEQB, plan.Offset(planBlanks+32*i), sum), hasBlank, hasBlank)
	}
	VPOR(op3(VPXOR, op(VPCMPEQB, seen, seen), op3(VPAND, seen, hasBlank)), fault, fault)
	VPTEST(fault, fault)
	JNZ(LabelRef("end"))
	ADDQ(U32(cells*lanes), dst.Base)
	INCQ(done)

	Label("test")
	CMPQ(done, groups)
	JLT(LabelRef("group"))
	Label("end")
	Store(done, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
