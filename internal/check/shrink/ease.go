package shrink

import (
	"context"
	"slices"

	"batch/internal/puzzle"
)

// nearBoards is how many of those nearest to the goal are tried. At 3x3 they are all within six moves.
const nearBoards = 90

// standIn is a board that may take the place of another.
type standIn struct {
	board puzzle.Board
	moves int
}

// easeBoards gives each case the board with the fewest moves that is found to keep the verdict.
func (s *Shrinker) easeBoards(ctx context.Context, f *file) error {
	// The likelier kinds come first, since the runs may not last. Each lists its boards by rising moves.
	for _, standIns := range []func(*testCase) []standIn{s.knownToFail, onShortestPath, nearGoal} {
		for i := range f.cases {
			if !s.hasRunsLeft() {
				return nil
			}
			isRepeat := slices.ContainsFunc(f.cases[:i], f.cases[i].isSameAs)
			if isRepeat || f.cellsOf(&f.cases[i]) == nil {
				continue
			}
			if err := s.ease(ctx, f, f.cases[i], standIns(&f.cases[i])); err != nil {
				return err
			}
		}
	}
	return nil
}

// ease replaces every copy of a case at once, since the failure may need a repeated board.
func (s *Shrinker) ease(ctx context.Context, f *file, old testCase, standIns []standIn) error {
	for _, easier := range standIns {
		if easier.moves >= old.moves || !s.hasRunsLeft() {
			break
		}
		cases := slices.Clone(f.cases)
		for i := range cases {
			if cases[i].isSameAs(old) && f.cellsOf(&cases[i]) != nil {
				cases[i].text = f.respell(&cases[i], easier.board)
				cases[i].solution = &solution{shape: old.shape, goal: old.goal, standIn: easier, path: old.path}
			}
		}
		if isKept, err := s.try(ctx, f, cases); isKept || err != nil {
			return err
		}
	}
	return nil
}

// knownToFail returns the easiest board that got a wrong answer in any input.
func (s *Shrinker) knownToFail(c *testCase) []standIn {
	m := s.easiest
	if m == nil || m.Shape != c.shape || !slices.Equal(m.Goal, c.goal) {
		return nil
	}
	return []standIn{{m.Tiles, m.Moves}}
}

func onShortestPath(c *testCase) []standIn { return c.path }

func nearGoal(c *testCase) (near []standIn) {
	ball := c.shape.BallAround(c.goal, nearBoards)
	for i, board := range ball.Boards {
		near = append(near, standIn{board, ball.Moves[i]})
	}
	return near
}

// boardsAlong returns those that a shortest path leads through, from the goal back.
func boardsAlong(shape puzzle.Shape, board puzzle.Board, path []byte) []standIn {
	along := make([]standIn, len(path))
	for i, letter := range path {
		move, _ := puzzle.MoveOf(letter)
		blank := board.Blank()
		to, _ := shape.Step(blank, move)
		board = slices.Clone(board)
		board.Slide(blank, to)
		movesLeft := len(path) - 1 - i
		along[movesLeft] = standIn{board, movesLeft}
	}
	return along
}
