package pdb

import "slices"

// fringe is the states at which a round's bound cut the search off. The next
// round starts from them, the nearest to the goal first, as A* would: that
// halves the work. A fringe that overflows is dropped, and the one before serves again.
type fringe struct {
	states   []state
	bound    uint8
	overflow bool
	order    []uint32
}

func (f *fringe) reset(bound uint8) { f.states, f.bound, f.overflow = f.states[:0], bound, false }

// add copies states in, and returns the copies with room for whole groups.
func (f *fringe) add(states []state, maxFringe int) []state {
	if f.overflow || len(f.states) >= maxFringe-2*atOnce {
		f.states, f.overflow = f.states[:0], true
	}
	first := len(f.states)
	if cap(f.states)-first < atOnce {
		f.states = append(make([]state, 0, min(maxFringe, max(1<<10, 8*cap(f.states)))), f.states...)
	}
	f.states = append(f.states, states...)
	return f.states[first:]
}

// sort lists the states that have choices left, by their moves left.
func (f *fringe) sort() {
	var starts [256 + 1]uint32
	for i := range f.states {
		starts[int(f.states[i].left)+1] += uint32(min(f.states[i].rule.Allowed(), 1))
	}
	for left := range 256 {
		starts[left+1] += starts[left]
	}
	f.order = slices.Grow(f.order[:0], len(f.states))[:starts[256]]
	for i := range f.states {
		if s := &f.states[i]; s.rule.Allowed() != 0 {
			f.order[starts[s.left]] = uint32(i)
			starts[s.left]++
		}
	}
}
