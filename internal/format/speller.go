package format

import (
	"slices"
	"strconv"
	"sync"

	"batch/internal/sys/simd"
)

// Speller is the fast path of Wording.Append for answers that are only a number
// of moves. It is safe for concurrent use.
type Speller struct {
	words  [256][16]byte // each line, with its length in the last byte
	widest int
	bulk   bulkSpeller // nil if the kernel has none
}

// bulkSpeller spells some of the first answers, all below 100 or Unsolved. It
// returns how many it took, and the size of their text.
type bulkSpeller func(dst []byte, moves []uint8) (taken, written int)

// spellKernels make a bulkSpeller, given the word for an unsolvable board.
var spellKernels = simd.Table[func(unsolvable string) bulkSpeller]{}

// Unsolved stands, among numbers of moves, for a board that has none.
const Unsolved = 255

const (
	// maxSpelledLine is the longest line, so that four fit a kernel's stores.
	maxSpelledLine = 12
	spellSlack     = 4 * maxSpelledLine
	// windowSize lets a line start at any offset that a byte holds.
	windowSize = 256 + 16
	// minBulk is how many answers repay a kernel's tables.
	minBulk = 2048
)

// Speller returns nil if the wording needs more than the number. No answer may exceed most moves.
func (w *Wording) Speller(kernel simd.Kernel, most int) *Speller {
	if w.Print != Moves || w.Numbered || w.Parted || len(w.Unsolvable) >= maxSpelledLine {
		return nil
	}
	key := spellerKey{w.Unsolvable, kernel, most}
	known, found := spellers.Load(key)
	if !found {
		known, _ = spellers.LoadOrStore(key, w.newSpeller(kernel, most))
	}
	s, _ := known.(*Speller)
	return s
}

// spellers keeps each *Speller by its key, since making one takes longer than answering a small file.
var spellers sync.Map

type spellerKey struct {
	unsolvable string
	kernel     simd.Kernel
	most       int
}

func (w *Wording) newSpeller(kernel simd.Kernel, most int) *Speller {
	s := &Speller{}
	set := func(moves int, line string) {
		s.words[moves][15] = byte(copy(s.words[moves][:], line+"\n"))
		s.widest = max(s.widest, len(line)+1)
	}
	for moves := range Unsolved {
		set(moves, strconv.Itoa(moves))
	}
	set(Unsolved, w.Unsolvable)
	if newBulk := spellKernels.For(kernel); newBulk != nil && most < 100 {
		s.bulk = newBulk(w.Unsolvable)
	}
	return s
}

// Append writes a line for each number of moves.
func (s *Speller) Append(dst []byte, moves []uint8) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len(moves)*s.widest+max(spellSlack, windowSize))
	dst = dst[:cap(dst)]
	if s.bulk != nil && len(moves) >= minBulk {
		taken, written := s.bulk(dst[n:], moves)
		moves = moves[taken:]
		n += written
	}
	return dst[:n+spell(dst[n:], moves, &s.words)]
}

// spell copies a fixed 16 bytes for each answer and steps on by its true length.
func spell(dst []byte, moves []uint8, words *[256][16]byte) (n int) {
	// Eight lines are so short that a byte holds any offset, which spares the bounds checks.
	for ; len(moves) >= 8; moves = moves[8:] {
		window, at := (*[windowSize]byte)(dst[n:]), uint8(0)
		put := func(m uint8) {
			line, start := &words[m], int(at)
			at += line[15]
			*(*[16]byte)(window[start : start+16 : start+16]) = *line
		}
		put(moves[0])
		put(moves[1])
		put(moves[2])
		put(moves[3])
		put(moves[4])
		put(moves[5])
		put(moves[6])
		put(moves[7])
		n += int(at)
	}
	for _, m := range moves {
		n += copy(dst[n:], words[m][:words[m][15]])
	}
	return n
}
