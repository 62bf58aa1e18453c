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
	earliestTop := &tops.ahead[tops.len()-1]
	isAfterKnownPath := w.direction == ida.Forward && prefixOf(earliestTop.path) > w.first.get()
	if isAfterKnownPath {
		return nil
	}
	w.stack = w.stack.slice(0, 0).with(tops)
	for w.stack.len() > 0 && !w.isSettled() {
		w.expand()
		if w.unpolled >= w.tables.limits.pollEvery {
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

// expand replaces the top boards by their children, as Searcher.expand does. It asks the first view
// ahead, the view behind and the second view ahead in turn, each only about the children that are left.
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
		lowersAhead := ahead.down[0]
		withinBudget := lowersAhead | mayErr[i]
		behind.live = ahead.live & withinBudget
		t.probe(behind, w.behind, 0)
	}
	for i := range active {
		ahead, behind := &active[i].ahead, &active[i].behind
		behind.down[0] = t.falling(behind, w.behind, 0)
		lowersAhead, lowersBehind := ahead.down[0], behind.down[0]
		mayErrBehind := lowersAhead&mayErr[i] | mayErrTwice[i]
		withinBudget := ^lowersBehind | mayErrBehind
		ahead.live = behind.live & withinBudget
		t.probe(ahead, w.ahead[1], 1)
	}
	for i := range active {
		ahead, behind := &active[i].ahead, &active[i].behind
		t.sift(ahead, w.ahead[1], 1)
		behind.live = ahead.live
		w.stack.ahead = t.pushOnto(w.stack.ahead, ahead, w.rules, w.bound)
		// A state records a move at its bound less the moves left, if that is a place in its path.
		// So with this bound it keeps the last moves, which are the first from the other end.
		w.stack.behind = t.pushOnto(w.stack.behind, behind, w.rules, keptMoves)
	}
}

// inspect returns the children that have room for an error, and for two. It notes each parent that ends a path.
func (w *sideSearcher) inspect(aheads, behinds *group) (mayErr, mayErrTwice childSet) {
	atRoot := w.lowestBound()
	for i := aheads.size - 1; i >= 0; i-- {
		ahead, behind := &aheads.parents[i%groupStates], &behinds.parents[i%groupStates]
		depth := w.bound - int(ahead.left)
		raisedAhead := (depth + ahead.estimate(0) - atRoot) >> 1
		loweredBehind := (depth - behind.estimate(0)) >> 1
		room := w.maxErrors(depth) - raisedAhead - loweredBehind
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
