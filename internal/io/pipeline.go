package io

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"batch/internal/mem"
)

// Step appends what is to be said about a batch, or nothing if it fails. Each
// worker has its own.
type Step func(ctx context.Context, b *Batch, text []byte) ([]byte, error)

// Job is what Run does with the boards.
type Job struct {
	Workers int
	// NewStep may be nil, if there is nothing to say.
	NewStep func() Step
	// MaxBatch is the most boards that a step takes at once: a multiple of
	// puzzle.Lanes, or 0 for any number. 1 is for steps so slow that single
	// boards are worth spreading across workers.
	MaxBatch int
	// Deliver gets batches and their text, one call at a time and in input
	// order. It must keep neither.
	Deliver func(batches []Batch, text []byte) error
}

// maxText is how much text a worker holds before it delivers.
const maxText = 256 << 10

// errFinished ends a pipeline that has delivered everything.
var errFinished = errors.New("finished")

type pipeline struct {
	source         *Source
	job            Job
	group          errgroup.Group
	started        atomic.Int64
	cursor, writer *Turn
	// busy is held for reading by each worker, except while it waits for input.
	busy sync.RWMutex
	stop context.CancelCauseFunc
}

// Run takes every board through the job, and returns the first error in input
// order. It does not wait for a read that is stalled.
func (s *Source) Run(ctx context.Context, job Job) error {
	if job.MaxBatch == 1 {
		return s.runEach(ctx, job)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer s.in.close()
	// A stream has a writer or a decoder at work, which needs the processor more than a poll does.
	poll := s.in.file != nil
	p := &pipeline{source: s, job: job, cursor: NewTurn(job.Workers, poll), writer: NewTurn(job.Workers, poll), stop: stop}
	p.spawn(ctx)
	<-ctx.Done()
	p.busy.Lock()
	defer p.busy.Unlock()
	if err := context.Cause(ctx); !errors.Is(err, errFinished) {
		return err
	}
	if in := s.in; in.file != nil {
		// Leave a shared descriptor where a plain reader would have.
		_, _ = in.file.Seek(0, io.SeekEnd)
	}
	return nil
}

// spawn starts one more worker, if the job allows it. Each starts the next once
// input is waiting, so that none competes with a slow writer for a processor.
func (p *pipeline) spawn(ctx context.Context) {
	if p.started.Add(1) > int64(p.job.Workers) {
		return
	}
	w := &worker{pipeline: p}
	p.group.Go(func() error {
		for backlog, running := 0, true; running; {
			b := p.source.in.next(w.readBuffer)
			if backlog++; b.last || b.seq == 0 || b.drained {
				backlog = 0
			}
			if backlog == p.source.in.backlogToRecruit() && !w.recruited {
				w.recruited = true
				p.spawn(ctx)
			}
			p.busy.RLock()
			running = ctx.Err() == nil && w.process(ctx, &b)
			p.busy.RUnlock()
		}
		return nil
	})
}

type worker struct {
	*pipeline
	recruited bool
	step      Step
	buffer    []byte
	found     collector
	parts     []Batch
	text      []byte
}

func (w *worker) readBuffer() []byte {
	if w.buffer == nil {
		w.buffer = mem.Aligned(w.source.in.blockSize, 4096)
	}
	return w.buffer
}

// process takes a block through every stage, and reports whether to go on.
func (w *worker) process(ctx context.Context, b *block) bool {
	s := w.source.splicer
	foreseen := s.foresee(b, &w.found)
	if !w.cursor.Wait(b.seq, ctx.Done()) {
		return false
	}
	s.scan(b, foreseen, &w.found, func() bool { return w.answer(ctx, b.seq) })
	w.source.scanned.Store(s.cases)
	w.source.offset.Store(s.offset)
	done, err := s.done, s.err
	if ctx.Err() != nil {
		return false
	}
	if !done {
		w.cursor.Pass()
	}
	if !w.answer(ctx, b.seq) {
		return false
	}
	if done {
		if err == nil {
			err = errFinished
		}
		w.stop(err)
		return false
	}
	w.writer.Pass()
	return true
}

// answer steps through the batches found so far and delivers them in turn.
func (w *worker) answer(ctx context.Context, seq int64) bool {
	w.found.seal()
	defer w.found.reset()
	for i := range w.found.batches {
		batch := &w.found.batches[i]
		size := max(1, batch.Len)
		if w.job.MaxBatch > 0 {
			size = w.job.MaxBatch
		}
		for first := 0; first < max(1, batch.Len); first += size {
			w.parts = append(w.parts, batch.part(first, min(size, batch.Len-first)))
			err := w.runStep(ctx, &w.parts[len(w.parts)-1])
			if (err != nil || len(w.text) >= maxText) && !w.deliver(ctx, seq, err) {
				return false
			}
		}
	}
	return w.deliver(ctx, seq, nil)
}

func (w *worker) runStep(ctx context.Context, b *Batch) (err error) {
	if w.job.NewStep == nil {
		return nil
	}
	if w.step == nil {
		w.step = w.job.NewStep()
	}
	w.text, err = w.step(ctx, b, w.text)
	return err
}

// deliver hands over what has been answered, and then stops the run if the step failed.
func (w *worker) deliver(ctx context.Context, seq int64, stepErr error) bool {
	if !w.writer.Wait(seq, ctx.Done()) {
		return false
	}
	err := w.job.deliver(w.parts, w.text, stepErr)
	w.parts, w.text = w.parts[:0], w.text[:0]
	if err != nil {
		w.stop(err)
	}
	return err == nil
}

// deliver leaves out a last batch whose step failed, and returns the first error.
func (job *Job) deliver(batches []Batch, text []byte, stepErr error) error {
	if stepErr != nil {
		batches = batches[:len(batches)-1]
	}
	if len(batches) > 0 && job.Deliver != nil {
		if err := job.Deliver(batches, text); err != nil {
			return err
		}
	}
	return stepErr
}
