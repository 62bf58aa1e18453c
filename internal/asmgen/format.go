package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// spell copies a fixed 16 bytes for each answer and steps on by its true length.
func spell() {
	const unroll = 8
	TEXT("spellAVX2", NOSPLIT, "func(dst []byte, moves []uint8, words *[256][16]byte) int")
	Doc("spellAVX2 is spell for a multiple of eight answers.")
	Pragma("noescape")
	dst, moves, left, words := slice("dst"), slice("moves"), length("moves"), pointer("words")
	written := GP64()
	XORQ(written, written)
	JMP(LabelRef("test"))

	Label("step")
	for i := range unroll {
		entry, size, word := GP64(), GP64(), XMM()
		MOVBQZX(moves.Offset(i), entry)
		ADDQ(entry, entry)
		VMOVDQU(words.Idx(entry, 8), word)
		MOVBQZX(words.Offset(15).Idx(entry, 8), size)
		VMOVDQU(word, dst.Idx(written, 1))
		ADDQ(size, written)
	}
	ADDQ(U8(unroll), moves.Base)

	Label("test")
	SUBQ(U8(unroll), left)
	JGE(LabelRef("step"))
	Store(written, ReturnIndex(0))
	RET()
}
