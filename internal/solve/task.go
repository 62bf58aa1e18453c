package solve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
	"batch/internal/quote"
	"batch/internal/table"
)

// The speller takes a table's distances as they are.
const _ = uint(format.Unsolved-table.Unsolvable) + uint(table.Unsolvable-format.Unsolved)

// Request says how the boards of one input are to be answered.
type Request struct {
	// Goal is nil if each board comes with its own. With Paired and a Goal,
	// those goals are passed over.
	Goal      puzzle.Board
	Paired    bool
	Wording   format.Wording
	KeepGoing bool   // answer "unknown" at a time limit
	File      string // as answers name it
	Follows   bool   // the output already holds an answer
}

// Task answers one input.
type Task struct {
	Request
	source  *io.Source
	solvers []*solver // one, or one for each cell of a goal's blank
	speller *format.Speller
	looksUp bool

	solved, unsolvable atomic.Int64
}

// NewTask prepares to answer a source.
func (e *Engine) NewTask(ctx context.Context, source *io.Source, r Request) *Task {
	t := &Task{Request: r, source: source, speller: r.Wording.Speller(e.Kernel, 99)}
	expected := func() int64 { boards, _ := source.Expected(); return boards }
	if r.Goal != nil {
		t.solvers = []*solver{e.newSolver(source.Shape, r.Goal, expected)}
		t.looksUp = t.solvers[0].looksUp(ctx)
		return t
	}
	for blank := range source.Shape.Cells() {
		t.solvers = append(t.solvers, e.newSolver(source.Shape, source.Shape.Ordered(blank), expected))
	}
	t.looksUp = source.Shape.Cells() <= table.SmallCells && t.solvers[0].looksUp(ctx)
	return t
}

// Solved returns the number of boards that have been given a number of moves.
func (t *Task) Solved() int64 { return t.solved.Load() }

// Unsolvable returns the number of boards found unsolvable.
func (t *Task) Unsolvable() int64 { return t.unsolvable.Load() }

// Searches reports whether boards are searched one by one, rather than looked up.
func (t *Task) Searches() bool { return !t.looksUp }

// Job returns the pipeline's job, which passes the answers to deliver.
func (t *Task) Job(workers int, deliver func([]io.Batch, []byte) error) io.Job {
	job := io.Job{Workers: workers, Deliver: deliver, NewStep: func() io.Step { return (&step{Task: t}).answer }}
	switch {
	case !t.looksUp:
		job.MaxBatch = 1
	case t.Wording.Print == format.Steps:
		job.MaxBatch = puzzle.Lanes // kilobytes a board
	case t.speller == nil:
		job.MaxBatch = 16 * puzzle.Lanes
	}
	return job
}

// step is one worker's state.
type step struct {
	*Task
	view      *table.View
	indexes   *table.Scratch
	distances []uint8
	cells     [2 * puzzle.MaxCells]uint8
	renamed   [puzzle.MaxCells]uint8
	current   format.Answer
	room      searchers
}

func (s *step) answer(ctx context.Context, b *io.Batch, text []byte) ([]byte, error) {
	a := &s.current
	*a = format.Answer{File: s.File, Shape: s.source.Shape, Path: a.Path[:0]}
	number := func(i int) {
		a.Index = b.First + int64(i)
		a.Follows = s.Follows || a.Index > 1
	}
	if b.Fault != nil {
		number(0)
		if a.Outcome = format.Invalid; s.Wording.Print == format.JSONL {
			a.Error = b.Fault.Error()
		}
		return s.Wording.Append(text, a), nil
	}

	inBulk := s.looksUp && !s.Paired && !s.Wording.Print.NeedsPath()
	if inBulk {
		if err := s.lookUp(ctx, b); err != nil {
			return text, err
		}
		if s.speller != nil {
			s.count(b.Len, bytes.Count(s.distances, []byte{table.Unsolvable}))
			return s.speller.Append(text, s.distances), nil
		}
	}
	start, unsolvable := len(text), 0
	a.Board = s.cells[:a.Shape.Cells()]
	for i := range b.Len {
		number(i)
		b.Get(s.cells[:], i)
		if inBulk {
			setDistance(a, s.distances[i])
		} else if err := s.solve(ctx, a); err != nil {
			return s.giveUp(b, i, text, start, err)
		}
		if a.Outcome == format.Unsolvable {
			unsolvable++
		}
		text = s.Wording.Append(text, a)
	}
	s.count(b.Len, unsolvable)
	return text, nil
}

func (s *step) count(boards, unsolvable int) {
	s.solved.Add(int64(boards - unsolvable))
	s.unsolvable.Add(int64(unsolvable))
}

// lookUp finds the distances of a whole batch.
func (s *step) lookUp(ctx context.Context, b *io.Batch) (err error) {
	s.distances = slices.Grow(s.distances[:0], b.Len)[:b.Len]
	solver := s.solvers[0]
	// A large table waits for the first board that is solvable.
	for i := 0; s.view == nil; i++ {
		if i == b.Len {
			return nil
		}
		b.Get(s.cells[:], i)
		if s.distances[i] = table.Unsolvable; solver.shape.Parity(s.cells[:b.Cells]) == solver.parity {
			if s.view, err = solver.table(ctx); err != nil {
				return err
			}
			s.indexes = new(table.Scratch)
		}
	}
	s.view.Distances(s.distances, &b.Boards, s.indexes)
	return nil
}

func (s *step) solve(ctx context.Context, a *format.Answer) error {
	solver, board := s.solvers[0], a.Board
	if s.Goal == nil {
		goal := puzzle.Board(s.cells[len(board):][:len(board)])
		solver, board = s.solvers[goal.Blank()], append(s.renamed[:0], board...)
		puzzle.Rename(board, goal)
	}
	return solver.solve(ctx, a, board, s.Wording.Print.NeedsPath(), &s.room)
}

// giveUp handles a board that has no answer. Only a batch of one can reach a time limit.
func (s *step) giveUp(b *io.Batch, i int, text []byte, start int, err error) ([]byte, error) {
	var limit timeLimitError
	if !errors.As(err, &limit) {
		return text[:start], err
	}
	a := &s.current
	err = fmt.Errorf("%s:%d: board %d: %w", quote.Name(s.source.Name), b.Line(i), a.Index, err)
	if !s.KeepGoing {
		return text[:start], err
	}
	b.GaveUp, a.Outcome, a.Error = err, format.Unknown, err.Error()
	return s.Wording.Append(text, a), nil
}
