package answer

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"batch/internal/io/cases"
	"batch/internal/sys/parallel"
)

// How far the workers may run ahead of a slow board.
const (
	lookAhead = 4096 // jobs
	// maxWaiting bounds the bytes of their boards and rows, and again those of their answers.
	maxWaiting = 8 << 20
	// maxSpareText is the largest buffer that each of so many items may keep for its next job.
	maxSpareText = 1 << 10
)

// searchStage stands between the reader and the caller. It starts its own workers
// when the first board comes that must be searched, and from then on all that is
// delivered goes through its queue, which keeps the order.
type searchStage struct {
	*task
	deliver     func(*Chunk) error
	stopReading context.CancelCauseFunc

	queue chan job // nil until it starts
	ended chan error

	room        *semaphore.Weighted // for the bytes of batches that are not yet delivered
	waitingText atomic.Int64        // bytes of answers that are not

	claiming sync.Mutex
	claimed  int64
}

// job is one of three things: a batch to answer, a chunk that is answered already, or the end.
type job struct {
	batch     *cases.Batch
	backlog   *atomic.Int64 // its piece's
	answered  *Chunk
	delivered chan struct{} // closed once that chunk is
}

// size returns the job's share of the stage's room. The largest has all of it.
func (j *job) size() int64 {
	if j.batch == nil {
		return 0
	}
	return min(int64(len(j.batch.Text)+len(j.batch.Data)+len(j.batch.Goals.Data)), maxWaiting)
}

type item struct {
	job
	chunk Chunk
}

// pass takes a chunk from the reader.
func (s *searchStage) pass(ctx context.Context, c *Chunk) error {
	if !c.isEmpty() {
		if err := s.passAnswered(ctx, c); err != nil {
			return err
		}
	}
	for _, p := range c.deferred.pieces {
		own := c.deferred.batches[p.batch].Copy(p.first, p.boards)
		if err := s.enqueue(ctx, job{batch: &own, backlog: p.backlog}); err != nil {
			return err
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
		if err := s.giveWay(); err != nil {
			return err
		}
		s.start(ctx)
	}
	if s.room.Acquire(ctx, j.size()) != nil {
		return context.Cause(ctx)
	}
	select {
	case s.queue <- j:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *searchStage) isAhead() bool { return s.IsAhead != nil && s.IsAhead() }

// giveWay waits for the input's turn if the inputs that are ahead could otherwise take every search slot.
func (s *searchStage) giveWay() error {
	if s.isAhead() && s.engine.SearchWorkers() < s.engine.Workers {
		return s.AwaitTurn()
	}
	return nil
}

func (s *searchStage) start(ctx context.Context) {
	jobs := lookAhead
	if s.source.IsSmall() {
		jobs = int(min(lookAhead, s.source.Boards()+1))
	}
	s.queue, s.ended = make(chan job, jobs), make(chan error, 1)
	s.room = semaphore.NewWeighted(maxWaiting)
	runner := parallel.Runner[item]{
		Workers: s.engine.SearchWorkers(), Spares: jobs,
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
	case !it.chunk.isEmpty():
		err = s.deliver(&it.chunk)
	}
	s.room.Release(it.size())
	s.waitingText.Add(-int64(len(it.chunk.Text)))
	if cap(it.chunk.Text) > maxSpareText || len(it.chunk.Parts) > 0 {
		it.chunk = Chunk{}
	}
	it.chunk.reset()
	it.job = job{}
	return err
}

// finish waits for the boards that were queued before the reader ended, and returns the first error.
func (s *searchStage) finish(readErr error) error {
	if s.queue == nil {
		return readErr
	}
	s.onlyBacklogCounts.Store(true)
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
	isWork := it.batch != nil || it.answered != nil
	return parallel.Ticket{Seq: s.claimed - 1, Backlog: isWork && !s.isAhead()}
}

func (w *searchWorker) Process(ctx context.Context, it *item, deliverInTurn func() error) error {
	switch {
	case it.answered != nil:
		return nil
	case it.batch == nil:
		return parallel.ErrDone
	case it.backlog != nil:
		it.backlog.Add(-1)
	}
	fill := w.step.search
	if w.step.prepare(it.batch) {
		fill = w.step.lookUp
	}
	err := w.step.answer(ctx, it.batch, &it.chunk, fill)
	tooMuchWaits := w.stage.waitingText.Add(int64(len(it.chunk.Text))) > maxWaiting
	if err == nil && tooMuchWaits {
		return deliverInTurn()
	}
	return err
}
