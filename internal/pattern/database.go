package pattern

import (
	"math/bits"
	"sync"

	"batch/internal/puzzle"
	"batch/internal/rank"
)

// carryTable says what each carry does to a slot, for orders of one number of tiles.
// A slot here spans a node's whole block: the even orders, then the odd ones.
type carryTable struct {
	row   [maxTiles * maxTiles]uint32 // in slots, for from*maxTiles+to; row 0 changes nothing
	slots []uint16
}

var carryTables = func() (tables [maxTiles + 1]func() *carryTable) {
	for tiles := range tables {
		tables[tiles] = sync.OnceValue(func() *carryTable { return newCarryTable(tiles) })
	}
	return tables
}()

func newCarryTable(tiles int) *carryTable {
	half := rank.Words(tiles) * 64
	t := &carryTable{slots: make([]uint16, 2*half, 2*half*(1+2*(side-1)*tiles))}
	for slot := range t.slots {
		t.slots[slot] = uint16(slot)
	}
	shifts := rank.NewShifts(tiles)
	eachCarry(tiles, func(from, to int) {
		t.row[from*maxTiles+to] = uint32(len(t.slots))
		shift := shifts.Shift(from, to)
		for odd := range 2 {
			t.slots = shift.AppendSlots(t.slots, odd, (odd^(from+to)&1)*half)
		}
	})
	return t
}

// database is a Key's table, ready for look-ups.
type database struct {
	Key
	bits    []uint64
	stride  uint32 // slots in a node
	carries *carryTable
	nodes   *nodeTable
}

func newDatabase(k Key, words []uint64) database {
	return database{k, words, uint32(nodeWords(k.tiles()) * 64), carryTables[k.tiles()](), nodes()}
}

// part is where a pattern's tiles are: their set, and above it their order's slot.
type part uint32

func (p part) set() cellSet { return cellSet(p) }
func (p part) slot() uint32 { return uint32(p >> 16) }

// partOf finds the pattern on a board whose goal is Shape.Ordered(d.Blank).
func (d *database) partOf(b puzzle.Board) part {
	var space [maxTiles]uint8
	order, set := space[:0], cellSet(0)
	for cell, tile := range b {
		home := int(tile)
		if home <= d.Blank {
			home--
		}
		if tile != 0 && d.Home>>home&1 != 0 {
			order, set = append(order, tile), set|1<<cell
		}
	}
	r, odd := rank.Order(order)
	return part(set) | part(odd*int(d.stride)/2+rank.Slot(r))<<16
}

// slide moves a tile of the pattern, and returns the new part and its index.
func (d *database) slide(p part, from, to int) (part, uint32) {
	set := p.set() ^ (1<<from | 1<<to)
	slot := uint32(d.carries.slots[d.carries.row[p.set().below(from)*maxTiles+set.below(to)]+p.slot()])
	return part(set) | part(slot)<<16, uint32(d.nodes.at(set, from))*d.stride + slot
}

func (d *database) bit(index uint32) uint8 { return uint8(d.bits[index/64] >> (index % 64) & 1) }

// distance walks down to the goal, and returns the number of steps.
func (d *database) distance(p part, blank int) (steps int) {
	list := d.nodes.list[d.tiles()]
	index := uint32(d.nodes.at(p.set(), blank))*d.stride + p.slot()
	goal := uint32(d.nodes.at(cellSet(d.Home), d.Blank)) * d.stride
	low := d.bit(index)<<1 | uint8(p.set().colour()^cellSet(d.Home).colour())
	for ; index != goal; steps++ {
		// Loading every neighbour before choosing one overlaps their cache misses.
		var parts [2 * cells]part
		var indexes [2 * cells]uint32
		n, ones := 0, uint32(0)
		list[index/d.stride].slides(func(_ cellSet, from, to int) {
			parts[n], indexes[n] = d.slide(p, from, to)
			n++
		})
		for i, next := range indexes[:n] {
			ones |= uint32(d.bit(next)) << i
		}
		if low = (low - 1) & 3; low < 2 {
			ones = ^ones
		}
		down := bits.TrailingZeros32(ones)
		p, index = parts[down], indexes[down]
	}
	return steps
}
