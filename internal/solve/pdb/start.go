package pdb

import (
	"slices"
	"strings"

	"batch/internal/puzzle"
)

// A database can lead to any board, since only the names of the tiles tell a goal from
// another with the same blank. Turned so that its blank lies in the pattern around
// the goal's, a start needs only that one pattern anew, and shares the others.

// maxNewTiles is the largest pattern that is worth a table for one cell of a start's blank.
const maxNewTiles = 6

// StartPlans has, for each of a tier's two partitions, the ways to lay it over a start.
type StartPlans [2][]viewPlan

// Keys returns the databases of all of them.
func (p StartPlans) Keys() []Key { return keysOf(slices.Concat(p[0], p[1])) }

// PlansToward takes each partition from the last of a goal's tiers in which it needs no large table for the start.
// It reports whether that was an earlier tier than the last.
func PlansToward(shape puzzle.Shape, start puzzle.Board, tiers []Tier) (plans StartPlans, areWeaker bool) {
	for partition := range plans {
		for number, tier := range slices.Backward(tiers) {
			isLargeAndNew := func(k Key) bool { return k.tiles() > maxNewTiles && !slices.Contains(tier.Keys(), k) }
			isTooCostly := func(p viewPlan) bool { return number > 0 && slices.ContainsFunc(p.keys, isLargeAndNew) }
			plans[partition] = slices.DeleteFunc(tier.plansToward(shape, start, partition), isTooCostly)
			if len(plans[partition]) > 0 {
				break
			}
			areWeaker = true
		}
	}
	return plans, areWeaker
}

func (t *Tier) plansToward(shape puzzle.Shape, start puzzle.Board, partition int) (plans []viewPlan) {
	p, canonical := t.partitions[partition], puzzle.Canonical(shape, start)
	cells := strings.ReplaceAll(p.drawing, " ", "")
	// Without its dot, a drawing leaves the blank's cell out of whichever pattern it is in.
	lastPattern := cells[len(cells)-2] // that of the cell beside the blank's corner
	cells = strings.ReplaceAll(cells, ".", string(lastPattern))
	for i, frame := range puzzle.Frames(shape, start) {
		// A square's two partitions differ only in that one is the mirror image of the other.
		isOwn := frame.Shape == canonical.Shape && (!shape.IsSquare() || puzzle.IsMirrored(i) == p.isTransposed)
		if isOwn && cells[frame.Blank] == lastPattern {
			plans = append(plans, viewPlan{frame, patternsOf(frame, cells)})
		}
	}
	if len(plans) == 0 {
		plans = []viewPlan{{canonical, patternsOf(canonical, p.drawing)}}
	}
	for _, plan := range plans {
		for i, key := range plan.keys {
			plan.keys[i] = key.shared(t.views[0].frame.Blank)
		}
	}
	return plans
}

// shared returns a key with the same words, which depend only on the zone of the blank.
// It has the goal's blank if it can, as the tables toward the goal do.
func (k Key) shared(goalBlank int) Key {
	g := newGeometry(k.Shape)
	zone := g.zone(1<<k.Blank, g.all&^cellSet(k.Home))
	k.Blank = zone.first()
	hasGoalBlank := zone>>goalBlank&1 != 0
	if hasGoalBlank {
		k.Blank = goalBlank
	}
	return k
}
