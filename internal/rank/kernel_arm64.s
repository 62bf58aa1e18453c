#include "go_asm.h"
#include "textflag.h"

// A step ranks 16 boards, which are half a group, with one cell of all of them in a register.
// R4 to R12 point to the rows of their cells, in the frame's order.

#define out    R0
#define left   R1
#define onward R2 // takes turns between these two strides

#define TO_SECOND_HALF 16
#define TO_NEXT_GROUP  (9*const_groupLanes-16)

// V0 to V8 hold the cells, and then the tiles.
#define d0         V9
#define d1         V10
#define d2         V11
#define d3         V12
#define d4         V13
#define d5         V14
#define odd        V15
#define passed     V16
#define blank      V17
#define scratch    V18
#define zero       V19
#define one        V20
#define two        V21
#define three      V22
#define four       V23
#define renamed    V24
#define times3     V25
#define times6     V26
#define times12    V27
#define times24    V28
#define pastBlanks V29

#define FIND_ROW(cell, row) \
	MOVBU cell(R13), row \
	MADD  R14, R3, row, row

#define LOAD(row, cell) \
	VLD1.P (row)(onward), [cell.B16] \
	VTBL   cell.B16, [renamed.B16], cell.B16

// CLOSE_GAP takes the next cell's tile from the blank on, and counts blank down for each such cell.
#define CLOSE_GAP(cell, next) \
	VCMEQ zero.B16, cell.B16, scratch.B16 \
	VORR  scratch.B16, passed.B16, passed.B16 \
	VADD  passed.B16, blank.B16, blank.B16 \
	VBIT  passed.B16, next.B16, cell.B16

// ADD_IF_LESS adds the sign of a-b to a digit.
#define ADD_IF_LESS(a, b, digit) \
	VSUB  b.B16, a.B16, scratch.B16 \
	VUSRA $7, scratch.B16, digit.B16

#define SET_IF_LESS(a, b, digit) \
	VSUB  b.B16, a.B16, scratch.B16 \
	VUSHR $7, scratch.B16, digit.B16

#define ADD_TIMES(table, digit, sum) \
	VTBL digit.B16, [table.B16], scratch.B16 \
	VADD scratch.B16, sum.B16, sum.B16

// JOIN_EIGHT widens eight lanes of d0, d2 and d5 to (14*d0 + d2)*64 + d5, in two registers.
#define JOIN_EIGHT(SHIFT, ADD_WIDE, arrangement, first, second) \
	SHIFT    $4, d0.arrangement, V4.H8 \
	SHIFT    $1, d0.arrangement, V5.H8 \
	VSUB     V5.H8, V4.H8, V4.H8 \
	ADD_WIDE d2.arrangement, V4.H8, V4.H8 \
	SHIFT    $0, d5.arrangement, V5.H8 \
	VUSHLL   $6, V4.H4, first.S4 \
	VUSHLL2  $6, V4.H8, second.S4 \
	VUADDW   V5.H4, first.S4, first.S4 \
	VUADDW2  V5.H8, second.S4, second.S4

TEXT ·indexesNEON(SB), NOSPLIT, $0-64
	MOVD  dst_base+0(FP), out
	MOVD  dst_len+8(FP), left
	MOVD  groups_base+24(FP), R3
	MOVD  source+48(FP), R13
	MOVD  $const_groupLanes, R14
	FIND_ROW(0, R4)
	FIND_ROW(1, R5)
	FIND_ROW(2, R6)
	FIND_ROW(3, R7)
	FIND_ROW(4, R8)
	FIND_ROW(5, R9)
	FIND_ROW(6, R10)
	FIND_ROW(7, R11)
	FIND_ROW(8, R12)
	MOVD  $TO_SECOND_HALF, onward
	MOVD  names+56(FP), R13
	VLD1  (R13), [renamed.B16]
	VMOVI $0, zero.B16
	VMOVI $1, one.B16
	VMOVI $2, two.B16
	VMOVI $3, three.B16
	VMOVI $4, four.B16
	VMOVI $(9*24), pastBlanks.B16
	VMOVQ $0x15120f0c09060300, $0x18, times3
	VADD  times3.B16, times3.B16, times6.B16
	VADD  times6.B16, times6.B16, times12.B16
	VADD  times12.B16, times12.B16, times24.B16
	B     test

step:
	LOAD(R4, V0)
	LOAD(R5, V1)
	LOAD(R6, V2)
	LOAD(R7, V3)
	LOAD(R8, V4)
	LOAD(R9, V5)
	LOAD(R10, V6)
	LOAD(R11, V7)
	LOAD(R12, V8)
	EOR   $(TO_SECOND_HALF^TO_NEXT_GROUP), onward
	VMOVI $0, passed.B16
	VMOVI $8, blank.B16
	CLOSE_GAP(V0, V1)
	CLOSE_GAP(V1, V2)
	CLOSE_GAP(V2, V3)
	CLOSE_GAP(V3, V4)
	CLOSE_GAP(V4, V5)
	CLOSE_GAP(V5, V6)
	CLOSE_GAP(V6, V7)
	CLOSE_GAP(V7, V8)

	// A Lehmer digit counts the later tiles that are smaller. An early one is quicker
	// to find as all smaller tiles, less the earlier tiles, but for those that are larger.
	VSUB one.B16, V0.B16, d0.B16
	VSUB two.B16, V1.B16, d1.B16
	ADD_IF_LESS(V1, V0, d1)
	VSUB three.B16, V2.B16, d2.B16
	ADD_IF_LESS(V2, V0, d2)
	ADD_IF_LESS(V2, V1, d2)
	VSUB four.B16, V3.B16, d3.B16
	ADD_IF_LESS(V3, V0, d3)
	ADD_IF_LESS(V3, V1, d3)
	ADD_IF_LESS(V3, V2, d3)
	SET_IF_LESS(V5, V4, d4)
	ADD_IF_LESS(V6, V4, d4)
	ADD_IF_LESS(V7, V4, d4)
	SET_IF_LESS(V6, V5, d5)
	ADD_IF_LESS(V7, V5, d5)

	// An odd sum of all digits is unsolvable.
	VEOR   d1.B16, d0.B16, odd.B16
	VEOR   d2.B16, odd.B16, odd.B16
	VEOR   d3.B16, odd.B16, odd.B16
	VEOR   d4.B16, odd.B16, odd.B16
	VEOR   d5.B16, odd.B16, odd.B16
	ADD_IF_LESS(V7, V6, odd)
	VCMTST one.B16, odd.B16, odd.B16

	// The index is ((blank*24 + d0*3)*14 + d1*6 + d2)*64 + d3*12 + d4*3 + d5, in three parts that fit a byte.
	VTBL d0.B16, [times3.B16], d0.B16
	ADD_TIMES(times24, blank, d0)
	ADD_TIMES(times6, d1, d2)
	ADD_TIMES(times12, d3, d5)
	ADD_TIMES(times3, d4, d5)
	VBIT odd.B16, pastBlanks.B16, d0.B16
	VBIT odd.B16, zero.B16, d2.B16
	VBIT odd.B16, zero.B16, d5.B16
	JOIN_EIGHT(VUSHLL, VUADDW, B8, V0, V1)
	JOIN_EIGHT(VUSHLL2, VUADDW2, B16, V2, V3)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(out)

test:
	SUBS $16, left
	BGE  step
	RET
