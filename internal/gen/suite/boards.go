package suite

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"batch/internal/gen"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/solve"
	"batch/internal/solve/lookup"
)

const (
	ballSize   = 181_440 // all that are solvable at 3x3
	sampleSize = 10_000
	// minPerKind gives a kind several files where each holds few boards.
	minPerKind = 12
	// usualScramble leaves a board of any size quick to solve.
	usualScramble = 40
)

// What stands in place of a board's moves.
const (
	unsolvable = math.MaxInt
	unknown    = -1
)

// boards is what the kinds choose from. Each has a copy, with dice of its own.
type boards struct {
	Spec
	*ruler
	perKind  int
	dice     *gen.Dice
	ball     *puzzle.Ball
	measured []measures // of each board in the ball

	// These are set up to 12 cells.
	table   *lookup.View
	sample  []puzzle.Board // solvable, and uniform
	deepest []puzzle.Board // the last levels, from the very last on
}

func newBoards(ctx context.Context, engine *solve.Engine, spec Spec) (b *boards, err error) {
	b = &boards{Spec: spec, ruler: newRuler(spec.Shape, spec.Goal), perKind: max(spec.PerFile, minPerKind), dice: gen.NewDice(spec.Seed, 0)}
	b.ball = spec.Shape.BallAround(spec.Goal, ballSize)
	b.measured = make([]measures, len(b.ball.Boards))
	for i, board := range b.ball.Boards {
		b.measured[i] = b.measure(board)
	}
	if spec.Shape.Cells() > rank.MaxCells {
		return b, nil
	}
	if b.table, err = engine.View(ctx, spec.Shape, spec.Goal); err != nil {
		return nil, err
	}
	b.sample = repeatedly(sampleSize, b.drawSolvable)
	b.findDeepest()
	return b, nil
}

func repeatedly[T any](times int, draw func() T) []T {
	drawn := make([]T, times)
	for i := range drawn {
		drawn[i] = draw()
	}
	return drawn
}

// findDeepest starts from the sample's last level, since each band costs a pass over the table.
func (b *boards) findDeepest() {
	nearer := func(x, y puzzle.Board) int { return b.moves(x) - b.moves(y) }
	levels := lookup.Range{Low: b.moves(slices.MaxFunc(b.sample, nearer)), High: math.MaxInt}
	band := b.table.Band(levels)
	for band.Len() < b.perKind && levels.Low > 0 {
		levels.Low--
		band = b.table.Band(levels)
	}
	// They are shuffled, since the band's neighbours look alike.
	all := make([]puzzle.Board, band.Len())
	for i := range all {
		place := b.dice.Below(i + 1)
		all[i] = all[place]
		all[place] = make(puzzle.Board, len(b.Goal))
		band.Board(all[place], i)
	}
	b.deepest = highest(all, len(all), func(i int) int { return 1 + b.moves(all[i]) })
}

// highest returns at most so many of the boards whose score is above 0, the highest first. Equals keep their order.
func highest(among []puzzle.Board, most int, scoreOf func(index int) int) (chosen []puzzle.Board) {
	byScore := map[int][]int{}
	for i := range among {
		if score := scoreOf(i); score > 0 && len(byScore[score]) < most {
			byScore[score] = append(byScore[score], i)
		}
	}
	for _, score := range slices.Backward(slices.Sorted(maps.Keys(byScore))) {
		indexes := byScore[score]
		for _, i := range indexes[:min(len(indexes), most-len(chosen))] {
			chosen = append(chosen, among[i])
		}
	}
	return chosen
}

func (b *boards) isSolvable(board puzzle.Board) bool {
	return b.Shape.Parity(board) == b.Shape.Parity(b.Goal)
}

// moves returns the fewest, or unsolvable, or unknown if neither a table nor the ball knows them.
func (b *boards) moves(board puzzle.Board) int {
	if !b.isSolvable(board) {
		return unsolvable
	}
	if b.table != nil {
		return int(b.table.Distance(board))
	}
	if index := b.ball.Index(board); index != puzzle.Outside {
		return b.ball.Moves[index]
	}
	return unknown
}

// longestScramble is the format's own promise, if it has one.
func (b *boards) longestScramble() int { return cmp.Or(b.Format.Scramble, usualScramble) }

func (b *boards) scrambled(board puzzle.Board, moves int) puzzle.Board {
	board = slices.Clone(board)
	b.dice.Scramble(board, b.Shape, moves)
	return board
}

// drawSolvable returns any such board up to 12 cells, and above that a long scramble.
func (b *boards) drawSolvable() puzzle.Board {
	if b.table == nil {
		// Scrambles of one length would leave the blank on one colour.
		return b.scrambled(b.Goal, b.longestScramble()-b.dice.Below(2))
	}
	board := b.dice.Board(b.Shape)
	if !b.isSolvable(board) {
		board.SwapTiles()
	}
	return board
}

// spoiled returns a board that is unsolvable if this one is solvable.
func spoiled(board puzzle.Board) puzzle.Board {
	board = slices.Clone(board)
	board.SwapTiles()
	return board
}

// slid returns a board with its blank and another cell exchanged.
func slid(board puzzle.Board, to int) puzzle.Board {
	board = slices.Clone(board)
	board.Slide(board.Blank(), to)
	return board
}
