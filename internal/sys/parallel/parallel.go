// Package parallel does numbered pieces of work in parallel, and delivers their
// results one at a time and in order.
//
// Each worker claims a piece, fills an item with its result, and delivers the item
// when its turn comes. A worker that is early may instead park the item and go on
// with a spare one; whoever delivers the item before it delivers that one too. So
// memory is bounded by the workers and the spares, whatever the amount of work.
package parallel

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"batch/internal/sys/crash"
)

// ErrDone is how Process says that its item is the last.
var ErrDone = errors.New("all work is done")

// Worker is one goroutine's part of a run.
type Worker[Item any] interface {
	// Claim takes the next piece of work. It may wait for input.
	Claim(ctx context.Context, item *Item) Ticket
	// Process does the work claimed. It may call flush to deliver what the item
	// holds so far. On an error the item is still delivered, and then the run ends.
	Process(ctx context.Context, item *Item, flush func() error) error
}

// Ticket numbers a piece of work.
type Ticket struct {
	Seq int64 // from 0, without gaps
	// Backlog says that more work is waiting. Workers start one by one, each when
	// the one before sees a backlog, so that none competes with a slow producer.
	Backlog bool
}

// Runner describes a run.
type Runner[Item any] struct {
	Workers   int
	Spares    int  // items that may be parked
	Poll      bool // see NewTurn
	NewWorker func() Worker[Item]
	// Deliver takes the results out of an item, which is then used again.
	Deliver func(*Item) error
}

type run[Item any] struct {
	Runner[Item]
	stop      context.CancelCauseFunc
	writeTurn *Turn
	started   atomic.Int64

	// No worker is waited for, since a Claim may be stalled. Instead each
	// holds busy for reading whenever it is not in Claim.
	busy sync.RWMutex

	parking sync.Mutex
	parked  map[int64]*Item
	spares  []*Item
}

// Run returns the number of workers that took part, and the first error in order.
func (r Runner[Item]) Run(ctx context.Context) (workers int, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	state := &run[Item]{Runner: r, stop: stop, writeTurn: NewTurn(r.Workers+r.Spares, r.Poll), parked: map[int64]*Item{}}
	state.recruit(ctx)
	<-ctx.Done()

	state.busy.Lock()
	defer state.busy.Unlock()
	workers = min(int(state.started.Load()), r.Workers)
	if err := context.Cause(ctx); !errors.Is(err, ErrDone) {
		return workers, err
	}
	return workers, nil
}

// recruit starts one more worker, if the run allows it.
func (r *run[Item]) recruit(ctx context.Context) {
	if r.started.Add(1) > int64(r.Workers) {
		return
	}
	go func() { r.stop(crash.Guard(func() error { return r.work(ctx) })) }()
}

func (r *run[Item]) work(ctx context.Context) (err error) {
	worker, item := r.NewWorker(), new(Item)
	recruited := false
	for err == nil {
		ticket := worker.Claim(ctx, item)
		if ticket.Backlog && !recruited {
			recruited = true
			r.recruit(ctx)
		}
		item, err = r.complete(ctx, worker, item, ticket.Seq)
	}
	return err
}

// complete processes an item and sees to its delivery. It returns the item to use next.
func (r *run[Item]) complete(ctx context.Context, worker Worker[Item], item *Item, seq int64) (*Item, error) {
	r.busy.RLock()
	defer r.busy.RUnlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var undelivered error
	flush := func() error {
		if undelivered == nil {
			undelivered = r.deliverInTurn(ctx, item, seq)
		}
		return undelivered
	}
	failure := worker.Process(ctx, item, flush)
	if failure == nil {
		if spare := r.park(item, seq); spare != nil {
			return spare, nil
		}
	}
	if err := flush(); err != nil {
		return nil, err
	}
	if failure != nil {
		return nil, failure
	}
	return item, r.passTurn(seq)
}

func (r *run[Item]) deliverInTurn(ctx context.Context, item *Item, seq int64) error {
	if err := r.writeTurn.Wait(ctx, seq); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return r.Deliver(item)
}

// park leaves an early item to the worker before, and returns a spare; or it returns nil.
func (r *run[Item]) park(item *Item, seq int64) *Item {
	if r.writeTurn.heldBy(seq) {
		return nil
	}
	r.parking.Lock()
	defer r.parking.Unlock()
	if r.writeTurn.heldBy(seq) || len(r.parked) == r.Spares {
		return nil
	}
	r.parked[seq] = item
	if len(r.spares) == 0 {
		return new(Item)
	}
	last := len(r.spares) - 1
	spare := r.spares[last]
	r.spares = r.spares[:last]
	return spare
}

// passTurn ends an item's turn, and delivers any that are parked behind it.
func (r *run[Item]) passTurn(seq int64) error {
	for {
		r.parking.Lock()
		if delivered := r.parked[seq]; delivered != nil {
			delete(r.parked, seq)
			r.spares = append(r.spares, delivered)
		}
		seq++
		next := r.parked[seq]
		r.writeTurn.Pass()
		r.parking.Unlock()
		if next == nil {
			return nil
		}
		if err := r.Deliver(next); err != nil {
			return err
		}
	}
}
