package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// packing holds what the kernels that drop bytes from a text share.
type packing struct {
	// orders has, for each set of eight bytes to keep, the shuffle that packs them.
	orders, highHalf  Mem
	lastASCII, topBit Mem
	prefetchAhead     int
}

func packAll(t *target) {
	p := packing{lastASCII: constant("lastASCII", 0x7f), topBit: constant("topBit", 0x80)}
	p.prefetchAhead = t.constant("prefetchAhead")
	p.highHalf = constant("highHalf", 0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8)
	p.orders = GLOBL("packings", RODATA|NOPTR)
	for keep := range 256 {
		order := uint64(0)
		for i := 7; i >= 0; i-- {
			if keep>>i&1 != 0 {
				order = order<<8 | uint64(i)
			}
		}
		DATA(8*keep, U64(order))
	}
	p.compact()
	p.dropTens(t.constant("maxScalarStride"))
}

// markFollowers sets the top bit of each byte that follows a chosen one. before holds the choice of the last step.
func (p *packing) markFollowers(text, chosen, before VecVirtual) {
	follows := YMM()
	VPERM2I128(U8(0x21), chosen, before, follows)
	VPALIGNR(U8(15), follows, chosen, follows)
	VMOVDQA(chosen, before)
	VPOR(op3(VPAND, p.topBit, follows), text, text)
}

// pack writes the bytes of text whose bits are in keep to dst+kept, eight at a time, and counts them in kept.
func (p *packing) pack(text VecVirtual, keep, kept GPVirtual, dst, orders Mem) {
	for half := range 2 {
		sixteen, order := XMM(), XMM()
		var masks [2]GPVirtual
		for i := range masks {
			masks[i] = GP64()
			MOVBQZX(keep.As8(), masks[i])
			SHRQ(U8(8), keep)
		}
		if half == 0 {
			sixteen = text
		} else {
			VEXTRACTI128(U8(1), text, sixteen)
		}
		VMOVQ(orders.Idx(masks[0], 8), order)
		VMOVHPS(orders.Idx(masks[1], 8), order, order)
		VPOR(p.highHalf, order, order)
		VPSHUFB(order, sixteen.AsX(), order)
		for i, store := range []func(...Op){func(ops ...Op) { VMOVQ(ops[0], ops[1]) }, VMOVHPS} {
			store(order, dst.Idx(kept, 1))
			POPCNTQ(masks[i], masks[i])
			ADDQ(masks[i], kept)
		}
	}
}

// compact drops the separators from 32 bytes a step.
func (p *packing) compact() {
	lf, cr, lowNibble := constant("lf", '\n'), constant("cr", '\r'), constant("lowNibble", 0x0f)
	rowBit := constant("rowBit", 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0)

	TEXT("compactAVX2", NOSPLIT, "func(dst []byte, src []byte, steps int, separators *[16]uint8) (cells int, lines int)")
	dst, src, steps := slice("dst"), slice("src"), Load(Param("steps"), GP64())
	orders, lines, kept := Mem{Base: GP64()}, GP64(), GP64()
	LEAQ(p.orders, orders.Base)
	XORQ(lines, lines)
	XORQ(kept, kept)
	separators, rows, none, before := YMM(), load(rowBit), zero(), zero()
	VBROADCASTI128(pointer("separators"), separators)
	JMP(LabelRef("test"))

	Label("step")
	PREFETCHT0(src.Offset(p.prefetchAhead))
	text := op(VPMINUB, p.lastASCII, load(src))
	row := op(VPSHUFB, op3(VPAND, lowNibble, op(VPSRLW, U8(4), text)), rows)
	isCell := op(VPCMPEQB, none, op3(VPAND, row, op(VPSHUFB, text, separators)))

	Comment("A line ends at an LF, and at a CR that does not begin CR LF or CR CR LF.")
	next, afterNext := load(src.Offset(1)), load(src.Offset(2))
	absorbed := op3(VPOR, op(VPCMPEQB, lf, next), op3(VPAND, op(VPCMPEQB, cr, next), op(VPCMPEQB, lf, afterNext)))
	ends := op3(VPOR, op(VPCMPEQB, lf, text), op3(VPANDN, op(VPCMPEQB, cr, text), absorbed))
	count := GP64()
	VPMOVMSKB(ends, count.As32())
	POPCNTQ(count, count)
	ADDQ(count, lines)

	Comment("Mark each byte that follows a cell, and pack the cells.")
	p.markFollowers(text, isCell, before)
	keep := GP64()
	VPMOVMSKB(isCell, keep.As32())
	p.pack(text, keep, kept, dst, orders)
	ADDQ(U8(32), src.Base)

	Label("test")
	DECQ(steps)
	JGE(LabelRef("step"))
	Store(kept, Return("cells"))
	Store(lines, Return("lines"))
	VZEROUPPER()
	RET()
}

// dropTens shortens one text after another, 32 bytes a step.
func (p *packing) dropTens(dstStride int) {
	digitOne, toSigned, pastNine := constant("digitOne", '1'), constant("toSigned", 0x80-'0'), constant("pastNine", 0x80+10)

	TEXT("dropTensAVX2", NOSPLIT, "func(dst []byte, src []byte, stride int, size int, n int)")
	dst, src, orders := slice("dst"), slice("src"), Mem{Base: GP64()}
	stride, size, left := Load(Param("stride"), GP64()), Load(Param("size"), GP64()), Load(Param("n"), GP64())
	LEAQ(p.orders, orders.Base)
	limit := load(pastNine)
	// Adding makes '0' the lowest signed byte.
	isDigit := func(bytes Mem) VecVirtual { return op(VPCMPGTB, op(VPADDB, toSigned, load(bytes)), limit) }
	JMP(LabelRef("test"))

	Label("text")
	at, kept, before := GP64(), GP64(), zero()
	XORQ(at, at)
	XORQ(kept, kept)

	Label("step")
	here := src.Idx(at, 1)
	PREFETCHT0(here.Offset(p.prefetchAhead))
	text := op(VPMINUB, p.lastASCII, load(here))
	oneDigitFollows := op3(VPANDN, isDigit(here.Offset(1)), isDigit(here.Offset(2)))
	isTens := op3(VPAND, op(VPCMPEQB, digitOne, text), oneDigitFollows)
	p.markFollowers(text, isTens, before)
	keep := GP64()
	VPMOVMSKB(isTens, keep.As32())
	NOTL(keep.As32())
	p.pack(text, keep, kept, dst, orders)
	ADDQ(U8(32), at)
	CMPQ(at, size)
	JLT(LabelRef("step"))
	ADDQ(stride, src.Base)
	ADDQ(U32(dstStride), dst.Base)

	Label("test")
	DECQ(left)
	JGE(LabelRef("text"))
	VZEROUPPER()
	RET()
}
