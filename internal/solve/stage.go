package solve

import (
	"errors"
	"sync/atomic"
	"time"
)

// A search starts without tables, and moves up a tier once the work done for its size and
// goal, and that known to be coming, would repay loading or building it. So easy boards
// wait for no table, and no run spends much more than hindsight would have.

// Rough processor times. They only need to be right within a factor of two or so.
const (
	searchedState = 50 * time.Nanosecond
	builtState    = 5 * time.Nanosecond
	loadedStates  = 50 // in a nanosecond
	promotedBytes = 6  // that the time saved on one state pays for

	// quickTier is a cost that is paid rather than let a board run out of time.
	quickTier = 2 * time.Second
)

const (
	// nextRound is how many times its work so far an unfinished search without tables is likely to take.
	nextRound = 4
	// cachedStart is the same where the next tier need only be loaded, and so risks little.
	cachedStart = 16
	// vouchedBoards is how many coming boards each solved one may stand for.
	vouchedBoards = 16
	// sampleBoards must be solved before any vouches for building a tier above the first.
	sampleBoards = 32

	noTables = -1
)

// errUpgrade interrupts a search that the next tier will finish sooner.
var errUpgrade = errors.New("better tables are due")

// stage is the tier in use, and the way to the next.
type stage struct {
	tier   int // or noTables
	next   int // or noTables
	cached bool
	cost   time.Duration
	// refused is the first tier that does not fit. None above it would either.
	refused int
	// admitted reserves the next tier, once.
	admitted func() bool
	// endSetup gives back what admitting it has set aside beside the tables.
	endSetup func()

	work   atomic.Int64 // nanoseconds
	boards atomic.Int64
	due    atomic.Bool
	// untilPromotion is the states to go before the tier in use moves to huge pages.
	untilPromotion atomic.Int64
}

// charge counts a search's work, and returns errUpgrade once the next tier is due.
func (s *stage) charge(states int, want *Want) error {
	if s.next == noTables {
		return nil
	}
	work := s.work.Add(int64(states) * int64(searchedState))
	if float64(work)*s.foresight(want) >= float64(s.cost) {
		s.due.Store(true)
	}
	if s.due.Load() {
		return errUpgrade
	}
	return nil
}

// foresight returns how many times the work so far the next tier would save.
func (s *stage) foresight(want *Want) float64 {
	times, solved := 1.0, s.boards.Load()
	if want.Coming != nil {
		times += float64(want.Coming()) / float64(solved+1)
	}
	// A few boards say little of the mean of many.
	times = min(times, float64(vouchedBoards*(solved+1)))
	switch {
	case s.cached:
		return max(times, cachedStart)
	case s.tier == noTables:
		return max(times, nextRound)
	case solved < sampleBoards:
		return 1
	}
	return times
}

// rescues reports whether a board at its time limit should have the next tier instead.
func (s *stage) rescues() bool {
	return s.next != noTables && (s.cached || s.tier == noTables && s.cost <= quickTier)
}
