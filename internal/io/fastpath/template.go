// Package fastpath converts runs of valid boards without the plain readers. It
// stops at the first record that it is not sure of, and words no errors.
//
// A Template is learned from a board that a plain reader has accepted, and takes
// every board that is written the same way: all bytes between the cells must
// match. Such boards have one length, since each holds every tile once. A Record
// joins the templates of a case. The Lexer takes any separators instead; it
// squeezes them out, which leaves records for a template.
package fastpath

import (
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/simd"
)

const (
	// Slack is the capacity that a text needs past its end, since kernels read ahead.
	Slack = 4 << 10
	// MaxRecord bounds the text of a board that has a template.
	MaxRecord = 1 << 10
)

// Template converts boards that are all written alike.
type Template interface {
	// Size returns the bytes of one board's text.
	Size() int
	// Read converts one text, and writes its cells puzzle.Lanes bytes apart.
	Read(lane, text []byte) bool
	// Gather converts up to n texts that start stride bytes apart to cell-major boards.
	// It returns how many it did before the first that differs or is no board.
	Gather(dst, src []byte, stride, n int) int
}

// Sample is the text of a valid board, and where its cells are in it.
type Sample struct {
	Text  []byte
	Cells []syntax.Cell
	// OneBlank allows only the spelling of the blank that the sample has.
	OneBlank bool
}

// Learn returns the template of a sample, or nil if there is none.
func Learn(sample Sample, kernel simd.Kernel) Template {
	if len(sample.Text) > MaxRecord {
		return nil
	}
	var t Template
	if digits := learnDigits(sample, kernel); digits != nil {
		t = digits
	} else if numbers := learnNumbers(sample); numbers != nil {
		t = withTwoDigitKernel(numbers, sample, kernel)
	}
	// A leading zero, for one, makes a sample that its own template refuses.
	lane := make([]uint8, len(sample.Cells)*puzzle.Lanes)
	if t == nil || !t.Read(lane, sample.Text) {
		return nil
	}
	for c, cell := range sample.Cells {
		if lane[c*puzzle.Lanes] != cell.Tile {
			return nil
		}
	}
	return t
}

func (s *Sample) blank() string {
	for _, cell := range s.Cells {
		if cell.Tile == 0 {
			return string(s.Text[cell.Offset:][:cell.Size])
		}
	}
	return ""
}

// gap returns the text between a cell and the one before it. Past the last cell, it is the rest.
func (s *Sample) gap(cell int) []byte {
	start, end := int64(0), int64(len(s.Text))
	if cell > 0 {
		start = s.Cells[cell-1].Offset + int64(s.Cells[cell-1].Size)
	}
	if cell < len(s.Cells) {
		end = s.Cells[cell].Offset
	}
	return s.Text[start:end]
}

// onlyParts reports whether every gap is made of ASCII separators, or else the others of the given characters.
func (s *Sample) onlyParts(allowed func(c byte) bool) bool {
	for cell := range len(s.Cells) + 1 {
		for _, c := range s.gap(cell) {
			if syntax.ClassOf[c] != syntax.Separator && !allowed(c) {
				return false
			}
		}
	}
	return true
}

func withSlack(text []byte, size int) []byte { return text[:size+Slack] }

func gatherOneByOne(t Template, cells int, dst, src []byte, stride, first, n int) int {
	boards := puzzle.Boards{Cells: cells, Data: dst}
	for i := first; i < n; i++ {
		if !t.Read(boards.Lane(i), src[i*stride:][:t.Size()]) {
			return i
		}
	}
	return n
}
