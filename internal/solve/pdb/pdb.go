// Package pdb solves boards of 13 to 25 cells by IDA* over additive pattern databases.
//
// A pattern is some of the tiles. Its database holds, for every placing of them,
// the fewest moves of those tiles that bring them home. Patterns that share no
// tile count different moves, so their values add up to a lower bound (Korf and
// Felner). A search takes the larger of two such sums, which it calls views.
//
// The databases are zero-aware (Clausecker and Reinefeld): a state is the set of
// cells that the pattern occupies, the zone of free cells that the blank is in,
// and the order of the tiles. A set and a zone make a node, which is a block of
// the frontier search: a bitmap of the even orders and one of the odd ones. The
// finished database is that bitmap transposed, with a row of nodes an order. In
// this graph every move changes the distance by exactly one, so a database keeps
// one bit of each: bit 1, which tells a step up from a step down. A search finds
// its first values by walking down to the goal, and updates them move by move.
//
// TwoSided searches a hard board from both ends, with databases toward its start too.
package pdb

import (
	"context"
	"fmt"
	"math/rand/v2"

	"batch/internal/frontier"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/sys/mem"
)

const (
	// MaxCells is the largest board that has databases.
	MaxCells = 25
	maxTiles = 8
	maxParts = 4
	// maxCols is the widest that a board is once it has been turned.
	maxCols = 5
)

// Key identifies a database: a size, the home cells of the pattern's tiles, and the goal's blank.
type Key struct {
	Shape puzzle.Shape
	Home  uint32
	Blank int
}

var code = frontier.Code{Bits: 1, Wrap: true}

func (k Key) String() string { return fmt.Sprintf("%v-blank%d-pattern%04x", k.Shape, k.Blank, k.Home) }

func (k Key) tiles() int { return cellSet(k.Home).len() }

func (k Key) nodes() *nodeTable { return nodesFor(k.Shape, k.tiles()) }

// nodeWords is the size of a node's block.
func nodeWords(tiles int) int { return 2 * rank.Words(tiles) }

// Words returns the database's length.
func (k Key) Words() int { return 64 * nodeWords(k.tiles()) * k.nodes().rowWords() }

// States returns the number of states in the database.
func (k Key) States() int64 { return int64(len(k.nodes().list)) * int64(rank.Factorial(k.tiles())) }

// RoughStates is States to within a third or so, without the work of numbering the nodes.
func (k Key) RoughStates() int64 {
	states := 1.0
	for tile := range k.tiles() {
		states *= float64(k.Shape.Cells() - tile)
	}
	// The more of the board a pattern fills, the more zones it cuts the rest into.
	filled := float64(k.tiles()) / float64(k.Shape.Cells())
	return int64(states * (1 + 8*filled*filled))
}

// Memory returns what a finished database takes.
func (k Key) Memory() mem.Size { return mem.Size(k.Words()) * 8 }

// BuildMemory returns the most that Search has allocated at once.
func (k Key) BuildMemory() mem.Size { return frontier.Memory(k.Words(), code) }

// Stored reports that a database is worth keeping between runs.
func (Key) Stored() bool { return true }

// Search finds the database's words.
func (k Key) Search(ctx context.Context, o frontier.Options) (frontier.Result, error) {
	nodes := k.nodes()
	start := nodes.at(cellSet(k.Home), k.Blank) * nodeWords(k.tiles()) * 64
	result, err := frontier.Search(ctx, newSpace(nodes), start, code, o)
	if err != nil {
		return result, err
	}
	blocks := result.Distances
	defer blocks.Free()
	if result.Distances, err = mem.NewArray(k.Words()); err == nil {
		err = transpose(result.Distances.Words, blocks.Words, nodes, o.Workers)
	}
	return result, err
}

// Plausible samples the invariant of a database's words: from any state, steps down lead to the goal.
func (k Key) Plausible(words []uint64, samples int) bool {
	d, b := newDatabase(k, words), k.Shape.Ordered(k.Blank)
	// Wrong bits may still leave a way down, but a step to a neighbour then changes its length by more than one.
	for range (samples + 7) / 8 {
		rand.Shuffle(len(b), func(i, j int) { b[i], b[j] = b[j], b[i] })
		p, ok := d.partOf(b)
		if !ok || !d.agreesWithNeighbours(p, b.Blank()) {
			return false
		}
	}
	return true
}
