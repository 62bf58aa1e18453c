package io

import "sync/atomic"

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

// Wait returns true once it is seq's turn, or false if stop closes first.
func (t *Turn) Wait(seq int64, stop <-chan struct{}) bool {
	for range t.spins {
		if t.now.Load() == seq {
			return true
		}
	}
	for t.now.Load() != seq {
		select {
		case <-t.wake[seq%int64(len(t.wake))]:
		case <-stop:
			return false
		}
	}
	return true
}

// Pass hands the turn to the next number.
func (t *Turn) Pass() {
	select {
	case t.wake[t.now.Add(1)%int64(len(t.wake))] <- struct{}{}:
	default:
	}
}
