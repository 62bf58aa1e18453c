package pattern

import (
	"slices"

	"batch/internal/puzzle"
)

const (
	keptMoves = 16
	pollEvery = 1 << 14 // states
	// maxFringe is 4 MiB of states: enough for nearly every random board.
	maxFringe = 1 << 16
)

// Searcher solves one board at a time.
type Searcher struct {
	groups     [groups]group
	tables     *Tables
	stack      []state
	last, next fringe
	poll       func(states int) error
	unpolled   int
}

// fringe is the states at which a round's bound cut the search off. The next
// round starts from them, the nearest to the goal first, as A* would: that
// halves the work. A fringe that overflows is dropped, and the one before serves again.
type fringe struct {
	states   []state
	bound    uint8
	overflow bool
	order    []uint32
}

// add copies states in, and returns the copies with room for whole groups.
func (f *fringe) add(states []state) []state {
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
		starts[int(f.states[i].left)+1] += uint32(min(f.states[i].rule.allowed, 1))
	}
	for left := range 256 {
		starts[left+1] += starts[left]
	}
	f.order = slices.Grow(f.order[:0], len(f.states))[:starts[256]]
	for i := range f.states {
		if s := &f.states[i]; s.rule.allowed != 0 {
			f.order[starts[s.left]] = uint32(i)
			starts[s.left]++
		}
	}
}

// Searcher returns a searcher for one worker.
func (t *Tables) Searcher() *Searcher { return &Searcher{tables: t} }

// Solve returns the fewest moves of a solvable board and, if asked, the
// alphabetically first such path. It stops at the first error from poll, which
// hears how many states were expanded.
func (s *Searcher) Solve(b puzzle.Board, wantPath bool, poll func(states int) error) (moves int, path []byte, err error) {
	s.poll, s.unpolled = poll, 0
	length, err := s.length(b)
	if err == nil && wantPath {
		path, err = s.firstPath(slices.Clone(b), length)
	}
	if err == nil {
		err = poll(s.unpolled)
	}
	return int(length), path, err
}

func (s *Searcher) pollIfDue() (err error) {
	if s.unpolled >= pollEvery {
		err, s.unpolled = s.poll(s.unpolled), 0
	}
	return err
}

// length raises the bound until the goal is within it. Estimates have the parity of the answer.
func (s *Searcher) length(b puzzle.Board) (bound uint8, err error) {
	root := s.tables.root(b)
	s.last.states, s.last.bound = append(s.last.states[:0], root), root.left
	s.last.sort()
	for bound = root.left; bound > 0; bound += 2 {
		s.stack, s.next.states, s.next.bound, s.next.overflow = s.stack[:0], s.next.states[:0], bound, false
		for waiting := s.last.order; len(waiting) > 0 || len(s.stack) > 0; {
			for ; len(s.stack) < atOnce && len(waiting) > 0; waiting = waiting[1:] {
				s.stack = append(s.stack, s.last.states[waiting[0]])
				s.stack[len(s.stack)-1].allow(bound - s.last.bound)
			}
			if s.expand(bound) >= 0 {
				return bound, nil
			}
			if err := s.pollIfDue(); err != nil {
				return 0, err
			}
		}
		if !s.next.overflow {
			s.last, s.next = s.next, s.last
			s.last.sort()
		}
	}
	return 0, nil
}

// firstPath finds the alphabetically first path of a known length, and moves b along it.
// A state has room for only the start of its path, so the far cheaper rest is searched again.
func (s *Searcher) firstPath(b puzzle.Board, length uint8) (path []byte, err error) {
	s.next.overflow = true // there is no next round
	for left := length; left > 0; {
		root, start := s.tables.root(b), uint32(0)
		root.allow(left - root.left)
		for s.stack = append(s.stack[:0], root); len(s.stack) > 0; {
			if solved := s.expand(left); solved >= 0 {
				// Only the states above it can lead to an earlier path.
				start = s.stack[solved].path
				s.stack = s.stack[:copy(s.stack, s.stack[solved+1:])]
			}
			if err := s.pollIfDue(); err != nil {
				return nil, err
			}
		}
		for range min(keptMoves, left) {
			move, blank := puzzle.Move(start&3), b.Blank()
			to, _ := Shape.Step(blank, move)
			b.Slide(blank, to)
			path, start, left = append(path, move.Letter()), start>>2, left-1
		}
	}
	return path, nil
}
