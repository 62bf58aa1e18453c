package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// counter claims the numbers in turn, and hands each to process.
type counter struct {
	next    *atomic.Int64
	seq     int64
	process func(seq int64, item *[]int64, flush func() error) error
}

func (c *counter) Claim(context.Context, *[]int64) Ticket {
	c.seq = c.next.Add(1) - 1
	return Ticket{Seq: c.seq, Backlog: true}
}

func (c *counter) Process(_ context.Context, item *[]int64, flush func() error) error {
	return c.process(c.seq, item, flush)
}

func count(t *testing.T, r Runner[[]int64], refuse int64, process func(int64, *[]int64, func() error) error) (got []int64, err error) {
	var next atomic.Int64
	r.NewWorker = func() Worker[[]int64] { return &counter{next: &next, process: process} }
	r.Deliver = func(item *[]int64) error {
		got = append(got, *item...)
		if slices.Contains(*item, refuse) {
			return errRefused
		}
		*item = (*item)[:0]
		return nil
	}
	_, err = r.Run(t.Context())
	return got, err
}

var errRefused = errors.New("refused")

// twoEach makes the numbers 0 to 1999, and flushes between some of them.
func twoEach(seq int64, item *[]int64, flush func() error) error {
	if seq >= 1000 {
		return ErrDone
	}
	*item = append(*item, 2*seq)
	if seq%7 == 0 {
		if err := flush(); err != nil {
			return err
		}
	}
	*item = append(*item, 2*seq+1)
	return nil
}

func countsUpTo(got []int64, last int64) bool {
	return int64(len(got)) == last+1 && got[last] == last && slices.IsSorted(got)
}

func TestItemsComeInOrderUntilDeliverFails(t *testing.T) {
	for _, r := range []Runner[[]int64]{{Workers: 1}, {Workers: 2, Spares: 1, Poll: true}, {Workers: 9}, {Workers: 5, Spares: 100}} {
		if got, err := count(t, r, -1, twoEach); err != nil || !countsUpTo(got, 1999) {
			t.Errorf("%d workers: %d numbers, %v", r.Workers, len(got), err)
		}
		for _, refuse := range []int64{0, 3, 700, 1401, 1999} {
			if got, err := count(t, r, refuse, twoEach); !errors.Is(err, errRefused) || !countsUpTo(got, refuse) {
				t.Errorf("%d workers, refusing %d: %d numbers, %v", r.Workers, refuse, len(got), err)
			}
		}
	}
}

func TestWorkersRunAheadOfASlowItemAndErrorsKeepTheirPlace(t *testing.T) {
	const spares = 64
	overtaken, failure := make(chan struct{}), errors.New("item 500")
	got, err := count(t, Runner[[]int64]{Workers: 2, Spares: spares}, -1, func(seq int64, item *[]int64, _ func() error) error {
		switch {
		case seq == 0:
			<-overtaken
		case seq == spares:
			close(overtaken)
		case seq == 500:
			return failure
		case seq > 500:
			return errRefused
		}
		*item = append(*item, seq)
		return nil
	})
	if !errors.Is(err, failure) || !countsUpTo(got, 499) {
		t.Errorf("%d numbers, %v", len(got), err)
	}
}

func TestAPanicEndsTheRun(t *testing.T) {
	_, err := count(t, Runner[[]int64]{Workers: 3}, -1, func(seq int64, _ *[]int64, _ func() error) error {
		if seq == 9 {
			panic("nine")
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "nine") {
		t.Errorf("got %v", err)
	}
}
