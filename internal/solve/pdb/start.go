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

// PlansToward returns views whose goal is a start, in the last tier that needs no large table for it.
func PlansToward(shape puzzle.Shape, start puzzle.Board, tiers []Tier) []Plan {
	tier, lower := &tiers[len(tiers)-1], tiers[:len(tiers)-1]
	plans := tier.plansToward(shape, start)
	if len(lower) == 0 {
		return plans
	}
	isLargeAndNew := func(k Key) bool { return k.tiles() > maxNewTiles && !slices.Contains(tier.Keys(), k) }
	plans = slices.DeleteFunc(plans, func(p Plan) bool { return slices.ContainsFunc(p.keys, isLargeAndNew) })
	if len(plans) == 0 {
		return PlansToward(shape, start, lower)
	}
	return plans
}

func (t *Tier) plansToward(shape puzzle.Shape, start puzzle.Board) (plans []Plan) {
	canonical := puzzle.Canonical(shape, start)
	for _, p := range t.partitions {
		if p.isTransposed {
			continue // the frames include that
		}
		cells, before := strings.ReplaceAll(p.drawing, " ", ""), len(plans)
		last := len(cells) - 1
		for _, frame := range puzzle.Frames(shape, start) {
			if letter := cells[last-1]; frame.Shape == canonical.Shape && (frame.Blank == last || cells[frame.Blank] == letter) {
				plans = append(plans, Plan{frame, patternsOf(frame, cells[:last]+string(letter))})
			}
		}
		if len(plans) == before {
			plans = append(plans, Plan{canonical, patternsOf(canonical, p.drawing)})
		}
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
	if k.Blank = zone.first(); zone>>goalBlank&1 != 0 {
		k.Blank = goalBlank
	}
	return k
}
