#include "go_asm.h"
#include "textflag.h"

// A step checks 16 records, which are half a group, and transposes them so that
// a register holds one cell of each.

#define dst    R0
#define src    R1
#define size   R2
#define halves R3
#define layout R4
#define done   R5
#define onward R6 // takes turns between the two strides of dst
#define fixed  R7
#define blanks R8
#define ahead  R11 // what is prefetched
#define final  R12 // the text of the last step

#define TO_SECOND_HALF 16
#define TO_NEXT_GROUP  (9*const_groupLanes-16)

// V0 to V3 hold the literal, V4 to V7 the bits in which any record has differed
// from it, and V8 to V11 the record in hand.
#define offsets V12
#define bitOf   V18
#define tileOf  V19

// Once the records are read, these take the place of scratch registers.
#define seen V14
#define sum  V15

// The XOR with the literal also makes each digit its tile.
#define PIECE(text, literal, differs) \
	VEOR literal.B16, text.B16, text.B16 \
	VORR text.B16, differs.B16, differs.B16

// Each of these reads a record, and leaves its cells at the start of out.
#define RECORD16(out) \
	VLD1.P (src)(size), [V8.B16] \
	PIECE(V8, V0, V4) \
	VTBL   offsets.B16, [V8.B16], out.B16

#define RECORD32(out) \
	VLD1.P (src)(size), [V8.B16, V9.B16] \
	PIECE(V8, V0, V4) \
	PIECE(V9, V1, V5) \
	VTBL   offsets.B16, [V8.B16, V9.B16], out.B16

#define RECORD48(out) \
	VLD1.P (src)(size), [V8.B16, V9.B16, V10.B16] \
	PIECE(V8, V0, V4) \
	PIECE(V9, V1, V5) \
	PIECE(V10, V2, V6) \
	VTBL   offsets.B16, [V8.B16, V9.B16, V10.B16], out.B16

#define RECORD64(out) \
	VLD1.P (src)(size), [V8.B16, V9.B16, V10.B16, V11.B16] \
	PIECE(V8, V0, V4) \
	PIECE(V9, V1, V5) \
	PIECE(V10, V2, V6) \
	PIECE(V11, V3, V7) \
	VTBL   offsets.B16, [V8.B16, V9.B16, V10.B16, V11.B16], out.B16

// FOUR_RECORDS leaves a cell of four records in each 32 bits: cells 0 to 3 in front, 4 to 7 in back, and 8 in last.
#define FOUR_RECORDS(RECORD, front, back, last) \
	PRFM  (ahead), PLDL1KEEP \
	ADD   size<<2, ahead \
	RECORD(V13) \
	RECORD(V14) \
	VZIP1 V14.B16, V13.B16, V15.B16 \
	VZIP2 V14.B16, V13.B16, V16.B16 \
	RECORD(V13) \
	RECORD(V14) \
	VZIP1 V14.B16, V13.B16, V17.B16 \
	VZIP2 V14.B16, V13.B16, V14.B16 \
	VZIP1 V17.H8, V15.H8, front.H8 \
	VZIP2 V17.H8, V15.H8, back.H8 \
	VZIP1 V14.H8, V16.H8, last.H8

// CELL joins the eight records in V8 to those in V9, and stores one cell of all. What is no tile becomes 0.
#define CELL(ZIP, cell) \
	ZIP   V9.D2, V8.D2, V10.D2 \
	VEOR  V10.B16, sum.B16, sum.B16 \
	VTBL  V10.B16, [bitOf.B16], V11.B16 \
	VORR  V11.B16, seen.B16, seen.B16 \
	VTBL  V10.B16, [tileOf.B16], V10.B16 \
	FMOVQ F10, ((cell)*const_groupLanes)(dst)

// JOIN leaves two cells of the first eight records in V8, and of the others in V9.
#define JOIN(ZIP, a, b, c, d) \
	ZIP b.S4, a.S4, V8.S4 \
	ZIP d.S4, c.S4, V9.S4

#define FOUR_CELLS(first, a, b, c, d) \
	JOIN(VZIP1, a, b, c, d) \
	CELL(VZIP1, first) \
	CELL(VZIP2, first+1) \
	JOIN(VZIP2, a, b, c, d) \
	CELL(VZIP1, first+2) \
	CELL(VZIP2, first+3)

#define ADD_IF_SUM(blank) \
	VCMEQ blank.B16, sum.B16, V9.B16 \
	VORR  V9.B16, V8.B16, V8.B16

#define ADD_FAULTS(mask, differs) \
	VAND differs.B16, mask.B16, mask.B16 \
	VORR mask.B16, V8.B16, V8.B16

// CHECK sets some bit of R9 unless all records are boards. Nine cells are one if they
// hold tiles 1 to 8, and their XOR shows the ninth to be a blank.
#define CHECK \
	VLD4R (blanks), [V20.B16, V21.B16, V22.B16, V23.B16] \
	ADD   $4, blanks, R9 \
	VLD1R (R9), [V24.B16] \
	VCMEQ V24.B16, sum.B16, V8.B16 \
	ADD_IF_SUM(V20) \
	ADD_IF_SUM(V21) \
	ADD_IF_SUM(V22) \
	ADD_IF_SUM(V23) \
	VAND  seen.B16, V8.B16, V8.B16 \
	VMOVI $0xff, V9.B16 \
	VEOR  V9.B16, V8.B16, V8.B16 \
	VLD1  (fixed), [V20.B16, V21.B16, V22.B16, V23.B16] \
	ADD_FAULTS(V20, V4) \
	ADD_FAULTS(V21, V5) \
	ADD_FAULTS(V22, V6) \
	ADD_FAULTS(V23, V7) \
	VMOV  V8.D[0], R9 \
	VMOV  V8.D[1], R10 \
	ORR   R10, R9

// A prefetch past the text is slow if its page is absent, so near the end a step fetches its own records.
#define GATHER(RECORD) \
	MOVD  dst_base+0(FP), dst \
	MOVD  src_base+24(FP), src \
	MOVD  stride+48(FP), size \
	MOVD  groups+56(FP), halves \
	LSL   $1, halves \
	SUB   $1, halves, final \
	MUL   size, final \
	ADD   final<<4, src, final \
	MOVD  plan+64(FP), layout \
	MOVD  $0, done \
	MOVD  $TO_SECOND_HALF, onward \
	ADD   $gatherPlan_fixed, layout, fixed \
	ADD   $gatherPlan_blanks, layout, blanks \
	ADD   $gatherPlan_literal, layout, R9 \
	VLD1  (R9), [V0.B16, V1.B16, V2.B16, V3.B16] \
	ADD   $gatherPlan_cells, layout, R9 \
	VLD1  (R9), [offsets.B16] \
	VMOVQ $0x4020100804020100, $0x80, bitOf \
	VMOVQ $0x0706050403020100, $0x08, tileOf \
	VMOVI $0, V4.B16 \
	VMOVI $0, V5.B16 \
	VMOVI $0, V6.B16 \
	VMOVI $0, V7.B16 \
	B     test \
step: \
	ADD   $const_prefetchAhead, src, ahead \
	CMP   final, ahead \
	CSEL  HI, src, ahead, ahead \
	FOUR_RECORDS(RECORD, V20, V24, V28) \
	FOUR_RECORDS(RECORD, V21, V25, V29) \
	FOUR_RECORDS(RECORD, V22, V26, V30) \
	FOUR_RECORDS(RECORD, V23, V27, V31) \
	VMOVI $0, seen.B16 \
	VMOVI $0, sum.B16 \
	FOUR_CELLS(0, V20, V21, V22, V23) \
	FOUR_CELLS(4, V24, V25, V26, V27) \
	JOIN(VZIP1, V28, V29, V30, V31) \
	CELL(VZIP1, 8) \
	CHECK \
	CBNZ  R9, end \
	ADD   onward, dst \
	EOR   $(TO_SECOND_HALF^TO_NEXT_GROUP), onward \
	ADD   $1, done \
test: \
	CMP   halves, done \
	BLT   step \
end: \
	LSR   $1, done \
	MOVD  done, ret+72(FP) \
	RET

TEXT ·gather16NEON(SB), NOSPLIT, $0-80
	GATHER(RECORD16)

TEXT ·gather32NEON(SB), NOSPLIT, $0-80
	GATHER(RECORD32)

TEXT ·gather48NEON(SB), NOSPLIT, $0-80
	GATHER(RECORD48)

TEXT ·gather64NEON(SB), NOSPLIT, $0-80
	GATHER(RECORD64)
