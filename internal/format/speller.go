package format

import (
	"slices"
	"strconv"

	"batch/internal/simd"
)

// Speller is the fast path of Wording.Append for answers that are only a number of moves.
type Speller struct {
	words  [256][16]byte // each line, with its length in the last byte
	widest int
	kernel simd.Kernel
}

// Speller returns nil if the wording needs more than the number. The value
// unsolvable stands for a board that has none.
func (w *Wording) Speller(unsolvable uint8, kernel simd.Kernel) *Speller {
	if w.Print != Moves || w.Numbered || w.Parted || len(w.Unsolvable) > 14 {
		return nil
	}
	s := &Speller{kernel: kernel}
	for moves := range s.words {
		line := strconv.AppendInt(s.words[moves][:0], int64(moves), 10)
		if moves == int(unsolvable) {
			line = append(line[:0], w.Unsolvable...)
		}
		line = append(line, '\n')
		s.words[moves][15] = byte(len(line))
		s.widest = max(s.widest, len(line))
	}
	return s
}

// Append writes a line for each number of moves.
func (s *Speller) Append(dst []byte, moves []uint8) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len(moves)*s.widest+16)
	dst = dst[:cap(dst)]
	if s.kernel == simd.AVX2 {
		whole := len(moves) &^ 7
		n += spellAVX2(dst[n:], moves[:whole], &s.words)
		moves = moves[whole:]
	}
	return dst[:n+spell(dst[n:], moves, &s.words)]
}

// spell copies a fixed 16 bytes for each answer and steps on by its true length.
func spell(dst []byte, moves []uint8, words *[256][16]byte) (n int) {
	for _, m := range moves {
		word := words[m]
		*(*[16]byte)(dst[n : n+16]) = word
		n += int(words[m][15])
	}
	return n
}
