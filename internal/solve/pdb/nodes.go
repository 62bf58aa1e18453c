package pdb

import (
	"math/bits"
	"slices"
	"sync"

	"batch/internal/puzzle"
	"batch/internal/sys/mem"
)

// cellSet has a bit for each cell.
type cellSet uint32

func (s cellSet) len() int { return bits.OnesCount32(uint32(s)) }

// below counts the set's cells before a cell: its place in the order.
func (s cellSet) below(cell int) int { return (s & (1<<(cell%32) - 1)).len() }

func (s cellSet) first() int { return bits.TrailingZeros32(uint32(s)) }

func (s cellSet) onlyFirst() cellSet { return s & -s }

func (s cellSet) withoutFirst() cellSet { return s & (s - 1) }

// move takes one cell out of the set, and puts another in.
func (s cellSet) move(from, to int) cellSet { return s ^ 1<<(from%32) ^ 1<<(to%32) }

// geometry is a board's size, as sets of cells.
type geometry struct {
	cols              uint
	all, dark         cellSet
	hasLeft, hasRight cellSet // the cells with a neighbour on that side
}

func newGeometry(shape puzzle.Shape) geometry {
	g := geometry{cols: uint(shape.Cols), all: 1<<shape.Cells() - 1}
	for cell := range shape.Cells() {
		g.dark |= cellSet(shape.Colour(cell)) << cell
		if _, ok := shape.Step(cell, puzzle.Left); ok {
			g.hasLeft |= 1 << cell
		}
		if _, ok := shape.Step(cell, puzzle.Right); ok {
			g.hasRight |= 1 << cell
		}
	}
	return g
}

// around returns the neighbours of a set's cells.
func (g *geometry) around(s cellSet) cellSet {
	vertical := s<<(g.cols%32)&g.all | s>>(g.cols%32)
	return vertical | s&g.hasRight<<1 | s&g.hasLeft>>1
}

// colour is the side of the graph that a set's nodes lie on.
func (g *geometry) colour(s cellSet) int { return (s & g.dark).len() & 1 }

// zone returns the free cells that are connected to some first ones.
func (g *geometry) zone(first, free cellSet) cellSet {
	for {
		wider := first | g.around(first)&free
		if wider == first {
			return first
		}
		first = wider
	}
}

// node is a set of occupied cells, and a zone of free ones that are connected.
type node struct{ set, zone cellSet }

// slides calls visit for each move of a tile into the node's zone.
func (g *geometry) slides(n node, visit func(from, to int)) {
	for tiles := n.set & g.around(n.zone); tiles != 0; tiles = tiles.withoutFirst() {
		for free := g.around(tiles.onlyFirst()) & n.zone; free != 0; free = free.withoutFirst() {
			visit(tiles.first(), free.first())
		}
	}
}

// nodeTable numbers the nodes of the sets of one size. A set's nodes are numbered
// together. Up to directCells cells, the set itself leads to them; on a larger
// board its rank among the sets of its size does.
type nodeTable struct {
	// A direct entry is the number of a set's first node above directFirstAt, and
	// below that the number of each free cell's zone in three bits.
	direct *[1 << directCells]uint64

	// A set's rank is the sum of what its low bits and its high bits say.
	lowRank  [1 << lowCells]uint16
	highRank [1 << (MaxCells - lowCells)]uint32
	ranked   []rankedEntry
	zones    []uint8

	geometry
	tiles int
	list  []node
}

const (
	directCells   = 16
	directFirstAt = 3 * directCells
	lowCells      = 13
)

// rankedEntry has the number of a set's first node, and the place in zones from
// which the number of each cell's zone is listed.
type rankedEntry struct{ first, zones uint32 }

// at returns the number of the node with a set and the blank at a cell.
func (t *nodeTable) at(set cellSet, blank int) int {
	if t.direct != nil {
		entry := t.direct[uint16(set)]
		return int(entry>>directFirstAt + entry>>(3*blank%64)&7)
	}
	entry := t.ranked[t.rank(set)]
	return int(entry.first) + int(t.zones[int(entry.zones)+blank])
}

func (t *nodeTable) rank(set cellSet) uint32 {
	return uint32(t.lowRank[set%(1<<lowCells)]) + t.highRank[int(set>>lowCells)%len(t.highRank)]
}

// rowWords is the size of one order's row in a database: whole cache lines.
func (t *nodeTable) rowWords() int { return (len(t.list) + 511) / 512 * 8 }

var nodeTables = struct {
	sync.Mutex
	byTiles map[puzzle.Shape]*[maxTiles + 1]*nodeTable
	direct  map[puzzle.Shape]*[1 << directCells]uint64 // sets of different sizes share one
}{byTiles: map[puzzle.Shape]*[maxTiles + 1]*nodeTable{}, direct: map[puzzle.Shape]*[1 << directCells]uint64{}}

func nodesFor(shape puzzle.Shape, tiles int) *nodeTable {
	all := &nodeTables
	all.Lock()
	defer all.Unlock()
	if all.byTiles[shape] == nil {
		all.byTiles[shape] = new([maxTiles + 1]*nodeTable)
		if shape.Cells() <= directCells {
			all.direct[shape] = (*[1 << directCells]uint64)(mem.MakeHuge[uint64](1 << directCells))
		}
	}
	if all.byTiles[shape][tiles] == nil {
		t := &nodeTable{direct: all.direct[shape], geometry: newGeometry(shape), tiles: tiles}
		if t.direct != nil {
			eachSet(shape, tiles, t.addDirect)
		} else {
			t.addRanked(shape)
		}
		all.byTiles[shape][tiles] = t
	}
	return all.byTiles[shape][tiles]
}

// eachSet visits the sets of so many cells, with those together that have as many
// in each row: they are the ones that sideways moves join.
func eachSet(shape puzzle.Shape, tiles int, visit func(cellSet)) {
	rowsWith := make([][]cellSet, shape.Cols+1)
	for row := range cellSet(1) << shape.Cols {
		rowsWith[row.len()] = append(rowsWith[row.len()], row)
	}
	counts := make([]int, shape.Rows)
	var fill func(row int, set cellSet)
	fill = func(row int, set cellSet) {
		if row < 0 {
			visit(set)
			return
		}
		for _, cells := range rowsWith[counts[row]] {
			fill(row-1, set<<shape.Cols|cells)
		}
	}
	var count func(row, left int)
	count = func(row, left int) {
		if row == shape.Rows {
			if left == 0 {
				fill(shape.Rows-1, 0)
			}
			return
		}
		for counts[row] = 0; counts[row] <= min(left, shape.Cols); counts[row]++ {
			count(row+1, left-counts[row])
		}
	}
	count(0, tiles)
}

// addNodes lists a set's nodes, and returns them.
func (t *nodeTable) addNodes(set cellSet) []node {
	first := len(t.list)
	for free := t.all &^ set; free != 0; {
		zone := t.zone(free.onlyFirst(), free)
		t.list = append(t.list, node{set, zone})
		free &^= zone
	}
	return t.list[first:]
}

func (t *nodeTable) addDirect(set cellSet) {
	entry := uint64(len(t.list)) << directFirstAt
	for number, n := range t.addNodes(set) {
		for rest := n.zone; rest != 0; rest = rest.withoutFirst() {
			entry |= uint64(number) << (3 * rest.first())
		}
	}
	t.direct[set] = entry
}

func (t *nodeTable) addRanked(shape puzzle.Shape) {
	var lowSets [lowCells + 1]uint16 // so far, by their size
	for low := range cellSet(len(t.lowRank)) {
		t.lowRank[low] = lowSets[low.len()]
		lowSets[low.len()]++
	}
	sets := uint32(0)
	for high := range t.all>>lowCells + 1 {
		t.highRank[high] = sets
		if high.len() <= t.tiles {
			sets += uint32(lowSets[t.tiles-high.len()])
		}
	}

	// With the largest zone first, many sets have the same list of zones.
	type zoneList [MaxCells]uint8
	t.ranked, t.zones, t.list = mem.MakeHuge[rankedEntry](int(sets)), make([]uint8, len(zoneList{})), make([]node, 0, 2*sets)
	places := map[zoneList]uint32{}
	eachSet(shape, t.tiles, func(set cellSet) {
		entry := &t.ranked[t.rank(set)]
		entry.first = uint32(len(t.list))
		nodes := t.addNodes(set)
		if len(nodes) == 1 {
			return
		}
		slices.SortStableFunc(nodes, func(a, b node) int { return b.zone.len() - a.zone.len() })
		var list zoneList
		for number := 1; number < len(nodes); number++ {
			for rest := nodes[number].zone; rest != 0; rest = rest.withoutFirst() {
				list[rest.first()] = uint8(number)
			}
		}
		if entry.zones = places[list]; entry.zones == 0 {
			entry.zones = uint32(len(t.zones))
			places[list], t.zones = entry.zones, append(t.zones, list[:]...)
		}
	})
}
