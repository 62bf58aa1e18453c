package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// probeKernel is the registers that the loops of a probe share.
type probeKernel struct {
	group, view, children Mem
}

// slid is what is known of a child once its tile has moved.
type slid struct {
	out, database      Mem
	part, blank, which GPVirtual
}

func expansion(t *target) {
	probe(t, "probeDirectAVX2", nodeFinder{setItself, directEntry, directNode})
	probe(t, "probeRankedAVX2", nodeFinder{setRank, rankedEntry, rankedNode})
	falling(t)
	push(t)
}

var loops int // so far, which keeps their labels apart

// eachChild loops over the bits of live, and gives body the number of each.
func eachChild(live GPVirtual, body func(id GPVirtual)) {
	loops++
	test, child := fmt.Sprint("test", loops), fmt.Sprint("child", loops)
	JMP(LabelRef(test))
	Label(child)
	id := GP64()
	TZCNTQ(live, id)
	BLSRQ(live, live)
	body(id)
	Label(test)
	TESTQ(live, live)
	JNZ(LabelRef(child))
}

// childrenOf returns the address of one view's children in a group.
func childrenOf(t *target, group Mem, side Register) Mem {
	children := copyOf(side)
	SHLQ(U8(t.sizeShift("viewChildren")), children)
	LEAQ(group.Offset(t.offset("group", "children")).Idx(children, 1), children)
	return Mem{Base: children}
}

// parentOf returns the address of a child's parent.
func parentOf(t *target, parents Op, id GPVirtual) Mem {
	parent := GP64()
	RORXQ(U8(2), id, parent)
	IMUL3L(U32(t.size("state")), parent.As32(), parent.As32())
	ADDQ(parents, parent)
	return Mem{Base: parent}
}

// slideEach starts a probe: it makes each live move, and has then deal with it.
func slideEach(t *target, name string, then func(slid)) *probeKernel {
	TEXT(name, NOSPLIT, "func(states *byte, v *byte, side int)")
	group, view, side := pointer("states"), pointer("v"), Load(Param("side"), GP64())
	children := childrenOf(t, group, side)
	SHLQ(U8(t.sizeShift("viewParts")), side)
	parents := copyOf(group.Offset(t.offset("group", "parents")))
	eachChild(copyOf(group.Offset(t.offset("group", "live"))), func(id GPVirtual) {
		parent := parentOf(t, parents, id)
		edge, choice := word32(parent.Offset(t.offset("state", "rule"))), copyOf(id)
		SHRQ(U8(t.constant("ruleCellAt")), edge)
		ANDQ(U8(t.constant("edgeCells")-1), edge)
		ANDQ(U8(3), choice)
		LEAQ(Mem{Base: choice, Index: edge, Scale: 4}, edge)
		SHLQ(U8(t.sizeShift("edge")), edge)
		e := view.Offset(t.offset("view", "edges")).Idx(edge, 1)
		ADDQ(side, parent.Base)
		parts := parent.Offset(t.offset("state", "parts"))
		SHLQ(U8(t.sizeShift("child")), id)
		out := children.Idx(id, 1)

		Comment("Find the part that holds the tile.")
		from := word16(e.Offset(t.offset("edge", "from")))
		which := holding(parts, from)
		part, database := copyOf(parts.Idx(which, 8)), copyOf(which)
		SHLQ(U8(t.sizeShift("database")), database)
		db := view.Offset(t.offset("view", "parts")).Idx(database, 1)

		Comment("Slide it.")
		slide(t, part, e, view.Offset(t.offset("view", "carries")))
		MOVQ(part, out.Offset(t.offset("child", "part")))

		then(slid{out, db, part, from, which})
	})
	return &probeKernel{group, view, children}
}

func (s slid) nodes(t *target) Mem {
	return Mem{Base: copyOf(s.database.Offset(t.offset("database", "nodes")))}
}

// entry makes a child's entry of an index. It changes which.
func (s slid) entry(t *target, index GPVirtual) GPVirtual {
	LEAQ(Mem{Base: s.which, Index: index, Scale: uint8(t.constant("maxParts"))}, s.which)
	return s.which
}

// prefetch asks for a bit of a database. It changes index.
func prefetch(t *target, database Mem, index GPVirtual) {
	SHRQ(U8(3), index)
	ADDQ(database.Offset(t.offset("database", "bits")), index)
	PREFETCHT0(Mem{Base: index})
}

// nodeFinder is one of the two ways of nodeTable.at.
type nodeFinder struct {
	// key returns what a part's set is looked up by, and entry where that is.
	key   func(t *target, nodes Mem, part GPVirtual) GPVirtual
	entry func(t *target, nodes Mem, key GPVirtual) Mem
	// node turns the blank's cell into a node's number.
	node func(t *target, entry, nodes Mem, blank GPVirtual) GPVirtual
}

// probe finds nodes in a short second loop, since their table misses the cache too.
// Until then, an entry lacks its node, and has the blank and the set's key in its top bits.
func probe(t *target, name string, find nodeFinder) {
	const blankAt, blankBits, keyAt = 37, 5, 42
	entryAt := t.offset("child", "entry")
	k := slideEach(t, name, func(s slid) {
		Comment("Find its set's key and its slot.")
		nodes := s.nodes(t)
		key := find.key(t, nodes, s.part)
		PREFETCHT0(find.entry(t, nodes, key))
		SHLQ(U8(keyAt), key)
		SHLQ(U8(blankAt), s.blank)
		ORQ(s.blank, key)
		ORQ(s.entry(t, rowStart(t, s.database, s.part)), key)
		MOVQ(key, s.out.Offset(entryAt))
	})
	width := GP64()
	MOVQ(U32(blankAt), width)
	eachChild(copyOf(k.group.Offset(t.offset("group", "live"))), func(id GPVirtual) {
		SHLQ(U8(t.sizeShift("child")), id)
		out := k.children.Idx(id, 1).Offset(entryAt)
		entry, blank := copyOf(out), GP64()
		key, database := copyOf(entry), copyOf(entry)
		SHRQ(U8(keyAt), key)
		RORXQ(U8(blankAt), entry, blank)
		ANDQ(U8(1<<blankBits-1), blank)
		BZHIQ(width, entry, entry)
		ANDQ(U8(t.constant("maxParts")-1), database)
		SHLQ(U8(t.sizeShift("database")), database)
		db := k.view.Offset(t.offset("view", "parts")).Idx(database, 1)

		nodes := slid{database: db}.nodes(t)
		node := find.node(t, find.entry(t, nodes, key), nodes, blank)
		LEAQ(Mem{Base: entry, Index: node, Scale: uint8(t.constant("maxParts"))}, entry)
		MOVQ(entry, out)
		SHRQ(U8(2), entry)
		prefetch(t, db, entry)
	})
	RET()
}

// holding is viewParts.holding.
func holding(parts Mem, cell GPVirtual) GPVirtual {
	var has [4]GPVirtual
	for i := 1; i < len(has); i++ {
		has[i] = GP64()
		SHRXQ(cell, parts.Offset(8*i), has[i])
	}
	ORQ(has[3], has[1])
	ORQ(has[3], has[2])
	ANDQ(U8(1), has[1])
	ANDQ(U8(1), has[2])
	LEAQ(Mem{Base: has[1], Index: has[2], Scale: 2}, has[1])
	return has[1]
}

// slide is part.slide.
func slide(t *target, part GPVirtual, edge, carries Mem) {
	before, after := word32(edge.Offset(t.offset("edge", "belowFrom"))), word32(edge.Offset(t.offset("edge", "belowTo")))
	ANDQ(part, before)
	XORQ(word32(edge.Offset(t.offset("edge", "both"))), part)
	ANDQ(part, after)
	POPCNTQ(before, before)
	POPCNTQ(after, after)
	LEAQ(Mem{Base: after, Index: before, Scale: uint8(t.constant("maxTiles"))}, before)
	SHLQ(U8(t.sizeShift("carry")), before)
	ADDQ(carries, before)
	carry, order := Mem{Base: before}, GP64()
	RORXQ(U8(t.constant("orderAt")), part, order)
	for _, name := range []string{"tile", "others"} {
		moved := copyOf(carry.Offset(t.offset("carry", name+"Mask")))
		ANDQ(order, moved)
		IMULQ(carry.Offset(t.offset("carry", name+"Factor")), moved)
		ADDQ(moved, part)
	}
}

func setItself(_ *target, _ Mem, part GPVirtual) GPVirtual {
	set := GP64()
	MOVWQZX(part.As16(), set)
	return set
}

func directEntry(t *target, nodes Mem, set GPVirtual) Mem {
	return Mem{Base: copyOf(nodes.Offset(t.offset("nodeTable", "direct"))), Index: set, Scale: 8}
}

func directNode(t *target, stored, _ Mem, blank GPVirtual) GPVirtual {
	entry, zone := copyOf(stored), GP64()
	LEAQ(Mem{Base: blank, Index: blank, Scale: 2}, blank)
	SHRXQ(blank, entry, zone)
	ANDQ(U8(7), zone)
	SHRQ(U8(t.constant("directFirstAt")), entry)
	ADDQ(zone, entry)
	return entry
}

// setRank is nodeTable.rank.
func setRank(t *target, nodes Mem, part GPVirtual) GPVirtual {
	low, high := GP64(), GP64()
	MOVL(part.As32(), low.As32())
	MOVL(part.As32(), high.As32())
	ANDQ(U32(1<<t.constant("lowCells")-1), low)
	SHRQ(U8(t.constant("lowCells")), high)
	MOVWQZX(nodes.Offset(t.offset("nodeTable", "lowRank")).Idx(low, 2), low)
	ADDL(nodes.Offset(t.offset("nodeTable", "highRank")).Idx(high, 4), low.As32())
	return low
}

func rankedEntry(t *target, nodes Mem, rank GPVirtual) Mem {
	return Mem{Base: copyOf(nodes.Offset(t.offset("nodeTable", "ranked"))), Index: rank, Scale: uint8(t.size("rankedEntry"))}
}

func rankedNode(t *target, entry, nodes Mem, blank GPVirtual) GPVirtual {
	ADDL(entry.Offset(t.offset("rankedEntry", "zones")), blank.As32())
	ADDQ(nodes.Offset(t.offset("nodeTable", "zones")), blank)
	MOVBQZX(Mem{Base: blank}, blank)
	ADDL(entry.Offset(t.offset("rankedEntry", "first")), blank.As32())
	return blank
}

// rowStart returns the index of the first node in the row of a part's order. It changes part.
func rowStart(t *target, database Mem, part GPVirtual) GPVirtual {
	orderAt, halfBits := t.constant("orderAt"), t.constant("halfOrderBits")
	slots, first := Mem{Base: copyOf(database.Offset(t.offset("database", "slots")))}, GP64()
	RORXQ(U8(orderAt), part, first)
	ANDQ(U32(1<<halfBits-1), first)
	SHRQ(U8(orderAt+halfBits), part)
	slot := word16(slots.Offset(t.offset("slotTable", "first")).Idx(first, 2))
	ADDW(slots.Offset(t.offset("slotTable", "rest")).Idx(part, 2), slot.As16())
	BTRQ(U8(t.constant("oddAt")), slot)
	odd := first
	SBBQ(odd, odd)
	ANDQ(database.Offset(t.offset("database", "half")), odd)
	ADDQ(odd, slot)
	IMULQ(database.Offset(t.offset("database", "row")), slot)
	return slot
}

func falling(t *target) {
	TEXT("fallingAVX2", NOSPLIT, "func(states *byte, v *byte, side int) uint64")
	group, view := pointer("states"), pointer("v")
	children, down := childrenOf(t, group, Load(Param("side"), GP64())), GP64()
	XORQ(down, down)
	eachChild(copyOf(group.Offset(t.offset("group", "live"))), func(id GPVirtual) {
		at := copyOf(id)
		SHLQ(U8(t.sizeShift("child")), at)
		child := children.Idx(at, 1)
		index := copyOf(child.Offset(t.offset("child", "entry")))
		bits := copyOf(index)
		ANDQ(U8(t.constant("maxParts")-1), bits)
		SHLQ(U8(t.sizeShift("database")), bits)
		MOVQ(view.Offset(t.offset("view", "parts")+t.offset("database", "bits")).Idx(bits, 1), bits)
		SHRQ(U8(2), index)
		word := copyOf(index)
		SHRQ(U8(6), word)
		SHRXQ(index, Mem{Base: bits, Index: word, Scale: 8}, word)
		entryIfUp := word8(child.Offset(t.offset("child", "part") + t.constant("distanceAt")/8))
		INCQ(entryIfUp)
		SHRQ(U8(1), entryIfUp)
		XORQ(entryIfUp, word)
		ANDQ(U8(1), word)
		SHLXQ(id, word, word)
		ORQ(word, down)
	})
	Store(down, ReturnIndex(0))
	RET()
}

func push(t *target) {
	TEXT("pushAVX2", NOSPLIT, "func(dst []byte, states *byte, rules []byte, bound int)")
	next, group, rules, bound := slice("dst"), pointer("states"), slice("rules"), Load(Param("bound"), GP64())
	field := func(state Mem, name string) Mem { return state.Offset(t.offset("state", name)) }
	eachChild(copyOf(group.Offset(t.offset("group", "live"))), func(id GPVirtual) {
		parent, at := parentOf(t, group.Offset(t.offset("group", "parents")), id), copyOf(id)
		SHLQ(U8(t.sizeShift("child")), at)
		for side := range 2 {
			parts := field(next, "parts").Offset(side * t.size("viewParts"))
			child := group.Offset(t.offset("group", "children")+side*t.size("viewChildren")).Idx(at, 1)
			VMOVDQU(load(field(parent, "parts").Offset(side*t.size("viewParts"))), parts)
			Comment("The step is 1 if the estimate rises, and -1 if it falls.")
			step := GP64()
			SHRXQ(id, group.Offset(t.offset("group", "down")+8*side), step)
			ANDQ(U8(1), step)
			NEGQ(step)
			ORQ(U8(1), step)
			spare := word8(field(parent, "spare").Offset(side))
			SUBQ(step, spare)
			DECQ(spare)
			MOVB(spare.As8(), field(next, "spare").Offset(side))
			SHLQ(U8(t.constant("distanceAt")), step)
			ADDQ(child.Offset(t.offset("child", "part")), step)
			which := word8(child.Offset(t.offset("child", "entry")))
			ANDQ(U8(t.constant("maxParts")-1), which)
			MOVQ(step, parts.Idx(which, 8))
		}

		ANDQ(U8(3), id)
		rule := word32(field(parent, "rule"))
		SHRQ(U8(t.constant("ruleNumberAt")), rule)
		LEAQ(Mem{Base: id, Index: rule, Scale: 4}, rule)
		MOVL(rules.Idx(rule, 4), rule.As32())
		MOVL(rule.As32(), field(next, "rule"))

		Comment("The move is the choice's reverse. Past keptMoves, it is not kept.")
		left, depth, kept := word8(field(parent, "left")), copyOf(bound), GP64()
		SUBQ(left, depth)
		DECQ(left)
		MOVB(left.As8(), field(next, "left"))
		XORQ(U8(3), id)
		CMPQ(depth, U8(t.constant("keptMoves")))
		SBBQ(kept, kept)
		ANDQ(kept, id)
		ADDQ(depth, depth)
		SHLXQ(depth, id, id)
		ORQ(field(parent, "path"), id)
		MOVQ(id, field(next, "path"))
		ADDQ(U8(t.size("state")), next.Base)
	})
	VZEROUPPER()
	RET()
}
