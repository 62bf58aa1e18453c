package solve

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"batch/internal/format"
	"batch/internal/manhattan"
	"batch/internal/pattern"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/table"
)

// Boards of more than patientCells cells get defaultTimeLimit unless one is given.
const (
	patientCells     = 16
	defaultTimeLimit = time.Minute
)

// solver answers boards for one goal. It is safe for concurrent use.
type solver struct {
	engine *Engine
	shape  puzzle.Shape
	goal   puzzle.Board
	parity int

	once    sync.Once
	view    *table.View // nil if the size has none, or it does not fit
	viewErr error
	fifteen *fifteen

	// expected estimates the boards of the whole input; the rest count what is done.
	expected     func() int64
	boards, work atomic.Int64
}

func (e *Engine) newSolver(shape puzzle.Shape, goal puzzle.Board, expected func() int64) *solver {
	s := &solver{engine: e, shape: shape, goal: goal, parity: shape.Parity(goal), expected: expected}
	if shape == pattern.Shape {
		s.fifteen = e.fifteenFor(goal)
	}
	return s
}

// table returns the complete table, or nil if boards must be searched.
func (s *solver) table(ctx context.Context) (*table.View, error) {
	s.once.Do(func() {
		if s.shape.Cells() <= rank.MaxCells {
			s.view, s.viewErr = s.engine.View(ctx, s.shape, s.goal)
			s.viewErr = s.engine.unlessMemory(s.viewErr)
		}
	})
	return s.view, s.viewErr
}

// looksUp reports whether there will be a complete table. It builds none, unless
// only trying shows whether a cached one is sound.
func (s *solver) looksUp(ctx context.Context) bool {
	if s.shape.Cells() > rank.MaxCells {
		return false
	}
	e, key := s.engine, table.KeyOf(s.shape, s.goal)
	e.mutex.Lock()
	sure := e.held[key] != nil || e.admit(key, key.BuildMemory()) == nil
	e.mutex.Unlock()
	if sure {
		return true
	}
	view, _ := s.table(ctx)
	return view != nil
}

// searchers is one worker's room for searching.
type searchers struct {
	tables    *pattern.Tables
	pattern   *pattern.Searcher
	solver    *solver
	manhattan *manhattan.Searcher
}

// timeLimitError ends the search of one board.
type timeLimitError time.Duration

func (e timeLimitError) Error() string {
	return fmt.Sprintf("no answer within the time limit of %v (see --time-limit)", time.Duration(e))
}

// solve fills in the outcome of a.Board, reusing a.Path's room.
func (s *solver) solve(ctx context.Context, a *format.Answer, b puzzle.Board, wantPath bool, room *searchers) error {
	a.Outcome, a.Moves, a.Path = format.Unsolvable, 0, a.Path[:0]
	if s.shape.Cells() > table.SmallCells {
		if s.boards.Add(1); s.shape.Parity(b) != s.parity {
			return nil
		}
	}
	view, err := s.table(ctx)
	switch {
	case err != nil:
		return err
	case view == nil:
		return s.search(ctx, a, b, wantPath, room)
	case wantPath:
		if setDistance(a, view.Distance(b)); a.Outcome == format.Solved {
			a.Path, err = view.AppendPath(a.Path, b)
			return err
		}
	default:
		setDistance(a, view.Distance(b))
	}
	return nil
}

func setDistance(a *format.Answer, distance uint8) {
	a.Outcome, a.Moves = format.Solved, int(distance)
	if distance == table.Unsolvable {
		a.Outcome = format.Unsolvable
	}
}

func (s *solver) search(ctx context.Context, a *format.Answer, b puzzle.Board, wantPath bool, room *searchers) error {
	if s.shape.Parity(b) != s.parity {
		return nil
	}
	var path []byte
	err := errUpgrade
	for errors.Is(err, errUpgrade) {
		t := &tier{final: true}
		if s.fifteen != nil {
			if t, err = s.fifteen.current(ctx); err != nil {
				return err
			}
		}
		// The clock starts once the tables are there.
		poll := s.poller(ctx, t)
		if t.tables == nil {
			if room.solver != s {
				room.solver, room.manhattan = s, manhattan.New(s.shape, s.goal)
			}
			path, err = room.manhattan.Solve(b, poll)
			a.Moves = len(path)
			continue
		}
		if room.tables != t.tables {
			room.tables, room.pattern = t.tables, t.tables.Searcher()
		}
		a.Moves, path, err = room.pattern.Solve(b, wantPath, poll)
	}
	if err == nil {
		a.Outcome, a.Path = format.Solved, append(a.Path, path...)
	}
	return err
}

// poller returns what a search calls now and then, to learn whether to stop.
func (s *solver) poller(ctx context.Context, t *tier) func(states int) error {
	limit, start := s.engine.TimeLimit, time.Now()
	if limit == 0 && s.shape.Cells() > patientCells {
		limit = defaultTimeLimit
	}
	return func(states int) error {
		if limit > 0 && time.Since(start) > limit {
			return timeLimitError(limit)
		}
		if t.tables == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		foreseen := 0.0
		if work, boards := s.work.Add(int64(states)), s.boards.Load(); boards >= sampleBoards {
			foreseen = float64(work) / float64(boards) * float64(max(0, s.expected()-boards))
		}
		return s.fifteen.charge(t, states, int64(min(foreseen, 1<<60)))
	}
}
