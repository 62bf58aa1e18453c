package beam

import (
	"context"
	"slices"

	"batch/internal/puzzle"
	"batch/internal/solve/ida"
)

// Score returns the score of boards for a goal.
func (w Weights) Score(shape puzzle.Shape, goal puzzle.Board) func(puzzle.Board) int {
	s := newScorer(shape, goal, w)
	return func(b puzzle.Board) int {
		score, _ := s.whole(b)
		return int(score)
	}
}

// Level is the boards that a beam kept at one depth.
type Level struct {
	OnPath puzzle.Board // the one that led to the goal
	Boards []puzzle.Board
}

// Trace runs one beam, for fitting weights. It returns a level for each move, or none if the beam got lost.
func (w Weights) Trace(ctx context.Context, shape puzzle.Shape, b, goal puzzle.Board, width int) (levels []Level, err error) {
	s := newSearch(width, ida.NewPool(0))
	s.weights = w
	s.onLevel = func() {
		var level Level
		for board := range slices.Chunk(slices.Clone(s.level), s.stride) {
			level.Boards = append(level.Boards, board[:len(b)])
		}
		levels = append(levels, level)
	}
	route, err := s.run(ctx, shape, b, goal)
	for depth, to := range route {
		levels[depth].OnPath = b
		b = slices.Clone(b)
		b.Slide(b.Blank(), int(to))
	}
	if err != nil || !slices.Equal(b, goal) {
		return nil, err
	}
	return levels, nil
}
