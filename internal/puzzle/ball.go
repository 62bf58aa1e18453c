package puzzle

import "slices"

// Ball is the boards nearest to a goal, nearest first, at any size.
type Ball struct {
	Boards []Board
	Moves  []int // the fewest, for each board
	// Next has, for each board, the index of the one that each move leads to, or Outside.
	Next    [][Moves]int32
	indexes map[string]int32
}

// Outside stands for a board that is not in a ball.
const Outside = -1

// BallAround returns at most so many boards, by a plain breadth-first search.
func (s Shape) BallAround(goal Board, most int) *Ball {
	ball := &Ball{Boards: make([]Board, 0, most), Moves: make([]int, 0, most), Next: make([][Moves]int32, 0, most), indexes: make(map[string]int32, most)}
	ball.add(goal, 0)
	next := make(Board, len(goal))
	for i := 0; i < len(ball.Boards); i++ { //nolint:intrange // the list grows
		blank := ball.Boards[i].Blank()
		for move := range Moves {
			to, isOnBoard := s.Step(blank, move)
			if isKnown := ball.Next[i][move] != Outside; !isOnBoard || isKnown {
				continue
			}
			copy(next, ball.Boards[i])
			next.Slide(blank, to)
			index := ball.Index(next)
			if index == Outside && len(ball.Boards) < most {
				index = ball.add(next, ball.Moves[i]+1)
			}
			if index != Outside {
				ball.Next[i][move], ball.Next[index][move.Reverse()] = index, int32(i)
			}
		}
	}
	return ball
}

func (b *Ball) add(board Board, moves int) (index int32) {
	index = int32(len(b.Boards))
	b.indexes[string(board)] = index
	b.Boards = append(b.Boards, slices.Clone(board))
	b.Moves = append(b.Moves, moves)
	b.Next = append(b.Next, [Moves]int32{Outside, Outside, Outside, Outside})
	return index
}

// Index returns a board's place in the ball, or Outside.
func (b *Ball) Index(board Board) int32 {
	if index, isInside := b.indexes[string(board)]; isInside {
		return index
	}
	return Outside
}
