package pdb

import (
	"slices"

	"batch/internal/puzzle"
)

// Tier is two views of a goal, with the databases that they need. A goal's tiers
// grow in size and in strength.
type Tier struct {
	views     [2]viewPlan
	ruleDepth int
}

// viewPlan is a way to see the board, and the patterns of its tiles as it sees them.
type viewPlan struct {
	frame puzzle.Frame
	keys  []Key
}

// Tiers returns those of a goal, the smallest first. Sizes without databases have none.
func Tiers(shape puzzle.Shape, goal puzzle.Board) (tiers []Tier) {
	frames := bestFrames(shape, goal)
	for _, p := range partitions[frames[0].Shape] {
		tier := Tier{ruleDepth: p.ruleDepth}
		for side, frame := range frames {
			letters := p.views[side]
			if letters == "" {
				letters = p.views[0]
			}
			tier.views[side] = viewPlan{frame, keysOf(frame, letters)}
		}
		tiers = append(tiers, tier)
	}
	return tiers
}

// bestFrames turns the board so that it is no wider than tall, with the goal's
// blank as late as it can be. A square board's second view is that one transposed.
func bestFrames(shape puzzle.Shape, goal puzzle.Board) [2]puzzle.Frame {
	all, best := puzzle.Frames(shape, goal), -1
	for i, f := range all {
		if f.Shape.Cols <= f.Shape.Rows && (best < 0 || f.Blank > all[best].Blank) {
			best = i
		}
	}
	if shape.IsSquare() {
		return [2]puzzle.Frame{all[best], all[best^1]}
	}
	return [2]puzzle.Frame{all[best], all[best]}
}

// keysOf returns the databases of a partition, for a frame's goal.
func keysOf(frame puzzle.Frame, partition string) (keys []Key) {
	shape := frame.Shape
	letters := puzzle.Board(slices.DeleteFunc([]byte(partition), func(c byte) bool { return c == ' ' }))
	if blank := slices.Index(letters, '.'); blank >= 0 {
		// Sliding the blank to its home keeps each pattern's size, and nearly its place.
		for blank != frame.Blank {
			to := blank - 1
			if blank/shape.Cols > frame.Blank/shape.Cols {
				to = blank - shape.Cols
			}
			letters.Slide(blank, to)
			blank = to
		}
	}
	letters[frame.Blank] = 0
	for letter := byte('a'); slices.Contains(letters, letter); letter++ {
		key := Key{Shape: shape, Blank: frame.Blank}
		for cell := range letters {
			if letters[cell] == letter {
				key.Home |= 1 << cell
			}
		}
		keys = append(keys, key)
	}
	return keys
}

// Keys returns the tier's databases, the largest first, which takes the least memory to build.
func (t *Tier) Keys() []Key {
	var keys []Key
	for _, key := range slices.Concat(t.views[0].keys, t.views[1].keys) {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	slices.SortStableFunc(keys, func(a, b Key) int { return b.tiles() - a.tiles() })
	return keys
}
