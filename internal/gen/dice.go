package gen

import "batch/internal/puzzle"

// Dice makes one random choice after another, the same for a seed on every machine.
type Dice struct{ stream random }

// NewDice returns one of a seed's many, by its number.
func NewDice(seed uint64, number int) *Dice { return &Dice{streamOf(seed, int64(number))} }

// Below returns a number from 0 to n-1.
func (d *Dice) Below(n int) int { return int(d.stream.below(uint64(n))) }

// Board returns any board of a size, solvable or not.
func (d *Dice) Board(shape puzzle.Shape) puzzle.Board {
	b := make(puzzle.Board, shape.Cells())
	d.stream.shuffle(b, choiceBatches(len(b)))
	return b
}

// Scramble makes so many random moves on a board.
func (d *Dice) Scramble(b puzzle.Board, shape puzzle.Shape, moves int) {
	d.stream.scramble(b, shape, int64(moves))
}
