#include "go_asm.h"
#include "textflag.h"

// A step finds the digits of 16 answers, and then spells them four at a time.

#define out    R0
#define in     R1
#define left   R2
#define table  R3
#define start  R4
#define size   R5 // of a quad
#define row    R6
#define length R7

#define numbers  V0
#define tens     V1
#define kinds    V2
#define digits   V3
#define zeros    V20
#define timesTen V21
#define kindOf   V22

// V16 to V19 give the tens of a number, by its half.
DATA tensOf<>+0(SB)/8, $0x0101010000000000
DATA tensOf<>+8(SB)/8, $0x0302020202020101
DATA tensOf<>+16(SB)/8, $0x0404040403030303
DATA tensOf<>+24(SB)/8, $0x0606050505050504
DATA tensOf<>+32(SB)/8, $0x0707070707060606
DATA tensOf<>+40(SB)/8, $0x0909090808080808
DATA tensOf<>+48(SB)/8, $0x0909
GLOBL tensOf<>(SB), RODATA|NOPTR, $64

// These put the first eight digits among the literal of a row, and write its first 16 bytes, or 48.
#define SHORT \
	FMOVQ  quad_shuffle(row), F4 \
	FMOVQ  quad_literal(row), F8 \
	VTBX   V4.B16, [digits.B16], V8.B16 \
	VST1.P [V8.B16], (out)(length)

#define LONG \
	FLDPQ  quad_shuffle(row), (F4, F5) \
	FMOVQ  (quad_shuffle+32)(row), F6 \
	FLDPQ  quad_literal(row), (F8, F9) \
	FMOVQ  (quad_literal+32)(row), F10 \
	VTBX   V4.B16, [digits.B16], V8.B16 \
	VTBX   V5.B16, [digits.B16], V9.B16 \
	VTBX   V6.B16, [digits.B16], V10.B16 \
	VST1.P [V8.B16, V9.B16, V10.B16], (out)(length)

#define FOUR(WRITE, first) \
	VMOV  kinds.B[first], row \
	MADD  size, table, row, row \
	MOVBU quad_length(row), length \
	WRITE

#define EIGHT(WRITE, ZIP, first, fifth) \
	ZIP  numbers.B16, tens.B16, digits.B16 \
	FOUR(WRITE, first) \
	VEXT $8, digits.B16, digits.B16, digits.B16 \
	FOUR(WRITE, fifth)

// SPLIT leaves the characters of the units in numbers. Unsolved is out of the table's reach, and keeps 10 for its tens.
#define SPLIT \
	VUSHR $1, numbers.B16, V4.B16 \
	VMOVI $10, tens.B16 \
	VTBX  V4.B16, [V16.B16, V17.B16, V18.B16, V19.B16], tens.B16 \
	VTBL  tens.B16, [kindOf.B16], kinds.B16 \
	VTBL  tens.B16, [timesTen.B16], V4.B16 \
	VSUB  V4.B16, numbers.B16, numbers.B16 \
	VORR  zeros.B16, numbers.B16, numbers.B16 \
	VORR  zeros.B16, tens.B16, tens.B16

// JOIN_KINDS leaves in each fourth byte the kinds of four answers, two bits each.
#define JOIN_KINDS \
	VUSRA $6, kinds.H8, kinds.H8 \
	VUSRA $12, kinds.S4, kinds.S4

#define SPELL(WRITE) \
	MOVD   dst_base+0(FP), out \
	MOVD   moves_base+24(FP), in \
	MOVD   moves_len+32(FP), left \
	MOVD   quads+48(FP), table \
	MOVD   out, start \
	MOVD   $quad__size, size \
	MOVD   $tensOf<>(SB), row \
	VLD1   (row), [V16.B16, V17.B16, V18.B16, V19.B16] \
	VMOVI  $'0', zeros.B16 \
	VMOVQ  $0x463c32281e140a00, $0x5a50, timesTen \
	VMOVQ  $const_oneDigit, $(const_unsolved<<16), kindOf \
	B      test \
step: \
	VLD1.P 16(in), [numbers.B16] \
	SPLIT \
	JOIN_KINDS \
	EIGHT(WRITE, VZIP1, 0, 4) \
	EIGHT(WRITE, VZIP2, 8, 12) \
test: \
	SUBS   $16, left \
	BGE    step \
	SUB    start, out \
	MOVD   out, ret+56(FP) \
	RET

TEXT ·spellShortNEON(SB), NOSPLIT, $0-64
	SPELL(SHORT)

TEXT ·spellLongNEON(SB), NOSPLIT, $0-64
	SPELL(LONG)
