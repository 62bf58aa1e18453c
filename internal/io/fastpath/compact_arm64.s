#include "go_asm.h"
#include "textflag.h"

#define out    R0
#define in     R1
#define left   R2
#define table  R3
#define start  R4

#define text      V0
#define isCell    V1
#define before    V2 // isCell of the last step
#define lineEnds  V3
#define zero      V16
#define lastASCII V17
#define topBit    V18
#define lowNibble V19
#define lf        V20
#define cr        V21
#define bitOf     V22 // a byte's place among eight
#define columns   V23 // the separators

// PACK writes those of the first eight bytes of text that are in a set, and steps on by their count.
#define PACK(half) \
	VMOV   V4.B[half], R5 \
	VMOV   V5.B[half], R6 \
	FMOVD  (table)(R5<<3), F6 \
	VTBL   V6.B8, [text.B16], V6.B8 \
	VST1.P [V6.B8], (out)(R6)

// compactNEON drops the separators from 16 bytes a step.
TEXT ·compactNEON(SB), NOSPLIT, $0-88
	MOVD  dst_base+0(FP), out
	MOVD  src_base+24(FP), in
	MOVD  steps+48(FP), left
	MOVD  $(const_compactStep/16), R5
	MUL   R5, left
	MOVD  separators+56(FP), R5
	VLD1  (R5), [columns.B16]
	MOVD  orders+64(FP), table
	MOVD  out, start
	VMOVI $0, before.B16
	VMOVI $0, lineEnds.B16
	VMOVI $0, zero.B16
	VMOVI $const_lastASCII, lastASCII.B16
	VMOVI $const_joinedMark, topBit.B16
	VMOVI $0x0f, lowNibble.B16
	VMOVI $'\n', lf.B16
	VMOVI $'\r', cr.B16
	VMOVQ $0x8040201008040201, $0x8040201008040201, bitOf
	B     test

step:
	PRFM   const_prefetchAhead(in), PLDL1KEEP
	FMOVQ  1(in), F4
	FMOVQ  2(in), F5
	VLD1.P 16(in), [text.B16]
	VUMIN  lastASCII.B16, text.B16, text.B16

	// A line ends at an LF, and at a CR that does not begin CR LF or CR CR LF.
	VCMEQ   lf.B16, V5.B16, V5.B16
	VCMEQ   cr.B16, V4.B16, V6.B16
	VAND    V6.B16, V5.B16, V5.B16
	VCMEQ   lf.B16, V4.B16, V4.B16
	VORR    V5.B16, V4.B16, V4.B16
	VCMEQ   cr.B16, text.B16, V5.B16
	VBIT    V4.B16, zero.B16, V5.B16
	VCMEQ   lf.B16, text.B16, V4.B16
	VORR    V5.B16, V4.B16, V4.B16
	VUSHR   $7, V4.B16, V4.B16
	VUADDLV V4.B16, V4
	VADD    V4.D2, lineEnds.D2, lineEnds.D2

	// A byte's high half picks a bit, and its low half the set that has it if it is a separator.
	VUSHR $4, text.B16, V4.B16
	VTBL  V4.B16, [bitOf.B16], V4.B16
	VAND  lowNibble.B16, text.B16, V5.B16
	VTBL  V5.B16, [columns.B16], V5.B16
	VAND  V5.B16, V4.B16, V4.B16
	VCMEQ zero.B16, V4.B16, isCell.B16

	// Mark each byte that follows a cell.
	VEXT $15, isCell.B16, before.B16, V4.B16
	VBIT topBit.B16, V4.B16, text.B16
	VMOV isCell.B16, before.B16

	// The first two bytes of V4 become the sets of cells in each half, and those of V5 their counts.
	VAND  bitOf.B16, isCell.B16, V4.B16
	VADDP V4.B16, V4.B16, V4.B16
	VADDP V4.B16, V4.B16, V4.B16
	VADDP V4.B16, V4.B16, V4.B16
	VCNT  V4.B8, V5.B8
	PACK(0)
	VEXT  $8, text.B16, text.B16, text.B16
	PACK(1)

test:
	SUBS $1, left
	BGE  step
	SUB  start, out
	MOVD out, cells+72(FP)
	VMOV lineEnds.D[0], R5
	MOVD R5, lines+80(FP)
	RET
