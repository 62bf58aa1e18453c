package scan

import (
	"slices"

	"batch/internal/fault"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// goalAbove is the goal of the boards to come, in a stream that opens with one.
type goalAbove struct {
	board   puzzle.Board
	at      fault.Position
	waiting bool // for its first board
}

// use returns the goal, which is nil if the stream has none.
func (g *goalAbove) use() puzzle.Board {
	g.waiting = false
	return g.board
}

func (s *Scanner) readGoalAbove() {
	read := s.parser.ReadCase(0, &s.cells)
	switch {
	case s.starved():
	case s.above.waiting:
		s.failUnusedGoal()
	case read.Flaw != syntax.NoFlaw:
		bad := s.parser.Describe(&read)
		bad.Message = "in the goal, " + bad.Message
		s.loseSync(bad, 0)
	default:
		s.above = goalAbove{slices.Clone(s.cells[:read.Cells]), s.peek(0).Position, true}
		s.recovery.consume(read.Next)
	}
}

func (s *Scanner) failUnusedGoal() {
	const message = "no board follows this goal; in a file that opens with a goal, each holds for the boards after it"
	s.loseSync(fault.At(s.above.at, message).Lacking(fault.GoalForAll), 0)
}
