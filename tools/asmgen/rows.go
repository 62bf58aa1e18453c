package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// findMarks lists the delimiters, line ends and quotes of 64 bytes a step.
func findMarks(t *target) {
	quote := constant("quote", '"')
	TEXT("findMarksAVX2", NOSPLIT, "func(dst []int32, text []byte, start int, want int, delimiter byte, lineEnd byte) (marks int, others int)")
	dst, text, size := slice("dst"), slice("text"), length("text")
	at, want := Load(Param("start"), GP64()).(GPVirtual), Load(Param("want"), GP64())
	repeated := func(name string) VecVirtual {
		v := YMM()
		VMOVD(Load(Param(name), GP32()), v.AsX())
		VPBROADCASTB(v.AsX(), v)
		return v
	}
	delimiters, lineEnds, quotes := repeated("delimiter"), repeated("lineEnd"), load(quote)
	marks, others := GP64(), GP64()
	XORQ(marks, marks)
	XORQ(others, others)
	JMP(LabelRef("test"))

	Label("step")
	halves := [2]VecVirtual{load(text.Idx(at, 1)), load(text.Idx(at, 1).Offset(32))}
	bitsOf := func(compare func(half VecVirtual) VecVirtual) GPVirtual {
		low, high := GP64(), GP64()
		VPMOVMSKB(compare(halves[0]), low.As32())
		VPMOVMSKB(compare(halves[1]), high.As32())
		SHLQ(U8(32), high)
		ORQ(high, low)
		return low
	}
	mask := bitsOf(func(half VecVirtual) VecVirtual { return op(VPCMPEQB, delimiters, half) })
	other := bitsOf(func(half VecVirtual) VecVirtual {
		return op3(VPOR, op(VPCMPEQB, lineEnds, half), op(VPCMPEQB, quotes, half))
	})
	ORQ(other, mask)
	JZ(LabelRef("next"))
	POPCNTQ(other, other)
	ADDQ(other, others)
	out := Mem{Base: GP64()}
	LEAQ(dst.Idx(marks, 4), out.Base)
	POPCNTQ(mask, other)
	ADDQ(other, marks)

	Comment("Eight are listed whether or not there are so many, which makes the branch easy to predict.")
	Label("eight")
	for i := range 8 {
		index := GP64()
		TZCNTQ(mask, index)
		ADDQ(at, index)
		MOVL(index.As32(), out.Offset(4*i))
		BLSRQ(mask, mask)
	}
	LEAQ(out.Offset(4*8), out.Base)
	JNZ(LabelRef("eight"))
	Label("next")
	ADDQ(U8(t.constant("markStep")), at)

	Label("test")
	CMPQ(marks, want)
	JGE(LabelRef("end"))
	CMPQ(at, size)
	JLT(LabelRef("step"))
	Label("end")
	Store(marks, Return("marks"))
	Store(others, Return("others"))
	VZEROUPPER()
	RET()
}
