package pdb

import (
	"math/bits"
	"sync"

	"batch/internal/puzzle"
	"batch/internal/rank"
)

// part is where a pattern's tiles are. From the low bits up it holds their set of
// cells, their distance from home in a byte, and their order, three bits a tile.
type part uint64

const (
	distanceAt = 32
	orderAt    = 40
	oneMove    = part(1) << distanceAt
)

func (p part) set() cellSet    { return cellSet(p) }
func (p part) distance() uint8 { return uint8(p >> distanceAt) }
func (p part) order() uint64   { return uint64(p >> orderAt) }

// carry moves a tile of an order past some others. Each factor, times the bits
// that its mask selects, takes them off their old places and puts them on the new.
type carry struct{ tileMask, tileFactor, othersMask, othersFactor uint64 }

// carryTable is indexed by the tile's old place times maxTiles plus its new one.
type carryTable [maxTiles * maxTiles]carry

var carries = sync.OnceValue(func() *carryTable {
	table := new(carryTable)
	factor := func(places int) uint64 { return 1<<(orderAt+3*places) - 1<<orderAt }
	placesBefore := func(place int) uint64 { return 1<<(3*place) - 1 }
	eachCarry(maxTiles, maxCols, func(from, to int) {
		tile := uint64(7) << (3 * from)
		span := placesBefore(max(from, to)+1) &^ placesBefore(min(from, to))
		othersStep := 1
		if from < to {
			othersStep = -1
		}
		table[from*maxTiles+to] = carry{tile, factor(to - from), span &^ tile, factor(othersStep)}
	})
	return table
})

// slide moves one of a part's tiles, and leaves its distance as it was.
func (p part) slide(from, to int, carries *carryTable) part {
	setAfter := p.set().move(from, to)
	c := &carries[(p.set().below(from)*maxTiles+setAfter.below(to))%len(carries)]
	reordering := p.order()&c.tileMask*c.tileFactor + p.order()&c.othersMask*c.othersFactor
	return p ^ part(p.set()^setAfter) + part(reordering)
}

// slotTable ranks an order in two look-ups, by its first four tiles and by the
// rest. Their sum is the slot among the orders of its parity, which is in bit oddAt.
type slotTable struct{ first, rest [1 << halfOrderBits]uint16 }

const (
	halfOrderBits = 4 * 3
	oddAt         = 15
)

var slotTables = func() (tables [maxTiles + 1]func() *slotTable) {
	for tiles := range tables {
		tables[tiles] = sync.OnceValue(func() *slotTable { return newSlotTable(tiles) })
	}
	return tables
}()

func newSlotTable(tiles int) *slotTable {
	t := new(slotTable)
	worth := func(place, digit int) uint16 {
		return uint16(digit*rank.Slot(rank.Factorial(tiles-1-place)) + digit<<oddAt)
	}
	for four := range t.first {
		tile := func(i int) int { return four >> (3 * i) & 7 }
		smallerAmong := func(i, from, end int) (n int) {
			for j := from; j < end; j++ {
				if tile(j) < tile(i) {
					n++
				}
			}
			return n
		}
		// A Lehmer digit counts the smaller tiles that come later, or all that do not come before.
		for i := range min(4, tiles) {
			t.first[four] += worth(i, tile(i)-smallerAmong(i, 0, i))
		}
		for i := range max(0, tiles-4) {
			t.rest[four] += worth(4+i, smallerAmong(i, i+1, tiles-4))
		}
	}
	return t
}

// database is a Key's table, ready for look-ups. Its size is a power of two, for the kernels.
type database struct {
	bits  []uint64
	slots *slotTable
	nodes *nodeTable
	half  uint64 // slots of each parity in a node
	row   uint64 // bits for each slot
	home  cellSet
	blank int32
}

func newDatabase(k Key, words []uint64) database {
	return database{
		bits: words, slots: slotTables[k.tiles()](), nodes: k.nodes(),
		half: uint64(rank.Words(k.tiles()) * 64), row: uint64(k.nodes().rowWords() * 64), home: cellSet(k.Home), blank: int32(k.Blank),
	}
}

// partOf finds the pattern on a board whose goal is ordered around the database's
// blank. It fails only if the database has wrong content.
func (d *database) partOf(b puzzle.Board) (p part, ok bool) {
	for cell, tile := range b {
		if home := puzzle.OrderedCell(tile, int(d.blank)); tile != 0 && d.home>>home&1 != 0 {
			p |= part(d.home.below(home)) << (orderAt + 3*p.set().len())
			p |= 1 << cell
		}
	}
	steps, ok := d.distance(p, b.Blank())
	return p | part(steps)*oneMove, ok
}

// index returns the place in the database of a part, with the blank at a cell.
func (d *database) index(p part, blank int) uint64 {
	const half = 1 << halfOrderBits
	slot := uint64(d.slots.first[p.order()%half] + d.slots.rest[p.order()/half%half])
	odd := slot >> oddAt
	return (odd*d.half+slot%(1<<oddAt))*d.row + uint64(d.nodes.at(p.set(), blank))
}

func (d *database) bit(index uint64) uint64 { return d.bits[index/64] >> (index % 64) & 1 }

// neighbour is a state one move away.
type neighbour struct {
	part  part
	blank int
	index uint64
}

// maxNeighbours is more than any state has.
const maxNeighbours = 4 * maxTiles

func (d *database) neighbours(list *[maxNeighbours]neighbour, p part, blank int) []neighbour {
	n, carries := 0, carries()
	zone := d.nodes.zone(1<<blank, d.nodes.all&^p.set())
	d.nodes.slides(node{p.set(), zone}, func(from, to int) {
		moved := p.slide(from, to, carries)
		list[n] = neighbour{moved, from, d.index(moved, from)}
		n++
	})
	return list[:n]
}

// distance walks down to the goal, and returns the number of steps.
func (d *database) distance(p part, blank int) (steps int, ok bool) {
	const most = 255
	index, goal := d.index(p, blank), uint64(d.nodes.at(d.home, int(d.blank)))
	// The colour of the set gives bit 0 of the distance.
	lowBits := d.bit(index)<<1 | uint64(d.nodes.colour(p.set())^d.nodes.colour(d.home))
	var room [maxNeighbours]neighbour
	for ; index != goal; steps++ {
		// Loading every neighbour before choosing one overlaps their cache misses.
		neighbours, down := d.neighbours(&room, p, blank), uint64(0)
		lowBits = (lowBits - 1) % 4
		for i := range neighbours {
			down |= (d.bit(neighbours[i].index) ^ lowBits>>1 ^ 1) << i
		}
		if down == 0 || steps == most {
			return 0, false
		}
		next := &neighbours[bits.TrailingZeros64(down)]
		p, blank, index = next.part, next.blank, next.index
	}
	return steps, lowBits == 0
}

func (d *database) agreesWithNeighbours(p part, blank int) bool {
	var room [maxNeighbours]neighbour
	for _, n := range d.neighbours(&room, p, blank) {
		steps, ok := d.distance(n.part, n.blank)
		if difference := steps - int(p.distance()); !ok || difference*difference != 1 {
			return false
		}
	}
	return true
}
