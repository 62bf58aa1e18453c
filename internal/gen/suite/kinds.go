package suite

import (
	"slices"

	"batch/internal/puzzle"
)

// kind is boards that test one thing.
type kind struct {
	name string
	// find lists the most telling first. It is nil for the kind whose cases have goals of their own.
	find func(*boards) []puzzle.Board
	// isEssential says that, up to 12 cells, it needs all of them.
	isEssential bool
}

// kinds has them in the order of their files' numbers.
var kinds = []kind{
	{"solved", func(b *boards) []puzzle.Board { return b.ball.Boards[:1] }, true},
	{"one-move", func(b *boards) []puzzle.Board { return b.ball.Boards[1:slices.Index(b.ball.Moves, 2)] }, true},
	{"every-distance", (*boards).atEachDistance, true},
	{"deepest", (*boards).lastLevel, false},
	{"blank-anywhere", (*boards).blankAtEachCell, true},
	{"blank-anywhere-unsolvable", spoiledEach((*boards).blankAtEachCell), true},
	{"only-blank-differs", (*boards).sameOrders, true},
	{"nearly-solved-unsolvable", (*boards).nearlySolved, false},
	{"row-wrap", (*boards).shortenedByWrap, false},
	{"greedy-trap", (*boards).greedyTraps, false},
	{"manhattan-too-low", (*boards).farPastManhattan, false},
	{"linear-conflict-too-low", (*boards).farPastLinearConflict, false},
	{"blank-counted-too-high", overestimatedBy(withBlank), false},
	{"conflict-pairs-too-high", overestimatedBy(withEachPair(2)), false},
	{"conflicts-with-blank-too-high", overestimatedBy(withBlankPairs), false},
	{"conflicts-twice-too-high", overestimatedBy(withEachPair(4)), false},
	{"misplaced-added-too-high", overestimatedBy(withMisplaced), false},
	{"weighted-too-high", overestimatedBy(weighted), false},
	{"closed-when-found", closedTooEarly(manhattan, whenFound), false},
	{"closed-with-blank-counted", closedTooEarly(withBlank, whenExpanded), false},
	{"repeated", (*boards).repeated, false},
	{"random", (*boards).random, false},
	{"slow-deep", (*boards).slowest, false},
	{"slow-unsolvable", spoiledEach((*boards).slowest), false},
	{"other-goals", nil, false},
}

func spoiledEach(find func(*boards) []puzzle.Board) func(*boards) []puzzle.Board {
	return func(b *boards) (all []puzzle.Board) {
		for _, board := range find(b) {
			all = append(all, spoiled(board))
		}
		return all
	}
}

// atEachDistance starts at 1. Without a table, it gives a scramble of each length.
func (b *boards) atEachDistance() (all []puzzle.Board) {
	if b.table == nil {
		for moves := range b.longestScramble() {
			all = append(all, b.scrambled(b.Goal, moves+1))
		}
		return all
	}
	for distance := 1; distance <= b.moves(b.deepest[0]); distance++ {
		board, unused := b.deepest[0], b.sample[b.dice.Below(sampleSize):]
		if i := slices.IndexFunc(unused, func(s puzzle.Board) bool { return b.moves(s) >= distance }); i >= 0 {
			board = unused[i]
		}
		for b.moves(board) > distance {
			if next := b.scrambled(board, 1); b.moves(next) < b.moves(board) {
				board = next
			}
		}
		all = append(all, board)
	}
	return all
}

func (b *boards) lastLevel() []puzzle.Board {
	end := slices.IndexFunc(b.deepest, func(board puzzle.Board) bool { return b.moves(board) < b.moves(b.deepest[0]) })
	if end < 0 {
		return b.deepest
	}
	return b.deepest[:end]
}

// blankAtEachCell returns solvable boards.
func (b *boards) blankAtEachCell() (all []puzzle.Board) {
	for cell := range b.Shape.Cells() {
		var board puzzle.Board
		if b.table != nil {
			board = b.drawSolvable()
		} else {
			// The blank's way to the cell must keep it within the longest scramble.
			board = b.scrambled(b.Goal, b.longestScramble()-b.Shape.Rows-b.Shape.Cols)
		}
		for move := range puzzle.Moves {
			for {
				blank := board.Blank()
				to, isOnBoard := b.Shape.Step(blank, move)
				if !isOnBoard || b.apart(to, cell) > b.apart(blank, cell) {
					break
				}
				board.Slide(blank, to)
			}
		}
		all = append(all, board)
	}
	return all
}

// sameOrders puts the blank at each place in the goal's order of tiles. Where boards share a file, it does so in a random order too.
func (b *boards) sameOrders() (all []puzzle.Board) {
	if b.table == nil {
		return nil // they may be far from the goal
	}
	orders := []puzzle.Board{b.Goal}
	if b.PerFile > 1 {
		orders = append(orders, b.drawSolvable())
	}
	for _, order := range orders {
		tiles := slices.Delete(slices.Clone(order), order.Blank(), order.Blank()+1)
		for cell := range order {
			all = append(all, slices.Insert(slices.Clone(tiles), cell, 0))
		}
	}
	return all
}

// nearlySolved exchanges two cells of the goal, the nearest two first, and of those the last.
func (b *boards) nearlySolved() []puzzle.Board {
	var all []puzzle.Board
	var closeness []int
	for second := range slices.Backward(b.Goal) {
		for first := second - 1; first >= 0; first-- {
			board := slices.Clone(b.Goal)
			board[first], board[second] = board[second], board[first]
			if !b.isSolvable(board) {
				all, closeness = append(all, board), append(closeness, len(board)-b.apart(first, second))
			}
		}
	}
	return highest(all, len(all), func(i int) int { return closeness[i] })
}

// shortenedByWrap returns boards that take fewer moves if the blank may go from the end of a row to the start of the next, or back.
// Each such move gets its nearest board before any gets a second.
func (b *boards) shortenedByWrap() []puzzle.Board {
	var all []puzzle.Board
	var rounds []int
	found := make([]int, b.Shape.Cells()) // by the cell that the move leads to
	for i, after := range b.ball.Boards {
		blank := after.Blank()
		from := puzzle.NoCell
		switch blank % b.Shape.Cols {
		case 0:
			from = blank - 1
		case b.Shape.Cols - 1:
			from = blank + 1
		}
		if from < 0 || from >= len(after) || found[blank] >= b.perKind {
			continue
		}
		if before := slid(after, from); b.moves(before) > b.ball.Moves[i]+1 {
			all, rounds = append(all, before), append(rounds, found[blank])
			found[blank]++
		}
	}
	return highest(all, len(all), func(i int) int { return b.perKind - rounds[i] })
}

// repeated is for what one case leaves behind for the next.
func (b *boards) repeated() []puzzle.Board {
	if b.PerFile == 1 {
		return nil
	}
	one, other := b.drawSolvable(), b.drawSolvable()
	never := spoiled(other)
	return []puzzle.Board{one, one, b.Goal, b.Goal, never, never, other, one, never, b.Goal, other}
}

// random has an unsolvable board for every three others, unless there may be none.
func (b *boards) random() []puzzle.Board {
	return repeatedly(b.perKind, func() puzzle.Board {
		board := b.drawSolvable()
		if !b.Format.Solvable && b.dice.Below(4) == 0 {
			board.SwapTiles()
		}
		return board
	})
}

func (b *boards) withOtherGoals() []testCase {
	if !b.DrawsGoals {
		return nil
	}
	return repeatedly(b.perKind, func() testCase {
		other := *b
		other.Goal = b.dice.Board(b.Shape)
		return testCase{other.drawSolvable(), other.Goal}
	})
}

// slowest fills a file, if need be with the same boards again.
func (b *boards) slowest() []puzzle.Board {
	if b.table == nil {
		return repeatedly(b.perKind, b.drawSolvable)
	}
	times := (b.perKind-1)/len(b.deepest) + 1
	return slices.Repeat(b.deepest, times)[:b.perKind]
}
