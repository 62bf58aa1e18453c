package answer

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"batch/internal/answer/resume"
	"batch/internal/fault"
	"batch/internal/io/cases"
	"batch/internal/puzzle"
	"batch/internal/solve"
	"batch/internal/sys/quote"
)

// maxText is how much text a worker holds before it delivers. It is more than
// most blocks give, since delivering early means waiting for the turn.
const maxText = 2 << 20

// step is one worker's state.
type step struct {
	*task
	writer  Writer
	solvers [puzzle.MaxSide + 1][puzzle.MaxSide + 1]*solvers // by rows and columns
	spare   Part                                             // if parts are not kept

	used    []*solver // by the mixed batch in hand
	members []member
	cells   cases.Cells
}

// solvers holds a size's solver for the given goal, and one for each cell of a
// goal's blank: renaming the tiles makes any such goal the ordered one.
type solvers struct {
	given   *solver
	byBlank []*solver
}

type solver struct {
	solve.Worker
	bulk  solve.Bulk // or nil
	shape puzzle.Shape
	// backlog returns the count of the task's boards that wait for the same tables.
	backlog func() *atomic.Int64

	// These hold its share of a mixed batch.
	boards    puzzle.Boards
	distances []uint8
	paths     puzzle.Paths
}

// member is where one board of a mixed batch has gone.
type member struct {
	solver *solver
	index  int
}

func (t *task) newStep() *step { return &step{task: t, writer: t.newWriter()} }

// noBlank stands for the given goal, in place of the cell of a goal's blank.
const noBlank = -1

func (s *step) solverFor(shape puzzle.Shape, goalBlank int) *solver {
	all := &s.solvers[shape.Rows][shape.Cols]
	if *all == nil {
		*all = new(solvers)
	}
	known := &(*all).given
	if goalBlank != noBlank {
		if (*all).byBlank == nil {
			(*all).byBlank = make([]*solver, shape.Cells())
		}
		known = &(*all).byBlank[goalBlank]
	}
	if *known == nil {
		*known = s.newSolver(shape, goalBlank)
	}
	return *known
}

func (s *step) newSolver(shape puzzle.Shape, goalBlank int) *solver {
	goal := s.Goal.At(shape)
	if goalBlank != noBlank {
		goal = shape.Ordered(goalBlank)
	}
	p := solve.Problem{Shape: shape, Goal: goal, OnlySolvable: s.Need == Need{}}
	backlog := sync.OnceValue(func() *atomic.Int64 { return s.backlogs.of(p) })
	return &solver{Worker: s.engine.Method(p).NewWorker(), backlog: backlog, shape: shape, boards: puzzle.Boards{Cells: shape.Cells()}}
}

// isQuick reports whether a solver's boards can be looked up, by the time of some batch.
func (s *step) isQuick(own *solver, b *cases.Batch) bool {
	if own.bulk == nil {
		own.bulk = solve.AsBulk(own.Worker, s.coming(own, b.First-1))
	}
	return own.bulk != nil
}

func (s *step) hasOwnGoals(b *cases.Batch) bool { return s.OwnGoals && b.HasGoals() }

// problem returns board i as its solver must see it.
func (s *step) problem(b *cases.Batch, i int) (*solver, puzzle.Board) {
	shape := b.ShapeOf(i)
	board := puzzle.Board(s.cells[:shape.Cells()])
	if !s.hasOwnGoals(b) {
		b.Get(s.cells[:], i)
		return s.solverFor(shape, noBlank), board
	}
	return s.solverFor(shape, puzzle.Rename(board, b.Lane(i), b.Goals.Lane(i))), board
}

// answerOrDefer answers a batch, unless it or one before it in the chunk must be searched.
func (s *step) answerOrDefer(ctx context.Context, b *cases.Batch, c *Chunk) (full bool, err error) {
	if len(c.deferred.batches) > 0 || !s.prepare(b) {
		s.postpone(b, &c.deferred)
		return false, nil
	}
	err = s.answer(ctx, b, c, s.lookUp)
	return len(c.Text) >= maxText, err
}

// prepare finds the solvers of a batch, and reports whether all of them are quick.
func (s *step) prepare(b *cases.Batch) bool {
	for _, used := range s.used {
		used.boards.Len = 0
	}
	s.used, s.members = s.used[:0], s.members[:0]
	if b.Len == 0 {
		return true
	}
	if b.Shapes == nil && !s.hasOwnGoals(b) {
		return s.isQuick(s.solverFor(b.Shape, noBlank), b)
	}
	if b.Shapes == nil && b.Cells <= puzzle.MaxPackedCells {
		return s.preparePairs(b)
	}
	for i := range b.Len {
		own, board := s.problem(b, i)
		if !s.isQuick(own, b) {
			return false
		}
		s.enlist(own)
		own.boards.Add(board)
	}
	return true
}

// preparePairs is the fast path of prepare for small boards of one size with their own goals.
func (s *step) preparePairs(b *cases.Batch) bool {
	var byBlank [puzzle.MaxPackedCells]*solver
	for i := range b.Len {
		names, blank := puzzle.NamesFor(b.Goals.Lane(i), b.Cells)
		if byBlank[blank] == nil {
			byBlank[blank] = s.solverFor(b.Shape, blank)
			if !s.isQuick(byBlank[blank], b) {
				return false
			}
		}
		own := byBlank[blank]
		s.enlist(own)
		names.Apply(own.boards.AddLane(), b.Lane(i), b.Cells)
	}
	return true
}

// enlist notes that the batch's next board is about to be added to a solver's.
func (s *step) enlist(own *solver) {
	if own.boards.Len == 0 {
		s.used = append(s.used, own)
	}
	s.members = append(s.members, member{own, own.boards.Len})
}

// answer adds a batch to a chunk, with the results that fill gives its boards.
func (s *step) answer(ctx context.Context, b *cases.Batch, c *Chunk, fill func(context.Context, *Part) error) error {
	p := &s.spare
	if s.KeepParts {
		// The part past the last still has the buffers of an earlier chunk.
		c.Parts = slices.Grow(c.Parts, 1)
		p = &c.Parts[:len(c.Parts)+1][len(c.Parts)]
	}
	p.reset(b)
	p.explain = s.Explain
	if b.Fault != nil {
		p.Err = b.Fault
	} else if b.Len > 0 {
		if err := fill(ctx, p); err != nil {
			return err
		}
	}

	c.Boards += int64(b.Count())
	c.Unsolvable += int64(bytes.Count(p.Distances, []byte{solve.Unreachable}))
	if b.Len > 0 && len(p.Distances) == 0 {
		c.countSingle(&p.single)
	}
	if p.Err != nil {
		c.Errors = append(c.Errors, p.Err)
	}
	if s.KeepParts {
		c.Parts = c.Parts[:len(c.Parts)+1]
	}
	if s.writer != nil {
		before := len(c.Text)
		if c.Text = s.writer.Append(c.Text, p); len(c.Text) > before {
			c.Worded += int64(b.Count())
		}
	}
	return nil
}

func (t *Totals) countSingle(r *solve.Result) {
	if r.Outcome == solve.Unsolvable {
		t.Unsolvable++
	} else if r.Outcome == solve.Solved && !r.Optimal() {
		t.Unproved++
	}
}

func (s *step) pathsIfNeeded(paths *puzzle.Paths) *puzzle.Paths {
	if s.Need.Path {
		return paths
	}
	return nil
}

// lookUp answers a batch that prepare has accepted.
func (s *step) lookUp(ctx context.Context, p *Part) (err error) {
	p.Distances = slices.Grow(p.Distances, p.Len)[:p.Len]
	if len(s.members) > 0 {
		err = s.lookUpMixed(ctx, p)
	} else {
		bulk := s.solverFor(p.Shape, noBlank).bulk
		p.outcome = bulk.Outcome()
		err = bulk.Distances(ctx, p.Distances, s.pathsIfNeeded(&p.Paths), &p.Boards)
	}
	for i := 0; s.Need.First && i < p.Len && err == nil; i++ {
		own, board := s.problem(&p.Batch, i)
		r := solve.Result{Outcome: solve.Unsolvable}
		if p.Distances[i] != solve.Unreachable {
			r = solve.Result{Moves: int(p.Distances[i]), Path: p.Paths.At(i)}
		}
		err = solve.FindFirstMoves(ctx, own.Worker, own.shape, board, &r, solve.Want{})
		p.firsts = append(p.firsts, r.First)
	}
	return err
}

func (s *step) lookUpMixed(ctx context.Context, p *Part) error {
	for _, own := range s.used {
		own.paths.Reset()
		own.distances = slices.Grow(own.distances[:0], own.boards.Len)[:own.boards.Len]
		if err := own.bulk.Distances(ctx, own.distances, s.pathsIfNeeded(&own.paths), &own.boards); err != nil {
			return err
		}
		p.outcome = max(p.outcome, own.bulk.Outcome())
	}
	for i, m := range s.members {
		p.Distances[i] = m.solver.distances[m.index]
	}
	if s.Need.Path {
		for _, m := range s.members {
			p.Paths.Add(m.solver.paths.At(m.index))
		}
	}
	return nil
}

// search answers a batch of one board.
func (s *step) search(ctx context.Context, p *Part) (err error) {
	recalled := false
	if s.Journal != nil {
		p.single, recalled = s.Journal.Recall(s.caseOf(&p.Batch))
	}
	// A board that ran out of time is tried again, unless the same limit is to be passed over again.
	r := &p.single
	wouldRepeat := s.KeepGoing && r.Limit == s.engine.TimeLimitAt(p.ShapeOf(0))
	if !recalled || r.Outcome == solve.TimedOut && !wouldRepeat {
		if *r, err = s.solveSingle(ctx, &p.Batch); err != nil {
			return err
		}
	}
	if r.Outcome != solve.TimedOut {
		return nil
	}
	text := fmt.Sprintf("%s:%d: board %d: no answer within the time limit of %v; it needs at least %s",
		quote.Name(s.source.Name), p.Line(0), p.First, r.Limit, quote.Count(int64(r.Lower), "move"))
	p.Err = fault.Message{Text: text, Lacks: fault.MoreTime}
	if s.KeepGoing {
		return nil
	}
	return p.Err
}

func (s *step) solveSingle(ctx context.Context, b *cases.Batch) (solve.Result, error) {
	own, board := s.problem(b, 0)
	release, err := s.engine.Admit(ctx)
	if err != nil {
		return solve.Result{}, err
	}
	defer release()
	want := solve.Want{Path: s.Need.Path, Input: s.source.Name, Number: b.First, Coming: func() int64 { return s.coming(own, b.First) }}
	r, err := own.Solve(ctx, board, want)
	r.Path = slices.Clone(r.Path)
	if err == nil && s.Need.First {
		err = solve.FindFirstMoves(ctx, own.Worker, own.shape, board, &r, want)
	}
	if err == nil && s.Journal != nil && r.Outcome != solve.Unsolvable {
		err = s.Journal.Record(s.caseOf(b), &r)
	}
	return r, err
}

// caseOf returns a batch's one board as the journal knows it.
func (s *step) caseOf(b *cases.Batch) *resume.Case {
	shape := b.ShapeOf(0)
	goal := s.Goal.At(shape)
	if s.hasOwnGoals(b) {
		goal = b.Goal(new(cases.Cells), 0)
	}
	return &resume.Case{Number: b.First, Shape: shape, Board: b.Board(new(cases.Cells), 0), Goal: goal}
}
