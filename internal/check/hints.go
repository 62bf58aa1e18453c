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

// pathSample follows an output's first paths in every notation, until one is right. It finds
// the hint that another goal or notation is meant.
type pathSample struct {
	wantsMore bool
	paths     int
	readers   []sampleReader
}

// sampleReader is what the paths so far come to in one notation.
type sampleReader struct {
	reply.Reader
	atGoal    int
	likeFirst int          // the paths that end where the first does
	end       puzzle.Board // of the first
	endSize   puzzle.Shape
}

func newPathSample(wording format.Wording) pathSample {
	sample := pathSample{wantsMore: wording.Print.NeedsPath(), readers: make([]sampleReader, len(format.Notations()))}
	for i, notation := range format.Notations() {
		sample.readers[i].WantsPath, sample.readers[i].Notation = true, notation
	}
	return sample
}

func (s *scorer) isOwn(notation format.Notation) bool {
	return notation == s.Wording.Notation || notation.IsBlank() && s.Wording.Notation.IsBlank()
}

// addToSample takes the answer to board i.
func (s *scorer) addToSample(p *answer.Part, i int, text []byte) {
	sample := &s.sample
	if !sample.wantsMore {
		return
	}
	shape, isPath := p.ShapeOf(i), false
	for n := range sample.readers {
		r := &sample.readers[n]
		r.Start(shape, p.Board(&s.board, i), nil)
		if r.Read(text, nil) != reply.Path || r.Moves == 0 {
			continue
		}
		isPath = true
		if r.IllegalAt == 0 {
			r.tally(shape, s.goalOf(p, i))
		}
		if s.isOwn(r.Notation) && r.atGoal > 0 {
			sample.wantsMore = false
			return
		}
	}
	if isPath {
		sample.paths++
	}
	if sample.paths == suspiciousPaths {
		sample.wantsMore, s.score.Hint = false, s.likelyCause()
	}
}

func (r *sampleReader) tally(shape puzzle.Shape, goal puzzle.Board) {
	if r.end == nil {
		r.end, r.endSize = slices.Clone(r.Board), shape
	}
	if shape == r.endSize && slices.Equal(r.Board, r.end) {
		r.likeFirst++
	}
	if slices.Equal(r.Board, goal) {
		r.atGoal++
	}
}

// sampleAllRight takes a part whose answers have been found right without being read.
func (s *scorer) sampleAllRight(p *answer.Part) {
	for i := 0; i < p.Len && s.sample.wantsMore; i++ {
		hasPath := p.Result(i).Outcome != solve.Unsolvable && !s.isSolved(p, i)
		s.sample.wantsMore = !hasPath
	}
}

func (s *scorer) likelyCause() (cause *fault.Guess) {
	for n := range s.sample.readers {
		switch r := &s.sample.readers[n]; {
		case r.atGoal == suspiciousPaths:
			text := fmt.Sprintf("the first %d paths reach the goal in another notation", suspiciousPaths)
			return &fault.Guess{Message: fault.Message{Text: text, Lacks: fault.OtherNotation}, Value: string(r.Notation)}
		case r.likeFirst == suspiciousPaths && s.isOwn(r.Notation):
			text := fmt.Sprintf("the first %d paths all end at one board, which is not the goal", suspiciousPaths)
			end := string(format.Slashed.Append(nil, r.endSize, r.end))
			cause = &fault.Guess{Message: fault.Message{Text: text, Lacks: fault.OtherGoal}, Value: `"` + end + `"`}
		}
	}
	return cause
}
