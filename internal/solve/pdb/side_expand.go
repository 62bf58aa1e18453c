package pdb

import "batch/internal/solve/ida"

// boards is a list of a side's boards.
type boards struct{ ahead, behind []state }

func (b boards) len() int { return len(b.ahead) }

func (b boards) slice(from, to int) boards { return boards{b.ahead[from:to], b.behind[from:to]} }

func (b boards) with(more boards) boards {
	return boards{append(b.ahead, more.ahead...), append(b.behind, more.behind...)}
}

// sideSearcher is one worker's room for a pass.
type sideSearcher struct {
	*pass
	groups        [groups]struct{ ahead, behind group }
	parents       struct{ ahead, behind [atOnce]state }
	stack         boards
	unpolled      int
	level, deeper boards // of a beam
}

// split expands the root level by level until it has enough boards, in the order of a stack.
func (w *sideSearcher) split(enough int) boards {
	root := w.root
	root.ahead.allow(uint8(w.bound) - root.ahead.left)
	root.behind.allow(uint8(w.bound))
	level := boards{[]state{root.ahead}, []state{root.behind}}
	for level.len() > 0 && level.len() < enough {
		level = w.children(boards{}, level)
	}
	return level
}

// children appends those of all boards of a level.
func (w *sideSearcher) children(deeper, level boards) boards {
	for at := 0; at < level.len(); at += atOnce {
		w.stack = w.stack.slice(0, 0).with(level.slice(at, min(at+atOnce, level.len())))
		w.expand()
		deeper = deeper.with(w.stack)
	}
	return deeper
}

// descend searches below some boards.
func (w *sideSearcher) descend(tops boards, poll func(states int) error) error {
	if earliestTop := &tops.ahead[tops.len()-1]; w.direction == ida.Forward && prefixOf(earliestTop.path) > w.first.get() {
		return nil
	}
	w.stack = w.stack.slice(0, 0).with(tops)
	for w.stack.len() > 0 && !w.isSettled() {
		if w.expand(); w.unpolled >= w.tables.limits.pollEvery {
			if err := w.report(poll); err != nil {
				return err
			}
		}
	}
	return w.report(poll)
}

func (w *sideSearcher) report(poll func(states int) error) error {
	states := w.unpolled
	w.unpolled = 0
	w.expanded.Add(int64(states))
	return poll(states)
}

// expand replaces the top boards by their children, as Searcher.expand does.
func (w *sideSearcher) expand() {
	t, rest := w.tables, max(0, w.stack.len()-atOnce)
	parents := copy(w.parents.ahead[:], w.stack.ahead[rest:])
	copy(w.parents.behind[:], w.stack.behind[rest:])
	w.stack = w.stack.slice(0, rest)
	w.unpolled += parents
	active := w.groups[:(parents+groupStates-1)/groupStates]
	var mayErr, mayErrTwice [groups]childSet
	for i := range active {
		ahead, behind, first := &active[i].ahead, &active[i].behind, i*groupStates
		ahead.branch((*[groupStates]state)(w.parents.ahead[first:]), min(groupStates, parents-first))
		behind.parents = (*[groupStates]state)(w.parents.behind[first:])
		t.probe(ahead, w.ahead[0], 0)
		mayErr[i], mayErrTwice[i] = w.inspect(ahead, behind)
	}
	for i := range active {
		ahead, behind := &active[i].ahead, &active[i].behind
		t.sift(ahead, w.ahead[0], 0)
		behind.live = ahead.live & (ahead.down[0] | mayErr[i])
		t.probe(behind, w.behind, 0)
	}
	for i := range active {
		ahead, behind := &active[i].ahead, &active[i].behind
		behind.down[0] = t.falling(behind, w.behind, 0)
		mayErrBehind := ahead.down[0]&mayErr[i] | mayErrTwice[i]
		ahead.live = behind.live & (^behind.down[0] | mayErrBehind)
		t.probe(ahead, w.ahead[1], 1)
	}
	for i := range active {
		ahead, behind := &active[i].ahead, &active[i].behind
		t.sift(ahead, w.ahead[1], 1)
		behind.live = ahead.live
		w.stack.ahead = t.pushOnto(w.stack.ahead, ahead, w.rules, w.bound)
		// Under this bound, the path that a state keeps is its last moves.
		w.stack.behind = t.pushOnto(w.stack.behind, behind, w.rules, keptMoves)
	}
}

// inspect returns the children that have room for an error, and for two. It notes each parent that ends a path.
func (w *sideSearcher) inspect(aheads, behinds *group) (mayErr, mayErrTwice childSet) {
	atRoot := w.lowestBound()
	for i := aheads.size - 1; i >= 0; i-- {
		ahead, behind := &aheads.parents[i%groupStates], &behinds.parents[i%groupStates]
		depth := w.bound - int(ahead.left)
		errors := (2*depth + ahead.estimate(0) - behind.estimate(0) - atRoot) >> 1
		room := w.maxErrors(depth) - errors
		mayErr = mayErr<<choices | allIfPositive(room)
		mayErrTwice = mayErrTwice<<choices | allIfPositive(room-1)
		if ahead.left == 0 {
			w.first.lowerTo(w.prefixAtEnd(ahead, behind))
		}
	}
	return mayErr, mayErrTwice
}

// prefixAtEnd returns that of the path from the start, for a board at the other end.
func (p *pass) prefixAtEnd(ahead, behind *state) prefix {
	if p.direction == ida.Forward {
		return prefixOf(ahead.path)
	}
	return undoing(behind.path, p.bound)
}
