#include "go_asm.h"
#include "textflag.h"

#define out    R0
#define in     R1
#define size   R2
#define at     R3 // the index of the step's first byte
#define wanted R4
#define found  R5
#define count  R6 // of the marks that are no delimiter
#define mask   R7

#define delimiters V16
#define lineEnds   V17
#define quotes     V18
#define bitOf      V19 // a byte's place among eight

// COMPARE leaves a byte's bit in text if it is a mark, and in other if it is one but no delimiter.
#define COMPARE(text, other) \
	VCMEQ lineEnds.B16, text.B16, other.B16 \
	VCMEQ quotes.B16, text.B16, V8.B16 \
	VORR  V8.B16, other.B16, other.B16 \
	VCMEQ delimiters.B16, text.B16, text.B16 \
	VORR  other.B16, text.B16, text.B16 \
	VAND  bitOf.B16, text.B16, text.B16 \
	VAND  bitOf.B16, other.B16, other.B16

// LIST writes the index of the first mark that is left, or anything. The mask has the first byte in its top bit.
#define LIST(place) \
	CLZ  mask, R10 \
	LSR  R10, R12, R11 \
	BIC  R11, mask \
	ADD  at, R10 \
	MOVW R10, (4*place)(R9)

TEXT ·findMarksNEON(SB), NOSPLIT, $0-88
	MOVD  dst_base+0(FP), out
	MOVD  text_base+24(FP), in
	MOVD  text_len+32(FP), size
	MOVD  start+48(FP), at
	MOVD  want+56(FP), wanted
	MOVBU delimiter+64(FP), R9
	VDUP  R9, delimiters.B16
	MOVBU lineEnd+65(FP), R9
	VDUP  R9, lineEnds.B16
	VMOVI $'"', quotes.B16
	VMOVQ $0x8040201008040201, $0x8040201008040201, bitOf
	MOVD  $(1<<63), R12
	MOVD  $0, found
	MOVD  $0, count
	ADD   at, in
	B     test

step:
	VLD1.P const_markStep(in), [V0.B16, V1.B16, V2.B16, V3.B16]
	COMPARE(V0, V4)
	COMPARE(V1, V5)
	COMPARE(V2, V6)
	COMPARE(V3, V7)

	// Sums of pairs leave a bit for each byte: the marks in the low half of V0, and the others in the high one.
	VADDP   V1.B16, V0.B16, V0.B16
	VADDP   V3.B16, V2.B16, V2.B16
	VADDP   V5.B16, V4.B16, V4.B16
	VADDP   V7.B16, V6.B16, V6.B16
	VADDP   V2.B16, V0.B16, V0.B16
	VADDP   V6.B16, V4.B16, V4.B16
	VADDP   V4.B16, V0.B16, V0.B16
	VMOV    V0.D[0], mask
	CBZ     mask, next
	RBIT    mask, mask
	ADD     found<<2, out, R9
	VCNT    V0.B16, V0.B16
	VUADDLV V0.B8, V1
	VMOV    V1.D[0], R10
	ADD     R10, found
	VEXT    $8, V0.B16, V0.B16, V0.B16
	VUADDLV V0.B8, V1
	VMOV    V1.D[0], R10
	ADD     R10, count

	// Eight are listed whether or not there are so many, which makes the branch easy to predict.
eight:
	LIST(0)
	LIST(1)
	LIST(2)
	LIST(3)
	LIST(4)
	LIST(5)
	LIST(6)
	LIST(7)
	ADD  $32, R9
	CBNZ mask, eight

next:
	ADD $const_markStep, at

test:
	CMP  wanted, found
	BGE  end
	CMP  size, at
	BLT  step

end:
	MOVD found, marks+72(FP)
	MOVD count, others+80(FP)
	RET
