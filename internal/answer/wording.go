package answer

import (
	"slices"

	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/puzzle"
	"batch/internal/solve"
	"batch/internal/sys/simd"
)

// The speller takes distances as they are.
const _ = uint(format.Unsolved-solve.Unreachable) + uint(solve.Unreachable-format.Unsolved)

// Wording writes answers as a format words them.
type Wording struct {
	format.Wording
	File   string // as answers name it
	Kernel simd.Kernel
}

// Need returns what the wording must know.
func (w *Wording) Need() Need { return Need{Moves: true, Path: w.Print.NeedsPath()} }

// Writers returns a Request's NewWriter.
func (w *Wording) Writers() func() Writer {
	speller := w.Speller(w.Kernel, solve.MaxBulkMoves)
	plainPaths := w.Print == format.Path && w.Notation.IsBlank() && !w.Capitals && !w.Numbered && !w.Parted
	return func() Writer { return &wordingWriter{Wording: w, speller: speller, plainPaths: plainPaths} }
}

type wordingWriter struct {
	*Wording
	speller    *format.Speller // or nil
	plainPaths bool            // an answer is nothing but its path
	board      cases.Cells
	goal       cases.Cells
}

// maxBatch keeps the text of one batch small.
func (w *wordingWriter) maxBatch() int {
	switch {
	case w.Print == format.Steps:
		return puzzle.Lanes // kilobytes a board
	case w.speller == nil:
		return 32 * puzzle.Lanes
	}
	return 0
}

func (w *wordingWriter) Append(text []byte, p *Part) []byte {
	inBulk := len(p.Distances) > 0
	switch {
	case inBulk && p.outcome != solve.Solved:
		return text // there is nothing to word
	case inBulk && w.speller != nil:
		return w.speller.Append(text, p.Distances)
	case inBulk && w.plainPaths:
		return appendPathLines(text, p, w.Unsolvable)
	}
	return w.appendEach(text, p)
}

func (w *wordingWriter) appendEach(text []byte, p *Part) []byte {
	a := format.Answer{File: w.File, Outcome: format.Invalid}
	if p.Err != nil && w.Print == format.JSONL {
		a.Error = p.explain(p.Err)
	}
	showsBoard := w.Print == format.Steps || w.Print == format.CSV || w.Print == format.JSONL || w.Notation == format.Numbers
	for i := range p.Count() {
		a.Index = p.First + int64(i)
		if p.Fault == nil {
			r := p.Result(i)
			a.Shape, a.Outcome, a.Moves, a.Lower, a.Path = p.ShapeOf(i), outcomes[r.Outcome], r.Moves, r.Lower, r.Path
			if showsBoard {
				a.Board, a.Goal = p.Board(&w.board, i), p.Goal(&w.goal, i)
			}
		}
		text = w.Wording.Append(text, &a)
	}
	return text
}

var outcomes = [...]format.Outcome{
	solve.Solved: format.Solved, solve.Unsolvable: format.Unsolvable, solve.TimedOut: format.Unknown, solve.Solvable: format.Unknown,
}

// appendPathLines is the fast path of appendEach for plain paths. It copies a fixed
// number of bytes for each, from the path or from the word, and so needs no branch.
func appendPathLines(text []byte, p *Part, unsolvable string) []byte {
	const fixed = puzzle.PathSlack
	letters := p.Paths.Letters
	word := uint32(len(letters))
	letters = slices.Grow(append(letters, unsolvable...), fixed)
	p.Paths.Letters = letters[:word]

	n := len(text)
	text = slices.Grow(text, len(letters)+len(p.Distances)*(len(unsolvable)+1)+fixed)
	text, letters = text[:cap(text)], letters[:cap(letters)]
	start, wordSize := uint32(0), uint32(len(unsolvable))
	for i, end := range p.Paths.Ends[:len(p.Distances)] {
		from, size := start, end-start
		if p.Distances[i] == solve.Unreachable {
			from, size = word, wordSize
		}
		*(*[fixed]byte)(text[n:]) = [fixed]byte(letters[from:])
		if size > fixed {
			copy(text[n:], letters[from:][:size])
		}
		n += int(size)
		text[n] = '\n'
		n++
		start = end
	}
	return text[:n]
}
