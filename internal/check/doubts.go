package check

import (
	"fmt"
	"slices"

	"batch/internal/answer"
	"batch/internal/check/reply"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/solve"
)

// suspiciousPaths that are all wrong in the same way suggest that check has been told the wrong thing.
const suspiciousPaths = 5

// doubts follows an output's first paths in every notation, until one is right.
type doubts struct {
	open    bool
	paths   int
	readers []doubtReader
}

// doubtReader is what the paths so far come to in one notation.
type doubtReader struct {
	reply.Reader
	atGoal  int
	atEnd   int          // the paths that end where the first does
	end     puzzle.Board // of the first
	endSize puzzle.Shape
}

func newDoubts(wording format.Wording) doubts {
	d := doubts{open: wording.Print.NeedsPath(), readers: make([]doubtReader, len(format.Notations()))}
	for i, notation := range format.Notations() {
		d.readers[i].WantsPath, d.readers[i].Notation = true, notation
	}
	return d
}

func (s *scorer) isOwn(notation format.Notation) bool {
	return notation == s.Wording.Notation || notation.IsBlank() && s.Wording.Notation.IsBlank()
}

// doubt takes the answer to board i.
func (s *scorer) doubt(p *answer.Part, i int, text []byte) {
	d := &s.doubts
	if !d.open {
		return
	}
	shape, isPath := p.ShapeOf(i), false
	for n := range d.readers {
		r := &d.readers[n]
		r.Start(shape, p.Board(&s.board, i), nil)
		if r.Read(text, nil) != reply.Path || r.Moves == 0 {
			continue
		}
		isPath = true
		if r.IllegalAt == 0 {
			r.tally(shape, s.goalOf(p, i))
		}
		if s.isOwn(r.Notation) && r.atGoal > 0 {
			d.open = false
			return
		}
	}
	if isPath {
		d.paths++
	}
	if d.paths == suspiciousPaths {
		d.open, s.score.Doubt = false, s.likelyCause()
	}
}

func (r *doubtReader) tally(shape puzzle.Shape, goal puzzle.Board) {
	if r.end == nil {
		r.end, r.endSize = slices.Clone(r.Board), shape
	}
	if shape == r.endSize && slices.Equal(r.Board, r.end) {
		r.atEnd++
	}
	if slices.Equal(r.Board, goal) {
		r.atGoal++
	}
}

// trust takes a part whose answers have been found right without being read.
func (s *scorer) trust(p *answer.Part) {
	for i := 0; i < p.Len && s.doubts.open; i++ {
		hasPath := p.Result(i).Outcome != solve.Unsolvable && !s.isSolved(p, i)
		s.doubts.open = !hasPath
	}
}

func (s *scorer) likelyCause() (cause *fault.Guess) {
	for n := range s.doubts.readers {
		switch r := &s.doubts.readers[n]; {
		case r.atGoal == suspiciousPaths:
			text := fmt.Sprintf("the first %d paths reach the goal in another notation", suspiciousPaths)
			return &fault.Guess{Message: fault.Message{Text: text, Lacks: fault.OtherNotation}, Value: string(r.Notation)}
		case r.atEnd == suspiciousPaths && s.isOwn(r.Notation):
			text := fmt.Sprintf("the first %d paths all end at one board, which is not the goal", suspiciousPaths)
			end := string(format.Slashed.Append(nil, r.endSize, r.end))
			cause = &fault.Guess{Message: fault.Message{Text: text, Lacks: fault.OtherGoal}, Value: `"` + end + `"`}
		}
	}
	return cause
}
