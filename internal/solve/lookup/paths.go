package lookup

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/sys/mem"
)

// The first shortest path of a board is its first move that leads closer, and then
// the first shortest path of the board that this gives. So a walk can stop at any
// board whose path is remembered, and each board is walked from at most once: a
// large file soon has a table of all paths, and a small one pays only for its own.

// packedPath holds two bits a move, the first lowest, under a closing 1. Zero is no path.
type packedPath uint64

const emptyPath packedPath = 1

const (
	maxPackedMoves = 31
	maxMoves       = 127 // that a table can record
)

func (p packedPath) after(m puzzle.Move) packedPath { return p<<2 | packedPath(m) }

// fourLetters spells each byte of a packedPath.
var fourLetters = func() (table [256]uint32) {
	for packed := range table {
		for i := range 4 {
			table[packed] |= uint32(puzzle.Move(packed>>(2*i)&3).Letter()) << (8 * i)
		}
	}
	return table
}()

// spell writes 32 letters, of which those past the path's end mean nothing.
func (p packedPath) spell(dst *[32]byte) {
	eight := func(first int) uint64 {
		return uint64(fourLetters[uint8(p>>(2*first))]) | uint64(fourLetters[uint8(p>>(2*first+8))])<<32
	}
	binary.LittleEndian.PutUint64(dst[0:], eight(0))
	binary.LittleEndian.PutUint64(dst[8:], eight(8))
	binary.LittleEndian.PutUint64(dst[16:], eight(16))
	binary.LittleEndian.PutUint64(dst[24:], eight(24))
}

// PathMemory returns what RememberPaths takes, or 0 if the table is too large for it.
func (k Key) PathMemory() mem.Size { return 8 * k.flatSize() }

// RememberPaths makes the view keep the paths that it walks. It must come before any use of paths.
func (v *View) RememberPaths() {
	v.remembered = make([]atomic.Uint64, v.ranker.Unsolvable()+1)
	v.remembered[v.ranker.Unsolvable()].Store(uint64(emptyPath))
	v.remembered[v.ranker.Index(v.goal)].Store(uint64(emptyPath))
}

func (v *View) recall(index uint32) packedPath {
	if v.remembered == nil {
		return 0
	}
	return packedPath(v.remembered[index].Load())
}

// Paths writes the Distance of every board, and appends its path, which is empty
// if the board is unsolvable.
func (v *View) Paths(paths *puzzle.Paths, distances []uint8, boards *puzzle.Boards, scratch *Scratch) error {
	var known [len(Scratch{})]packedPath
	var cells [rank.MaxCells]uint8
	for first := 0; first < boards.Len; first += len(scratch) {
		part := boards.Slice(first, min(len(scratch), boards.Len-first))
		v.rankAndLookUp(distances[first:], &part, scratch)
		// A loop of its own lets the cache misses overlap.
		for i, index := range scratch[:part.Len] {
			known[i] = v.recall(index)
		}
		letters := paths.Letters
		for i, distance := range distances[first:][:part.Len] {
			letters = slices.Grow(letters, puzzle.PathSlack+maxMoves)
			if end := len(letters); known[i] != 0 {
				known[i].spell((*[32]byte)(letters[end : end+32]))
				letters = letters[:end+int(movesOf[distance])]
			} else if distance != Unsolvable {
				part.Get(cells[:], i)
				var err error
				if letters, err = v.walk(letters, cells[:part.Cells]); err != nil {
					return err
				}
			}
			paths.Ends = append(paths.Ends, uint32(len(letters)))
		}
		paths.Letters = letters
	}
	return nil
}

// movesOf is the length of the path at each distance, without a branch for Unsolvable.
var movesOf = func() (moves [256]uint8) {
	for distance := range uint8(Unsolvable) {
		moves[distance] = distance
	}
	return moves
}()

// AppendPath appends the alphabetically first shortest path of a solvable board.
func (v *View) AppendPath(dst []byte, b puzzle.Board) ([]byte, error) {
	var cells [rank.MaxCells]uint8
	return v.walk(dst, append(cells[:0], b...))
}

// walk moves b towards the goal until the rest of its path is known.
func (v *View) walk(dst []byte, b puzzle.Board) ([]byte, error) {
	var indexes [maxMoves]uint32
	var moves [maxMoves]puzzle.Move
	index, blank, steps := v.ranker.Index(b), b.Blank(), 0
	distance, back := v.at(index), puzzle.Moves
	for ; distance > 0 && v.recall(index) == 0; distance-- {
		indexes[steps] = index
		moves[steps], blank, index = v.stepCloser(b, blank, back, distance)
		if moves[steps] == puzzle.Moves {
			return dst, fault.ErrWrongContent
		}
		dst = append(dst, moves[steps].Letter())
		back = moves[steps].Reverse()
		steps++
	}
	if v.remembered == nil {
		return dst, nil
	}

	rest := v.recall(index)
	var letters [32]byte
	rest.spell(&letters)
	dst = append(dst, letters[:distance]...)
	for ; steps > 0 && distance < maxPackedMoves; distance++ {
		steps--
		rest = rest.after(moves[steps])
		v.remembered[indexes[steps]].Store(uint64(rest))
	}
	return dst, nil
}

// stepCloser makes the first move that leads closer, or returns puzzle.Moves if there is none.
func (v *View) stepCloser(b puzzle.Board, blank int, back puzzle.Move, distance uint8) (_ puzzle.Move, newBlank int, index uint32) {
	for move := range puzzle.Moves {
		to := int(v.neighbours[blank][move])
		if to == puzzle.NoCell || move == back {
			continue
		}
		b.Slide(blank, to)
		if index = v.ranker.Index(b); v.at(index) == distance-1 {
			return move, to, index
		}
		b.Slide(to, blank)
	}
	return puzzle.Moves, blank, 0
}
