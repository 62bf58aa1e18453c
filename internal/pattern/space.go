package pattern

import (
	"sync"

	"batch/internal/frontier"
	"batch/internal/rank"
)

// node is a set of occupied cells, and a zone of free ones that are connected.
type node struct{ set, zone cellSet }

// nodeTable numbers the nodes of each size of set.
type nodeTable struct {
	// A set's entry is its first node's number above bit 48, and below that the
	// number of each free cell's zone in three bits.
	entries [1 << cells]uint64
	list    [maxTiles + 1][]node
}

var nodes = sync.OnceValue(func() *nodeTable {
	t := new(nodeTable)
	for _, set := range setsByRows() {
		list := &t.list[set.len()]
		t.entries[set] = uint64(len(*list)) << 48
		for free, number := ^set, uint64(0); free != 0; number++ {
			zone := free & -free
			for zone.around()&free&^zone != 0 {
				zone |= zone.around() & free
			}
			for rest := zone; rest != 0 && number > 0; rest &= rest - 1 {
				t.entries[set] |= number << (3 * rest.first())
			}
			*list = append(*list, node{set, zone})
			free &^= zone
		}
	}
	return t
})

// setsByRows lists the sets of up to maxTiles cells, with those together that
// have as many in each row: they are the ones that sideways moves join.
func setsByRows() (sets []cellSet) {
	var rowsWith [side + 1][]cellSet
	for row := range cellSet(1 << side) {
		rowsWith[row.len()] = append(rowsWith[row.len()], row)
	}
	const radix = side + 1
	for counts := range radix * radix * radix * radix {
		class := []cellSet{0}
		for range side {
			var longer []cellSet
			for _, set := range class {
				for _, row := range rowsWith[counts%radix] {
					longer = append(longer, set<<side|row)
				}
			}
			class, counts = longer, counts/radix
		}
		if class[0].len() <= maxTiles {
			sets = append(sets, class...)
		}
	}
	return sets
}

// at returns the number of the node with a set and the blank at a cell.
func (t *nodeTable) at(set cellSet, blank int) int {
	entry := t.entries[set]
	return int(entry>>48 + entry>>(3*blank)&7)
}

// slides calls visit for each move of a tile into the node's zone, with the set after it.
func (n node) slides(visit func(after cellSet, from, to int)) {
	for tiles := n.set & n.zone.around(); tiles != 0; tiles &= tiles - 1 {
		for free := (tiles & -tiles).around() & n.zone; free != 0; free &= free - 1 {
			visit(n.set^tiles&-tiles^free&-free, tiles.first(), free.first())
		}
	}
}

// eachCarry calls visit for each pair of places that a move can carry a tile between.
func eachCarry(tiles int, visit func(from, to int)) {
	for from := range tiles {
		for to := max(0, from-side+1); to < min(tiles, from+side); to++ {
			if to != from {
				visit(from, to)
			}
		}
	}
}

// space is the graph of a pattern's states.
type space struct {
	table  *nodeTable
	nodes  []node
	half   int // words of each parity in a block
	shifts [maxTiles][maxTiles]*rank.Shift
}

func newSpace(tiles int) *space {
	s := &space{table: nodes(), nodes: nodes().list[tiles], half: rank.Words(tiles)}
	shifts := rank.NewShifts(tiles)
	eachCarry(tiles, func(from, to int) { s.shifts[from][to] = shifts.Shift(from, to) })
	return s
}

func (s *space) Blocks() (n, words int) { return len(s.nodes), 2 * s.half }

func (s *space) Side(block int) int { return s.nodes[block].set.colour() }

func (s *space) Pull(dst []uint64, block int, prev *frontier.Level) (pulled bool) {
	n := s.nodes[block]
	n.slides(func(before cellSet, here, there int) {
		source := s.table.at(before, here)
		if !prev.Live[source] {
			return
		}
		pulled = true
		src, from, to := prev.Words[source*len(dst):], before.below(there), n.set.below(here)
		if from == to {
			rank.OrWords(dst, src)
			return
		}
		for odd := range 2 {
			s.shifts[from][to].Or(dst[(odd^(from+to)&1)*s.half:][:s.half], 0, src[odd*s.half:], odd)
		}
	})
	return pulled
}
