package pattern

import (
	"math/bits"
	"sync"

	"batch/internal/puzzle"
	"batch/internal/rank"
)

// part is where a pattern's tiles are. From the low bits up it holds their set
// of cells, their distance from home in a byte, and from bit 32 their order,
// three bits a tile.
type part uint64

const (
	distanceAt = 16
	orderAt    = 32
)

func (p part) set() cellSet    { return cellSet(p) }
func (p part) distance() uint8 { return uint8(p >> distanceAt) }
func (p part) order() uint64   { return uint64(p >> orderAt) }

// carry moves a tile of an order past some others. Each factor, times the bits
// that its mask selects, takes them off their old places and puts them on the new.
type carry struct{ tileMask, tileFactor, othersMask, othersFactor uint64 }

// carries is indexed by the tile's old place times maxTiles plus its new one.
var carries = sync.OnceValue(func() *[maxTiles * maxTiles]carry {
	table := new([maxTiles * maxTiles]carry)
	factor := func(places int) uint64 { return 1<<(orderAt+3*places) - 1<<orderAt }
	eachCarry(maxTiles, func(from, to int) {
		tile, span := uint64(7)<<(3*from), uint64(1)<<(3*max(from, to)+3)-1<<(3*min(from, to))
		table[from*maxTiles+to] = carry{tile, factor(to - from), span &^ tile, factor(min(1, max(-1, from-to)))}
	})
	return table
})

// slotTable ranks an order in two look-ups, by its first four tiles and by the
// rest. Their sum is the slot among the orders of its parity, which is in bit 15.
type slotTable [2][1 << 12]uint16

var slotTables = func() (tables [maxTiles + 1]func() *slotTable) {
	for tiles := range tables {
		tables[tiles] = sync.OnceValue(func() *slotTable { return newSlotTable(tiles) })
	}
	return tables
}()

func newSlotTable(tiles int) *slotTable {
	t := new(slotTable)
	for four := range t[0] {
		tile := func(i int) int { return four >> (3 * i) & 7 }
		add := func(half, place, digit int) {
			t[half][four] += uint16(digit*rank.Slot(rank.Factorial(tiles-1-place)) + digit<<15)
		}
		for i := range min(4, tiles) {
			smallerBefore, smallerAfter := 0, 0
			for j := range 4 {
				if tile(j) < tile(i) && j < i {
					smallerBefore++
				} else if tile(j) < tile(i) && 4+j < tiles {
					smallerAfter++
				}
			}
			if add(0, i, tile(i)-smallerBefore); 4+i < tiles {
				add(1, 4+i, smallerAfter)
			}
		}
	}
	return t
}

// database is a Key's table, ready for look-ups. asmgen/pattern.go knows its layout.
type database struct {
	bits  []uint64
	slots *slotTable
	half  uint64 // slots of each parity in a node
	row   uint64 // bits for each slot
	Key
}

func newDatabase(k Key, words []uint64) database {
	return database{words, slotTables[k.tiles()](), uint64(rank.Words(k.tiles()) * 64), uint64(rowWords(k.tiles()) * 64), k}
}

// partOf finds the pattern on a board whose goal is Shape.Ordered(d.Blank).
func (d *database) partOf(b puzzle.Board) (p part) {
	for cell, tile := range b {
		if home := puzzle.OrderedCell(tile, d.Blank); tile != 0 && d.Home>>home&1 != 0 {
			p |= part(cellSet(d.Home).below(home))<<(orderAt+3*p.set().len()) | 1<<cell
		}
	}
	return p | part(d.distance(p, b.Blank()))<<distanceAt
}

// slide moves one of a part's tiles, and leaves its distance as it was.
func (p part) slide(from, to int, carries *[maxTiles * maxTiles]carry) part {
	after := p ^ (1<<from | 1<<to)
	c := &carries[(p.set().below(from)*maxTiles+after.set().below(to))%len(carries)]
	return after + part(p.order()&c.tileMask*c.tileFactor+p.order()&c.othersMask*c.othersFactor)
}

// index returns the place in the database of a part at a node.
func (d *database) index(p part, node int) uint32 {
	slot := d.slots[0][p.order()&0xfff] + d.slots[1][p.order()>>12&0xfff]
	return uint32((uint64(slot>>15)*d.half+uint64(slot&0x7fff))*d.row) + uint32(node)
}

func (d *database) bit(index uint32) uint64 { return d.bits[index/64] >> (index % 64) & 1 }

// distance walks down to the goal, and returns the number of steps.
func (d *database) distance(p part, blank int) (steps int) {
	nodes, carries := nodes(), carries()
	list, index := nodes.list[d.tiles()], d.index(p, nodes.at(p.set(), blank))
	goal := uint32(nodes.at(cellSet(d.Home), d.Blank))
	low := d.bit(index)<<1 | uint64(p.set().colour()^cellSet(d.Home).colour())
	var parts [2 * cells]part
	var indexes [2 * cells]uint32
	for ; index != goal; steps++ {
		// Loading every neighbour before choosing one overlaps their cache misses.
		n, ones := 0, uint64(0)
		list[index%uint32(d.row)].slides(func(_ cellSet, from, to int) {
			parts[n] = p.slide(from, to, carries)
			indexes[n] = d.index(parts[n], nodes.at(parts[n].set(), from))
			n++
		})
		for i, next := range indexes[:n] {
			ones |= d.bit(next) << i
		}
		if low = (low - 1) & 3; low < 2 {
			ones = ^ones
		}
		down := bits.TrailingZeros64(ones)
		p, index = parts[down], indexes[down]
	}
	return steps
}
