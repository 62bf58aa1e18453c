package pdb

import (
	"slices"

	"batch/internal/puzzle"
)

// Tier is two views of a goal, with the databases that they need. A goal's tiers
// grow in size and in strength.
type Tier struct {
	views      [2]viewPlan
	partitions [2]partition
}

// viewPlan is a way to see the board, and the patterns of its tiles as it sees them.
type viewPlan struct {
	frame puzzle.Frame
	keys  []Key
}

// Tiers returns those of a goal, the smallest first. Sizes without databases have none.
func Tiers(shape puzzle.Shape, goal puzzle.Board) (tiers []Tier) {
	frame := puzzle.Canonical(shape, goal)
	for _, views := range partitions[frame.Shape] {
		tiers = append(tiers, newTier(frame, views))
	}
	return tiers
}

func newTier(canonical puzzle.Frame, views [2]partition) (t Tier) {
	t.partitions = views
	for side, p := range views {
		frame := canonical
		if p.isTransposed {
			frame = transposeFrame(canonical)
		}
		t.views[side] = viewPlan{frame, patternsOf(frame, p.drawing)}
	}
	return t
}

// transposeFrame returns the frame that turns a board as f does, and then transposes it.
func transposeFrame(f puzzle.Frame) puzzle.Frame {
	both := puzzle.Frames(f.Shape, f.Shape.Ordered(f.Blank))[1]
	names := slices.Clone(both.Tile)
	for i := range names {
		both.Source[i] = f.Source[both.Source[i]]
		both.Tile[i] = names[f.Tile[i]]
	}
	return both
}

// patternsOf returns the databases of a partition, for a frame's goal.
func patternsOf(frame puzzle.Frame, drawing string) (keys []Key) {
	shape := frame.Shape
	letters := puzzle.Board(slices.DeleteFunc([]byte(drawing), func(c byte) bool { return c == ' ' }))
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

// Keys returns the tier's databases.
func (t *Tier) Keys() []Key { return keysOf(t.views[:]) }

// keysOf returns the databases of some plans, the largest first, which takes the least memory to build.
func keysOf(plans []viewPlan) (keys []Key) {
	for _, plan := range plans {
		for _, key := range plan.keys {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	slices.SortStableFunc(keys, func(a, b Key) int { return b.tiles() - a.tiles() })
	return keys
}
