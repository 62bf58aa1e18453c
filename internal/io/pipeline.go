package io

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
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
	group          errgroup.Group // never waited for, since a read may be stalled: see busy
	started        atomic.Int64
	cursor, writer *Turn
	// busy is held for reading by each worker, except while it waits for input.
	busy sync.RWMutex

	// A worker that is early for the writer's turn may park its desk and take a
	// spare, so that a fast processor is not held to the pace of a slow one.
	parking sync.Mutex
	parked  map[int64]*desk
	spares  []*desk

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
	poll := s.in.file != nil && job.Workers <= runtime.GOMAXPROCS(0)
	p := &pipeline{source: s, job: job, parked: map[int64]*desk{}, stop: stop}
	for range (job.Workers + 2) / 4 {
		p.spares = append(p.spares, new(desk))
	}
	p.cursor, p.writer = NewTurn(job.Workers, poll), NewTurn(job.Workers+len(p.spares), poll)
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
	w := &worker{pipeline: p, desk: new(desk)}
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
	*desk
	step      Step
	recruited bool
}

// desk holds a block, and all that is made of it, until that is delivered.
type desk struct {
	buffer []byte
	found  collector
	parts  []Batch
	text   []byte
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
	s.scan(b, foreseen, &w.found, func() bool { return w.answer(ctx, b.seq) && w.deliver(ctx, b.seq, nil) })
	w.source.scanned.Store(s.cases)
	w.source.offset.Store(s.offset)
	done, err := s.done, s.err
	if ctx.Err() != nil {
		return false
	}
	if !done {
		w.cursor.Pass()
	}
	switch {
	case !w.answer(ctx, b.seq):
		return false
	case !done && w.park(b.seq):
		return true
	case !w.deliver(ctx, b.seq, nil):
		return false
	case done:
		w.stop(cmp.Or(err, errFinished))
		return false
	}
	return w.passWriter(b.seq)
}

// park leaves the desk to the worker before, if it is not its turn yet and there is a spare.
func (w *worker) park(seq int64) bool {
	if w.writer.now.Load() == seq {
		return false
	}
	w.parking.Lock()
	defer w.parking.Unlock()
	if w.writer.now.Load() == seq || len(w.spares) == 0 {
		return false
	}
	w.parked[seq] = w.desk
	w.desk, w.spares = w.spares[len(w.spares)-1], w.spares[:len(w.spares)-1]
	return true
}

// passWriter ends a block's turn, and takes those of any parked behind it.
func (p *pipeline) passWriter(seq int64) bool {
	for {
		seq++
		p.parking.Lock()
		d := p.parked[seq]
		delete(p.parked, seq)
		p.writer.Pass()
		p.parking.Unlock()
		if d == nil {
			return true
		}
		if !p.handOver(d, nil) {
			return false
		}
		p.parking.Lock()
		p.spares = append(p.spares, d)
		p.parking.Unlock()
	}
}

// answer steps through the batches found so far. It delivers only if the text
// grows long or a step fails.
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
	return true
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

func (w *worker) deliver(ctx context.Context, seq int64, stepErr error) bool {
	return w.writer.Wait(seq, ctx.Done()) && w.handOver(w.desk, stepErr)
}

// handOver delivers what has been answered, and then stops the run if the step failed.
func (p *pipeline) handOver(d *desk, stepErr error) bool {
	err := p.job.deliver(d.parts, d.text, stepErr)
	d.parts, d.text = d.parts[:0], d.text[:0]
	if err != nil {
		p.stop(err)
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
