package parallel

import (
	"context"
	"sync/atomic"
)

// spinLimit is about 50 µs of polling: what a worker's block takes, and less
// than it costs to put a thread to sleep and wake it.
const spinLimit = 100_000

// Turn lets workers through in the order of their sequence numbers.
type Turn struct {
	now   atomic.Int64
	_     [56]byte // keeps other fields off the line that waiters poll
	wake  []chan struct{}
	spins int
}

// NewTurn returns a turn that number 0 holds. At most span numbers may be out at
// once. With poll, which suits a processor for each, waiters spin before they sleep.
func NewTurn(span int, poll bool) *Turn {
	t := &Turn{wake: make([]chan struct{}, span)}
	for i := range t.wake {
		t.wake[i] = make(chan struct{}, 1)
	}
	if poll {
		t.spins = spinLimit
	}
	return t
}

// Wait returns once it is seq's turn, or with an error if ctx ends first.
func (t *Turn) Wait(ctx context.Context, seq int64) error {
	for range t.spins {
		if t.heldBy(seq) {
			return nil
		}
	}
	for !t.heldBy(seq) {
		select {
		case <-t.bell(seq):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Pass hands the turn to the next number.
func (t *Turn) Pass() {
	next := t.now.Add(1)
	select {
	case t.bell(next) <- struct{}{}:
	default:
	}
}

func (t *Turn) heldBy(seq int64) bool { return t.now.Load() == seq }

func (t *Turn) bell(seq int64) chan struct{} { return t.wake[seq%int64(len(t.wake))] }
