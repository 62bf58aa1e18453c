package io

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"

	"batch/internal/fault"
	"batch/internal/io/cases"
	"batch/internal/io/decode"
	"batch/internal/io/fastpath"
	"batch/internal/sys/crash"
	"batch/internal/sys/mem"
	"batch/internal/sys/parallel"
)

// Step adds to a result what is to be said about a batch, and reports whether the
// result is now so large that it should be delivered. Each worker has its own.
// The batch stays valid until then.
type Step[Result any] func(ctx context.Context, b *cases.Batch, result *Result) (full bool, err error)

// Job is what Run does with the boards.
type Job[Result any] struct {
	Workers int
	// MaxBatch is the most boards that a step takes at once: a multiple of
	// puzzle.Lanes, or 0 for any number.
	MaxBatch int
	// IsBrief says that a result takes only a few bytes for each board.
	IsBrief bool
	NewStep func() Step[Result]
	// Deliver gets results one at a time and in input order, and must empty them.
	Deliver func(*Result) error
}

// WorkerMemory is about the most that one worker's buffers take.
const WorkerMemory = 4 * mem.MiB

// headroom lies before a block's data, for the start of a row that the block before cut.
const headroom = 32 << 10

// A mapped block has its slack too.
const _ uint = decode.Margin - fastpath.Slack

// block is a piece of the input, and the batches that are made of it.
type block struct {
	decode.Block
	buffer []byte
	found  cases.Collector
}

// room returns a buffer with headroom before it and slack after it.
func (b *block) room(size int) []byte {
	const page = 4 << 10
	if need := headroom + size + fastpath.Slack; len(b.buffer) < need {
		b.buffer = mem.Aligned(need, page)
	}
	return b.buffer[headroom:][:size]
}

type item[Result any] struct {
	block
	result Result
}

type worker[Result any] struct {
	source   *Source
	reader   reader
	step     Step[Result]
	maxBatch int
	backlog  int // blocks in a row that were waiting
}

// Run takes every board of a source through a job, and returns the first error in
// input order. It does not wait for a read that is stalled.
func Run[Result any](ctx context.Context, s *Source, job Job[Result]) (err error) {
	defer s.in.Close()
	if s.isSmall {
		job.Workers = 1
	}
	// A stream has a writer or a decoder at work, which needs the processor more than a poll does.
	poll := s.in.Seekable() && 1 < job.Workers && job.Workers <= runtime.GOMAXPROCS(0)
	newReader := s.newReaders(func() *parallel.Turn { return parallel.NewTurn(job.Workers, poll) })
	if !job.IsBrief {
		s.in.LongBlockEnd = nil // a long block's result would be too large
	}
	newWorker := func() *worker[Result] {
		return &worker[Result]{source: s, reader: newReader(), step: job.NewStep(), maxBatch: job.MaxBatch}
	}
	if s.isSmall {
		s.Workers, err = 1, crash.Guard(func() error { return newWorker().runAlone(ctx, job.Deliver) })
	} else {
		s.Workers, err = parallel.Runner[item[Result]]{
			Workers: job.Workers, Spares: (job.Workers + 2) / 4, Poll: poll,
			NewWorker: func() parallel.Worker[item[Result]] { return newWorker() },
			Deliver:   func(it *item[Result]) error { return job.Deliver(&it.result) },
		}.Run(ctx)
	}
	s.skipped, s.mention = s.endReaders()
	err = cmp.Or(s.in.UnmapAndCheck(), err)
	if err == nil {
		s.in.LeaveAtEnd()
	}
	if _, isBadInput := errors.AsType[*fault.Input](err); isBadInput && s.recheck != nil {
		return cmp.Or(s.recheck.soFar(), err)
	}
	return err
}

// spareBlocks keeps the buffers of small sources, which would cost more than reading them.
var spareBlocks = sync.Pool{New: func() any { return new(block) }}

// runAlone is the fast path of a parallel.Runner for one worker that cannot be stalled. It starts no goroutine.
func (w *worker[Result]) runAlone(ctx context.Context, deliver func(*Result) error) (err error) {
	spare, _ := spareBlocks.Get().(*block)
	defer spareBlocks.Put(spare)
	it := &item[Result]{block: *spare}
	defer func() { *spare = it.block }()
	var undelivered error
	flush := func() error {
		if undelivered = cmp.Or(undelivered, context.Cause(ctx)); undelivered == nil {
			undelivered = deliver(&it.result)
		}
		return undelivered
	}
	for err == nil {
		w.Claim(ctx, it)
		failure := w.Process(ctx, it, flush)
		err = cmp.Or(flush(), failure)
	}
	if errors.Is(err, parallel.ErrDone) {
		return nil
	}
	return err
}

func (w *worker[Result]) Claim(_ context.Context, it *item[Result]) parallel.Ticket {
	// A pipe that fills up while a table is built is not yet too fast for one worker.
	const pipeBacklog = 32
	in := w.source.in
	in.Release(&it.Block) // it has been delivered, in order
	it.Block = in.Next(it.room)
	w.backlog++
	if it.Last || it.Seq == 0 || it.Drained {
		w.backlog = 0
	}
	return parallel.Ticket{Seq: it.Seq, Backlog: w.backlog >= pipeBacklog || w.backlog > 0 && !in.IsPipe()}
}

func (w *worker[Result]) Process(ctx context.Context, it *item[Result], deliver func() error) error {
	it.found.Reset()
	sample := w.source.options.Sample
	pastSample := sample > 0 && it.Offset+int64(len(it.Data)) > sample
	if pastSample {
		it.Data, it.Last = it.Data[:max(0, sample-it.Offset)], false
	}
	var stepErr error
	readErr := w.reader.read(ctx, &it.block, func() error {
		if stepErr = w.answer(ctx, it, deliver); stepErr == nil {
			stepErr = deliver()
		}
		it.found.Reset()
		return stepErr
	})
	if stepErr == nil && ctx.Err() == nil {
		stepErr = w.answer(ctx, it, deliver)
	}
	switch {
	case stepErr != nil:
		return stepErr
	case readErr == nil && pastSample:
		return parallel.ErrDone
	}
	return readErr
}

// answer steps through the batches found so far.
func (w *worker[Result]) answer(ctx context.Context, it *item[Result], deliver func() error) error {
	batches := it.found.Batches()
	for i := range batches {
		whole := &batches[i]
		size := max(1, whole.Len)
		if w.maxBatch > 0 {
			size = w.maxBatch
		}
		for first := 0; first < max(1, whole.Len); first += size {
			part := whole.Slice(first, min(size, whole.Len-first))
			full, err := w.step(ctx, &part, &it.result)
			if err == nil && full {
				err = deliver()
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
