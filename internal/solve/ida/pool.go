package ida

import (
	"cmp"
	"errors"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"batch/internal/sys/crash"
)

// Pool counts the workers that are searching, so that a hard board can have those that are not.
type Pool struct {
	workers, cpus int
	busy          atomic.Int64
	mostBusy      atomic.Int64
}

// NewPool returns a pool of so many workers. A caller of Each that has not joined works beside them.
func NewPool(workers int) *Pool { return &Pool{workers: workers, cpus: runtime.GOMAXPROCS(0)} }

// Join counts a worker that starts on a board of its own.
func (p *Pool) Join() { p.noteBusy(p.busy.Add(1)) }

// Leave undoes Join or a successful TryJoin.
func (p *Pool) Leave() { p.busy.Add(-1) }

// TryJoin counts a helper, if a worker is idle.
func (p *Pool) TryJoin() bool {
	busy := p.busy.Load()
	if busy >= p.room() || !p.busy.CompareAndSwap(busy, busy+1) {
		return false
	}
	p.noteBusy(busy + 1)
	return true
}

func (p *Pool) noteBusy(busy int64) {
	for most := p.mostBusy.Load(); busy > most && !p.mostBusy.CompareAndSwap(most, busy); {
		most = p.mostBusy.Load()
	}
}

// MostBusy returns the most workers that have searched at once.
func (p *Pool) MostBusy() int { return min(int(p.mostBusy.Load()), p.workers) }

// room is the workers that may be busy for a helper to be of use.
func (p *Pool) room() int64 { return int64(min(p.workers, p.cpus)) }

// Crowded reports whether helpers should make way for workers that have boards of their own.
func (p *Pool) Crowded() bool { return p.busy.Load() > p.room() }

// CPUShare returns the part of a processor that each busy worker can count on.
func (p *Pool) CPUShare() float64 { return min(1, float64(p.cpus)/float64(max(1, p.busy.Load()))) }

// Order says which of several tasks that find the goal is wanted.
type Order uint8

// The orders.
const (
	AnyTask Order = iota
	FirstTask
)

// Task searches one part of a round, and reports whether that holds the goal. It
// calls poll in place of Control.Poll.
type Task func(number int, poll func(states int) error) (found bool, err error)

// Round is a round that is cut into tasks.
type Round struct {
	Tasks int
	Order Order
	Own   Task
	// NewHelper returns a Task for another worker, and what to call when that is done.
	NewHelper func() (Task, func())
}

var errNeedless = errors.New("another task has settled the round")

type sharing struct {
	Round
	control *Control
	claimed atomic.Int64
	// needed is the first task that is not, since an earlier one has found the goal.
	needed atomic.Int64
	found  atomic.Int64
	group  errgroup.Group
}

// Share runs a round's tasks on this worker and on any that are idle. It returns
// the number of a task that found the goal, or -1.
func (c *Control) Share(r Round) (found int, err error) {
	s := &sharing{Round: r, control: c}
	s.needed.Store(int64(r.Tasks))
	s.found.Store(int64(r.Tasks))
	own := s.guarded(r.Own, func() bool { s.recruit(); return true })
	err = cmp.Or(s.group.Wait(), own)
	if found = int(s.found.Load()); err != nil || found == r.Tasks {
		return -1, err
	}
	return found, nil
}

// Each runs so many tasks on this worker and on any that are idle, until one fails.
func (p *Pool) Each(tasks int, do func(task int) error) error {
	task := func(number int, _ func(int) error) (bool, error) { return false, do(number) }
	control := Control{Pool: p}
	_, err := control.Share(Round{Tasks: tasks, Own: task, NewHelper: func() (Task, func()) { return task, func() {} }})
	return err
}

func (s *sharing) recruit() {
	pool := s.control.Pool
	for s.claimed.Load()+1 < s.needed.Load() && pool.TryJoin() {
		s.group.Go(func() error {
			defer pool.Leave()
			task, done := s.NewHelper()
			defer done()
			return s.guarded(task, func() bool { return !pool.Crowded() })
		})
	}
}

// guarded is work, after whose failure no task is needed.
func (s *sharing) guarded(task Task, goOn func() bool) error {
	err := crash.Guard(func() error { return s.work(task, goOn) })
	if err != nil {
		s.needed.Store(0)
	}
	return err
}

func (s *sharing) work(task Task, goOn func() bool) error {
	var number int64
	poll := func(states int) error {
		if err := s.control.Poll(states); err != nil || number < s.needed.Load() {
			return err
		}
		return errNeedless
	}
	for goOn() {
		if number = s.claimed.Add(1) - 1; number >= s.needed.Load() {
			break
		}
		found, err := task(int(number), poll)
		if err != nil && !errors.Is(err, errNeedless) {
			return err
		}
		if found {
			s.settle(number)
		}
	}
	return nil
}

func (s *sharing) settle(number int64) {
	lowerTo(&s.found, number)
	if s.Order == AnyTask {
		number = 0
	}
	lowerTo(&s.needed, number)
}

func lowerTo(value *atomic.Int64, limit int64) {
	for now := value.Load(); limit < now && !value.CompareAndSwap(now, limit); {
		now = value.Load()
	}
}
