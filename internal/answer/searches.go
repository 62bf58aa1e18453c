package answer

import (
	"cmp"
	"context"
	"sync"

	"batch/internal/io/cases"
	"batch/internal/sys/parallel"
)

// lookAhead is how many boards the workers may run ahead of a slow one.
const lookAhead = 4096

// searchStage stands between the reader and the caller. It starts its own workers
// when the first board comes that must be searched, and from then on all that is
// delivered goes through its queue, which keeps the order.
type searchStage struct {
	*task
	deliver     func(*Chunk) error
	stopReading context.CancelCauseFunc

	queue chan job // nil until it starts
	ended chan error

	claiming sync.Mutex
	claimed  int64
}

// job is one of three things: a batch to answer, a chunk that is answered already, or the end.
type job struct {
	batch     *cases.Batch
	answered  *Chunk
	delivered chan struct{} // closed once that chunk is
}

type item struct {
	job
	chunk Chunk
}

// pass takes a chunk from the reader.
func (s *searchStage) pass(ctx context.Context, c *Chunk) error {
	if c.Boards > 0 || len(c.Text) > 0 || len(c.Parts) > 0 {
		if err := s.passAnswered(ctx, c); err != nil {
			return err
		}
	}
	for i := range c.deferred {
		b := &c.deferred[i]
		for first := range max(1, b.Len) {
			one := b.Copy(first, min(1, b.Len))
			if err := s.enqueue(ctx, job{batch: &one}); err != nil {
				return err
			}
		}
	}
	c.reset()
	return nil
}

func (s *searchStage) passAnswered(ctx context.Context, c *Chunk) error {
	if s.queue == nil {
		return s.deliver(c)
	}
	delivered := make(chan struct{})
	if err := s.enqueue(ctx, job{answered: c, delivered: delivered}); err != nil {
		return err
	}
	select {
	case <-delivered:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *searchStage) enqueue(ctx context.Context, j job) error {
	if s.queue == nil {
		s.start(ctx)
	}
	select {
	case s.queue <- j:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *searchStage) start(ctx context.Context) {
	s.queue, s.ended = make(chan job, lookAhead), make(chan error, 1)
	runner := parallel.Runner[item]{
		Workers: s.engine.SearchWorkers(), Spares: lookAhead,
		NewWorker: func() parallel.Worker[item] { return &searchWorker{s, s.newStep()} },
		Deliver:   s.deliverItem,
	}
	go func() {
		_, err := runner.Run(ctx)
		if err != nil {
			s.stopReading(err)
		}
		s.ended <- err
	}()
}

func (s *searchStage) deliverItem(it *item) (err error) {
	switch {
	case it.answered != nil:
		if err = s.deliver(it.answered); err == nil {
			close(it.delivered)
		}
	case it.chunk.Boards > 0 || len(it.chunk.Text) > 0 || len(it.chunk.Parts) > 0:
		err = s.deliver(&it.chunk)
	}
	it.chunk.reset()
	return err
}

// finish waits for the boards that were queued before the reader ended, and returns the first error.
func (s *searchStage) finish(readErr error) error {
	if s.queue == nil {
		return readErr
	}
	close(s.queue)
	return cmp.Or(<-s.ended, readErr)
}

type searchWorker struct {
	stage *searchStage
	step  *step
}

func (w *searchWorker) Claim(ctx context.Context, it *item) parallel.Ticket {
	s := w.stage
	s.claiming.Lock()
	defer s.claiming.Unlock()
	select {
	case it.job = <-s.queue:
	case <-ctx.Done():
		it.job = job{}
	}
	s.claimed++
	return parallel.Ticket{Seq: s.claimed - 1, Backlog: it.batch != nil || it.answered != nil}
}

func (w *searchWorker) Process(ctx context.Context, it *item, _ func() error) error {
	switch {
	case it.answered != nil:
		return nil
	case it.batch == nil:
		return parallel.ErrDone
	case w.step.prepare(it.batch):
		return w.step.answer(ctx, it.batch, &it.chunk, w.step.lookUp)
	}
	return w.step.answer(ctx, it.batch, &it.chunk, w.step.search)
}
