// Package answer is the one place where a reader, a solver and a wording meet.
//
// A Session takes a run's inputs, and a Job lists its outputs. Run answers one input.
// Boards that can be looked up are answered by the worker that read them, a batch
// at a time. Those that must be searched are passed on, one by one and in order, to
// a second set of workers. Either way the caller gets Chunks in input order, with
// results and, if it gave a Writer, their text.
package answer

import (
	"context"
	"sync/atomic"

	"batch/internal/answer/resume"
	"batch/internal/io"
	"batch/internal/io/cases"
	"batch/internal/puzzle"
	"batch/internal/solve"
)

// Need is what must be known about each solvable board. The zero Need is only that it is.
type Need struct{ Moves, Path, First bool }

// Request says how the boards of one input are to be answered.
type Request struct {
	Goal puzzle.Goal
	// OwnGoals takes each board's goal from the input, where it has one.
	OwnGoals  bool
	Need      Need
	KeepGoing bool // past a time limit
	Workers   int
	// IsAhead, if set, reports whether earlier inputs are still being answered. Till they are done, at most one worker searches.
	IsAhead func() bool
	// AwaitTurn, which is set with IsAhead, returns once they are done.
	AwaitTurn func() error

	NewWriter func() Writer // nil for no text
	KeepParts bool          // deliver results too
	Journal   Journal       // or nil
	// Explain words the errors that are written among the answers.
	Explain func(error) string
}

// Writer words answers. Each worker has its own.
type Writer interface {
	Append(text []byte, p *Part) []byte
}

// Journal keeps the results of searched boards from one run to the next. It must be safe for concurrent use.
type Journal interface {
	Recall(*resume.Case) (solve.Result, bool)
	Record(*resume.Case, *solve.Result) error
}

// Part is a batch and its answers.
type Part struct {
	cases.Batch
	// Distances, if it is not empty, has the moves of each board or solve.Unreachable.
	// Otherwise there is one board, and its result.
	Distances []uint8
	Paths     puzzle.Paths // if they are needed
	outcome   solve.Outcome
	firsts    []puzzle.MoveSet
	single    solve.Result

	// Err says why a board is bad, or has no answer.
	Err     error
	explain func(error) string
	// Flagged is a count that the Writer may leave for whoever takes the chunk.
	Flagged int64
}

// Result returns the answer to board i.
func (p *Part) Result(i int) solve.Result {
	if len(p.Distances) == 0 {
		return p.single
	}
	distance := p.Distances[i]
	if distance == solve.Unreachable {
		return solve.Result{Outcome: solve.Unsolvable}
	}
	r := solve.Result{Outcome: p.outcome, Moves: int(distance), Lower: int(distance)}
	if len(p.Paths.Ends) > 0 {
		r.Path = p.Paths.At(i)
	}
	if len(p.firsts) > 0 {
		r.First = p.firsts[i]
	}
	return r
}

func (p *Part) reset(b *cases.Batch) {
	p.Paths.Reset()
	*p = Part{Batch: *b, Distances: p.Distances[:0], Paths: p.Paths, firsts: p.firsts[:0]}
}

// Chunk is the answers to some consecutive boards.
type Chunk struct {
	Text   []byte
	Parts  []Part  // if they are kept
	Errors []error // of the boards that are passed over
	Totals
	// Worded counts the boards whose answers are known well enough to be in Text.
	Worded int64

	deferred deferred // follow the rest, and include some to be searched
}

// Totals counts boards.
type Totals struct {
	Boards     int64 // bad ones too
	Unsolvable int64
	Unproved   int64 // answers that may not be the fewest
}

// Add adds other totals to these.
func (t *Totals) Add(other Totals) {
	t.Boards += other.Boards
	t.Unsolvable += other.Unsolvable
	t.Unproved += other.Unproved
}

func (c *Chunk) isEmpty() bool { return c.Boards == 0 && len(c.Text) == 0 && len(c.Parts) == 0 }

func (c *Chunk) reset() {
	*c = Chunk{Text: c.Text[:0], Parts: c.Parts[:0], Errors: c.Errors[:0], deferred: deferred{c.deferred.batches[:0], c.deferred.pieces[:0]}}
}

// task is one run over a source.
type task struct {
	Request
	engine   *solve.Engine
	source   *io.Source
	backlogs backlogs
	// onlyBacklogCounts says that the unread bytes are not to be taken for boards: there was a bad one, or reading has ended.
	onlyBacklogCounts atomic.Bool
}

// Run answers every board of a source. deliver gets chunks one at a time and in
// input order, and must not keep them. The error is the first in that order.
func Run(ctx context.Context, engine *solve.Engine, source *io.Source, r Request, deliver func(*Chunk) error) error {
	t := &task{Request: r, engine: engine, source: source}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	searches := &searchStage{task: t, deliver: deliver, stopReading: stop}
	job := io.Job[Chunk]{
		Workers: r.Workers,
		NewStep: func() io.Step[Chunk] { return t.newStep().answerOrDefer },
		Deliver: func(c *Chunk) error { return searches.pass(ctx, c) },
	}
	// Short batches keep the paths of each in the first-level cache, and bound the text of one.
	if r.Need.Path || r.OwnGoals && source.HasGoals() {
		job.MaxBatch = 32 * puzzle.Lanes
	}
	writer := t.newWriter()
	wording, isWording := writer.(*wordingWriter)
	if isWording && wording.maxBatch() > 0 {
		job.MaxBatch = wording.maxBatch()
	}
	job.IsBrief = job.MaxBatch == 0 && (isWording || writer == nil)
	return searches.finish(io.Run(ctx, source, job))
}

func (t *task) newWriter() Writer {
	if t.NewWriter == nil {
		return nil
	}
	return t.NewWriter()
}
