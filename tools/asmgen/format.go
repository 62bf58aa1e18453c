package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// spellBoth makes a kernel for four answers that fit in 16 bytes, and one for 48.
func spellBoth(t *target) {
	quadShuffle, quadLength, quadLiteral := t.offset("quad", "shuffle"), t.offset("quad", "length"), t.offset("quad", "literal")
	ten, tenth := constant("ten", 10, 0), constant("tenth", 0x9a, 0x19)   // 65536/10, rounded up
	carry, zeros := constant("carry", 0xff, 0x09), constant("zeros", '0') // 10*256 - 1
	for _, name := range []string{"spellShortAVX2", "spellLongAVX2"} {
		TEXT(name, NOSPLIT, "func(dst []byte, moves []uint8, quads *byte) int")
		dst, moves, left, quads := slice("dst"), slice("moves"), length("moves"), pointer("quads")
		written := GP64()
		XORQ(written, written)
		numbers, kinds := YMM(), GP64()
		// A step's loads come before the stores of the step before: some processors
		// hold a load back until the address of every earlier store is known.
		loadAhead := func(at Mem) {
			VPMOVZXBW(at, numbers)
			Comment("Less ten, 255 sets the sign of its low byte, and one digit that of both.")
			VPMOVMSKB(op(VPSUBW, ten, numbers), kinds.As32())
		}
		loadAhead(moves)
		JMP(LabelRef("test"))

		Label("step")
		Comment("Tens in the low byte, units in the high one.")
		digits := op(VPSUBW, op(VPMULLW, carry, op(VPMULHUW, tenth, numbers)), op(VPSLLW, U8(8), numbers))
		VPOR(zeros, digits, digits)
		var indexes, sizes [4]GPVirtual
		for quad := range indexes {
			indexes[quad] = GP64()
			MOVBQZX(kinds.As8(), indexes[quad])
			SHRQ(U8(8), kinds)
			SHLQ(U8(t.sizeShift("quad")), indexes[quad])
			sizes[quad] = word8(quads.Offset(quadLength).Idx(indexes[quad], 1))
		}
		loadAhead(moves.Offset(16))
		for quad, index := range indexes {
			row, out, four := quads.Idx(index, 1), dst.Idx(written, 1), YMM()
			VPERMQ(U8(0x55*quad), digits, four)
			last := 0
			if name == "spellLongAVX2" {
				VMOVDQU(op3(VPOR, row.Offset(quadLiteral), op(VPSHUFB, row.Offset(quadShuffle), four)), out)
				last = 32
			}
			text := XMM()
			VPSHUFB(row.Offset(quadShuffle+last), four.AsX(), text)
			VPOR(row.Offset(quadLiteral+last), text, text)
			VMOVDQU(text, out.Offset(last))
			ADDQ(sizes[quad], written)
		}
		ADDQ(U8(16), moves.Base)

		Label("test")
		SUBQ(U8(16), left)
		JGE(LabelRef("step"))
		Store(written, ReturnIndex(0))
		VZEROUPPER()
		RET()
	}
}
