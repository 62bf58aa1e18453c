package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The fields of package pattern's types, as offsets.
const (
	stateEdges = 50 // rule.edges

	edgeBoth, edgeBelowFrom, edgeBelowTo, edgeFrom = 0, 2, 4, 6

	viewParts   = 512
	viewCarries = viewParts + 4*64
	viewEntries = viewCarries + 8 // nodes, which start with their entries

	databaseBits, databaseSlots, databaseHalf, databaseRow = 0, 24, 32, 40

	childPart, childIndex, childWhich = 0, 8, 12
)

// probe is scalar: what Go lacks is the prefetch, and POPCNT without a check.
func probe(*target) {
	TEXT("probeAVX2", NOSPLIT, "func(children *uint64, live uint64, parents *uint64, side int, v *uint16)")
	Doc("probeAVX2 is Tables.probe, and also prefetches each entry. Its pointers are to the",
		"first fields of a [64]child, a [16]state and a view.")
	Pragma("noescape")
	children, parents, view := pointer("children"), pointer("parents"), pointer("v")
	live, side := Load(Param("live"), GP64()), Load(Param("side"), GP64())
	IMUL3Q(U8(24), side, side)
	ADDQ(parents.Base, side)
	JMP(LabelRef("test"))

	Label("child")
	id := GP64()
	TZCNTQ(live, id)
	BLSRQ(live, live)
	parent, edge := copyOf(id), copyOf(id)
	ANDQ(U8(60), parent)
	SHLQ(U8(4), parent)
	ANDQ(U8(3), edge)
	ADDQ(word8(parents.Offset(stateEdges).Idx(parent, 1)), edge)
	LEAQ(view.Idx(edge, 8), edge)
	ADDQ(side, parent)
	SHLQ(U8(4), id)
	ADDQ(children.Base, id)
	out, parts, e := Mem{Base: id}, Mem{Base: parent}, Mem{Base: edge}

	Comment("Find the part that holds the tile.")
	from, which, third := word8(e.Offset(edgeFrom)), GP64(), GP64()
	SHRXQ(from, parts.Offset(8), which)
	SHRXQ(from, parts.Offset(16), third)
	ANDQ(U8(1), which)
	ANDQ(U8(1), third)
	LEAQ(Mem{Base: which, Index: third, Scale: 2}, which)
	part := copyOf(parts.Idx(which, 8))
	MOVL(which.As32(), out.Offset(childWhich))
	SHLQ(U8(6), which)
	database := view.Offset(viewParts).Idx(which, 1)

	Comment("Slide it.")
	before, after := word16(e.Offset(edgeBelowFrom)), word16(e.Offset(edgeBelowTo))
	ANDQ(part, before)
	XORQ(word16(e.Offset(edgeBoth)), part)
	ANDQ(part, after)
	POPCNTQ(before, before)
	POPCNTQ(after, after)
	LEAQ(Mem{Base: after, Index: before, Scale: 8}, before)
	SHLQ(U8(5), before)
	ADDQ(view.Offset(viewCarries), before)
	carry, tile := Mem{Base: before}, GP64()
	RORXQ(U8(32), part, tile)
	others := copyOf(tile)
	for i, moved := range []GPVirtual{tile, others} {
		ANDQ(carry.Offset(16*i), moved)
		IMULQ(carry.Offset(16*i+8), moved)
		ADDQ(moved, part)
	}
	MOVQ(part, out.Offset(childPart))

	Comment("Find its node.")
	entry, zone := GP64(), GP64()
	MOVWQZX(part.As16(), entry)
	MOVQ(Mem{Base: copyOf(view.Offset(viewEntries)), Index: entry, Scale: 8}, entry)
	LEAQ(Mem{Base: from, Index: from, Scale: 2}, from)
	SHRXQ(from, entry, zone)
	ANDQ(U8(7), zone)
	SHRQ(U8(48), entry)
	ADDQ(zone, entry)

	Comment("Find its slot.")
	slots, first := Mem{Base: copyOf(database.Offset(databaseSlots))}, GP64()
	RORXQ(U8(32), part, first)
	ANDQ(U32(0xfff), first)
	SHRQ(U8(44), part)
	slot := word16(slots.Idx(first, 2))
	ADDW(slots.Offset(2<<12).Idx(part, 2), slot.As16())
	BTRQ(U8(15), slot)
	odd := first
	SBBQ(odd, odd)
	ANDQ(database.Offset(databaseHalf), odd)
	ADDQ(odd, slot)
	IMULQ(database.Offset(databaseRow), slot)
	ADDQ(slot, entry)
	MOVL(entry.As32(), out.Offset(childIndex))
	SHRQ(U8(3), entry)
	ADDQ(database.Offset(databaseBits), entry)
	PREFETCHT0(Mem{Base: entry})

	Label("test")
	TESTQ(live, live)
	JNZ(LabelRef("child"))
	RET()
}
