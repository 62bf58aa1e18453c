#include "textflag.h"

// NEON has no gather, so this is plain loads, two indexes at a time and with no masks.

#define out   R0
#define left  R1
#define table R2
#define in    R3

#define FOUR(first) \
	LDPW  (4*first)(in), (R4, R5) \
	LDPW  (4*first+8)(in), (R6, R7) \
	MOVBU (table)(R4), R4 \
	MOVBU (table)(R5), R5 \
	MOVBU (table)(R6), R6 \
	MOVBU (table)(R7), R7 \
	MOVB  R4, (first)(out) \
	MOVB  R5, (first+1)(out) \
	MOVB  R6, (first+2)(out) \
	MOVB  R7, (first+3)(out)

TEXT ·lookUpNEON(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), out
	MOVD dst_len+8(FP), left
	MOVD flat+24(FP), table
	MOVD indexes_base+32(FP), in
	B    test

step:
	FOUR(0)
	FOUR(4)
	FOUR(8)
	FOUR(12)
	ADD $16, out
	ADD $64, in

test:
	SUBS $16, left
	BGE  step
	RET
