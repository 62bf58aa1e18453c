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
	list [maxTiles + 1][]node
	// A set's entry is its first node's number above bit 48, and below that the
	// number of each free cell's zone in three bits.
	entries [1 << cells]uint64
}

var nodes = sync.OnceValue(func() *nodeTable {
	t := new(nodeTable)
	for i := range t.entries {
		set := cellSet(i)
		if set.len() > maxTiles {
			continue
		}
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
