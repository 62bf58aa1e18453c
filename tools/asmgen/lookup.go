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
	Comment("One load brings two indexes, and two registers halve the chain of insertions.")
	even, odd := XMM(), XMM()
	VPXOR(even, even, even)
	VPXOR(odd, odd, odd)
	for i := 0; i < 16; i += 2 {
		first, second := GP64(), copyOf(indexes.Offset(4*i))
		MOVL(second.As32(), first.As32())
		SHRQ(U8(32), second)
		VPINSRB(U8(i), flat.Idx(first, 1), even, even)
		VPINSRB(U8(i+1), flat.Idx(second, 1), odd, odd)
	}
	VPOR(odd, even, even)
	VMOVDQU(even, dst)
	ADDQ(U8(16), dst.Base)
	ADDQ(U8(64), indexes.Base)

	Label("test")
	SUBQ(U8(16), left)
	JGE(LabelRef("step"))
	RET()
}
