// Package pattern solves 4x4 boards by IDA* over additive pattern databases.
//
// A pattern is some of the tiles. Its database holds, for every placing of them,
// the fewest moves of those tiles that bring them home. Patterns that share no
// tile count different moves, so their values add up to a lower bound, and the
// same patterns on the mirrored board give another (Korf and Felner).
//
// The databases are zero-aware (Clausecker and Reinefeld): a state is the set of
// cells that the pattern occupies, the zone of free cells that the blank is in,
// and the order of the tiles. A set and a zone make a node, which is a block of
// the frontier search: a bitmap of the even orders and one of the odd ones. The
// finished database is that bitmap transposed, with a row of nodes an order. In
// this graph every move changes the distance by exactly one, so a database keeps
// one bit of each: bit 1, which tells a step up from a step down. A search finds
// its first values by walking down to the goal, and updates them move by move.
package pattern

import (
	"context"
	"fmt"
	"math/bits"

	"batch/internal/frontier"
	"batch/internal/mem"
	"batch/internal/puzzle"
	"batch/internal/rank"
)

const (
	side     = 4
	cells    = side * side
	maxTiles = 8
	maxParts = 3
)

// Shape is the size that this package solves.
var Shape = puzzle.Square(side)

// cellSet has a bit for each cell.
type cellSet uint16

func (s cellSet) len() int { return bits.OnesCount16(uint16(s)) }

// below counts the set's cells before a cell: its place in the order.
func (s cellSet) below(cell int) int { return (s & (1<<cell - 1)).len() }

func (s cellSet) first() int { return bits.TrailingZeros16(uint16(s)) }

func (s cellSet) around() cellSet { return s<<side | s>>side | s&0x7777<<1 | s&0xeeee>>1 }

// colour is the side of the graph that a set's nodes lie on.
func (s cellSet) colour() int { return (s & 0x5a5a).len() & 1 }

// Key identifies a database: the home cells of the pattern's tiles, and the goal's blank.
type Key struct {
	Home  uint16
	Blank int
}

var code = frontier.Code{Bits: 1, Wrap: true}

func (k Key) String() string { return fmt.Sprintf("%v-blank%d-pattern%04x", Shape, k.Blank, k.Home) }

func (k Key) tiles() int { return cellSet(k.Home).len() }

// nodeWords is the size of a node's block.
func nodeWords(tiles int) int { return 2 * rank.Words(tiles) }

// Words returns the database's length.
func (k Key) Words() int { return 64 * nodeWords(k.tiles()) * rowWords(k.tiles()) }

// States returns the number of states in the database.
func (k Key) States() int64 {
	return int64(len(nodes().list[k.tiles()])) * int64(rank.Factorial(k.tiles()))
}

// Memory returns what a finished database takes.
func (k Key) Memory() mem.Size { return mem.Size(k.Words()) * 8 }

// BuildMemory returns what Search allocates.
func (k Key) BuildMemory() mem.Size { return frontier.Memory(k.Words(), code) + k.Memory() }

// Search returns the database's words, and the number of states at each distance.
func (k Key) Search(ctx context.Context, o frontier.Options) (frontier.Result, error) {
	start := nodes().at(cellSet(k.Home), k.Blank) * nodeWords(k.tiles()) * 64
	result, err := frontier.Search(ctx, newSpace(k.tiles()), start, code, o)
	if err != nil {
		return result, err
	}
	blocks := result.Distances
	defer blocks.Free()
	if result.Distances, err = mem.NewArray(k.Words()); err == nil {
		transpose(result.Distances.Words, blocks.Words, k.tiles(), o.Workers)
	}
	return result, err
}

// Tier is a way to divide the tiles into patterns.
type Tier uint8

// The tiers.
const (
	Small Tier = iota // 7, 5 and 3 tiles
	Large             // 8 and the same 7
)

// partition returns the patterns for a goal whose blank is in the lower right
// quarter. Of the splits tried, these expand the fewest states for their size.
func (t Tier) partition(blank int) []Key {
	homes := []uint16{0x00ff, 0xff00}
	if t == Small {
		homes = []uint16{0xff00, 0x0037, 0x00c8}
	}
	keys := make([]Key, len(homes))
	for i, home := range homes {
		keys[i] = Key{home &^ (1 << blank), blank}
	}
	return keys
}

// frames returns the two ways in which a search sees the board. Where the blank's
// home is on a diagonal, they share their databases.
func frames(goal puzzle.Board) [2]puzzle.Frame {
	all, best := puzzle.Frames(Shape, goal), 0
	for i, f := range all {
		if f.Blank > all[best].Blank {
			best = i
		}
	}
	return [2]puzzle.Frame{all[best], all[best^1]}
}

// Keys returns the databases that a goal needs, the largest first.
func (t Tier) Keys(goal puzzle.Board) []Key {
	both := frames(goal)
	var keys []Key
	for i, key := range t.partition(both[0].Blank) {
		if keys = append(keys, key); both[1].Blank != both[0].Blank {
			keys = append(keys, t.partition(both[1].Blank)[i])
		}
	}
	return keys
}
