package lookup

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync/atomic"

	"batch/internal/puzzle"
	"batch/internal/rank"
)

// Without vectors, ranking costs several times the look-up. A large file of 3x3 boards
// then repays a table with a cheaper index, which is the sum of three parts:
//
//   - the arrangement of cells 0 to 3, one of 3,024, from a table;
//   - how many of cells 4 to 7 are larger than cell 8;
//   - the order of cells 4 to 7, from a table. Of their 24 orders, 12 are solvable.
//
// The two lowest bits of each part hold a parity instead. Their sum tells whether
// the board is solvable, and all that are not share index 0.

const (
	directCells = 9
	// quadKeys is more than any four cells come to, as the digits of a number in base 9.
	quadKeys     = 1 << 13
	backOrders   = 12
	frontSpan    = 5 * backOrders
	parityBits   = 2
	directRepaid = 1 << 20 // boards
)

type directTable struct {
	front     [quadKeys]uint32
	back      [quadKeys]uint8
	distances [flatSpan]uint8
}

// lazyDirect is a view's direct table, once it is repaid.
type lazyDirect struct {
	boards atomic.Int64
	table  atomic.Pointer[directTable]
}

// after counts more boards, and returns the table or nil. The caller that passes the mark builds it.
func (l *lazyDirect) after(boards int, v *View) *directTable {
	if table := l.table.Load(); table != nil {
		return table
	}
	if total := l.boards.Add(int64(boards)); total >= directRepaid && total-int64(boards) < directRepaid {
		l.table.Store(newDirectTable(v))
	}
	return l.table.Load()
}

// quad is four different tiles.
type quad struct {
	tiles [4]uint8
	key   int
	set   uint16
}

func allQuads() (quads []quad) {
	for key := range directCells * directCells * directCells * directCells {
		q := quad{key: key}
		for cell, rest := 3, key; cell >= 0; cell, rest = cell-1, rest/directCells {
			q.tiles[cell] = uint8(rest % directCells)
			q.set |= 1 << q.tiles[cell]
		}
		if bits.OnesCount16(q.set) == len(q.tiles) {
			quads = append(quads, q)
		}
	}
	return quads
}

// parity adds to that of the quad's order that of the blank's cell, if it has the blank.
func (q *quad) parity() int {
	_, odd := rank.Order(q.tiles[:])
	return (odd + max(0, slices.Index(q.tiles[:], 0))) % 2
}

func newDirectTable(v *View) *directTable {
	const allTiles = 1<<directCells - 1
	t, quads := new(directTable), allQuads()
	var numbered [allTiles + 1][2]uint8 // the orders of each set so far, by parity
	var without [allTiles + 1][]quad    // the quads that share no tile with a set
	for _, q := range quads {
		order := &numbered[q.set][q.parity()]
		t.back[q.key] = *order<<parityBits | uint8(q.parity())
		*order++
		rest := allTiles &^ q.set
		for left := rest; left != 0; left &= left - 1 {
			others := rest &^ (1 << bits.TrailingZeros16(left))
			without[others] = append(without[others], q)
		}
	}

	boards, scratch := puzzle.Boards{Cells: directCells}, new(Scratch)
	var distances [2 * frontSpan]uint8
	for i, front := range quads {
		boards.Len = 0
		for _, back := range without[front.set] {
			var b [directCells]uint8
			copy(b[:], front.tiles[:])
			copy(b[4:], back.tiles[:])
			b[8] = uint8(bits.TrailingZeros16(^(front.set | back.set)))
			boards.Add(b[:])
		}
		v.rankAndLookUp(distances[:], &boards, scratch)
		// The front's parity is whichever makes the sum right for one board, and so for all.
		t.front[front.key] = uint32(1+i*frontSpan) << parityBits
		t.indexGroups(scratch[:puzzle.Lanes], boards.Data)
		if (scratch[0] == 0) != (distances[0] == Unsolvable) {
			t.front[front.key]++
		}
		t.indexGroups(scratch[:puzzle.GroupBytes(boards.Len, 1)], boards.Data)
		for board, distance := range distances {
			t.distances[scratch[board]] = distance
		}
	}
	return t
}

// lookUp is View.Distances.
func (t *directTable) lookUp(dst []uint8, boards *puzzle.Boards, scratch *Scratch) {
	for first := 0; first < boards.Len; first += len(scratch) {
		part := boards.Slice(first, min(len(scratch), boards.Len-first))
		t.indexGroups(scratch[:puzzle.GroupBytes(part.Len, 1)], part.Data)
		lookUpFlat(dst[first:][:part.Len], &t.distances, scratch[:part.Len])
	}
}

func (t *directTable) indexGroups(dst []uint32, groups []uint8) {
	for ; len(dst) >= puzzle.Lanes; dst, groups = dst[puzzle.Lanes:], groups[directCells*puzzle.Lanes:] {
		for lane := 0; lane < puzzle.Lanes; lane += 8 {
			t.indexEight((*[8]uint32)(dst[lane:]), (*[8*puzzle.Lanes + 8]uint8)(groups[lane:]))
		}
	}
}

func (t *directTable) indexEight(dst *[8]uint32, lanes *[8*puzzle.Lanes + 8]uint8) {
	// A word holds one cell of eight boards. Subtracting a smaller tile leaves a guard bit standing.
	const guards, lowBytes, ones = 0x1010101010101010, 0x00ff00ff00ff00ff, 0x0101010101010101
	cell := func(c int) uint64 { return binary.LittleEndian.Uint64(lanes[c*puzzle.Lanes:]) }
	last := cell(8) - guards
	larger := ((cell(4)-last)&guards + (cell(5)-last)&guards + (cell(6)-last)&guards + (cell(7)-last)&guards) >> 4
	var middles [8]uint8
	binary.LittleEndian.PutUint64(middles[:], larger*(backOrders<<parityBits)+larger&ones)

	// A key takes 16 bits, so the even boards and the odd ones get a word each.
	keys := func(first int) (even, odd uint64) {
		high, low := cell(first)*directCells+cell(first+1), cell(first+2)*directCells+cell(first+3)
		even = high&lowBytes*(directCells*directCells) + low&lowBytes
		odd = high>>8&lowBytes*(directCells*directCells) + low>>8&lowBytes
		return even, odd
	}
	evenFronts, oddFronts := keys(0)
	evenBacks, oddBacks := keys(4)
	index := func(lane int, frontKey, backKey uint64) {
		sum := t.front[frontKey%quadKeys] + uint32(t.back[backKey%quadKeys]+middles[lane])
		isSolvable := sum&1 - 1
		dst[lane] = sum >> parityBits & isSolvable
	}
	nextTwo := func(lane int) {
		index(lane, evenFronts, evenBacks)
		index(lane+1, oddFronts, oddBacks)
		evenFronts, evenBacks, oddFronts, oddBacks = evenFronts>>16, evenBacks>>16, oddFronts>>16, oddBacks>>16
	}
	nextTwo(0)
	nextTwo(2)
	nextTwo(4)
	nextTwo(6)
}
