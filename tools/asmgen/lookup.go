package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// lookUp inserts bytes one by one: AVX2's own gather is slower on many processors.
func lookUp(*target) {
	TEXT("lookUpAVX2", NOSPLIT, "func(dst []uint8, flat *byte, indexes []uint32)")
	dst, left, flat, indexes := slice("dst"), length("dst"), pointer("flat"), slice("indexes")
	JMP(LabelRef("test"))

	Label("step")
	found := XMM()
	VPXOR(found, found, found)
	for i := range 16 {
		index := GP64()
		MOVL(indexes.Offset(4*i), index.As32())
		VPINSRB(U8(i), flat.Idx(index, 1), found, found)
	}
	VMOVDQU(found, dst)
	ADDQ(U8(16), dst.Base)
	ADDQ(U8(64), indexes.Base)

	Label("test")
	SUBQ(U8(16), left)
	JGE(LabelRef("step"))
	RET()
}
