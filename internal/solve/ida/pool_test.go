package ida

import (
	"errors"
	"testing"
	"testing/synctest"
)

// share runs a round in lockstep. Each task polls so often, and then returns what end says.
func share(order Order, polls []int, end func(task int) (bool, error)) (int, error) {
	task := func(number int, poll func(int) error) (bool, error) {
		for range polls[number] {
			if err := poll(1); err != nil {
				return false, err
			}
		}
		return end(number)
	}
	helper := func() (Task, func()) { return task, func() {} }
	return inLockstep(len(polls)).Share(Round{Tasks: len(polls), Order: order, Own: task, NewHelper: helper})
}

func TestOrderSaysWhichTaskWins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		allButTheFirst := func(task int) (bool, error) { return task > 0, nil }
		for order, want := range map[Order]int{FirstTask: 1, AnyTask: 2} {
			if got, err := share(order, []int{9, 6, 1, 3}, allButTheFirst); got != want || err != nil {
				t.Errorf("order %d: task %d, %v; want %d", order, got, err, want)
			}
		}
	})
}

// An earlier task that fails may have held an earlier path.
func TestAFailedTaskFailsTheRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stop := errors.New("stop")
		for failing := range 3 {
			got, err := share(FirstTask, []int{5, 5, 5, 1}, func(task int) (bool, error) {
				if task == failing {
					return false, stop
				}
				return task == 3, nil
			})
			if got != -1 || !errors.Is(err, stop) {
				t.Errorf("task %d fails: got %d, %v", failing, got, err)
			}
		}
	})
}

func TestHelpersTakeOnlyIdleProcessors(t *testing.T) {
	pool := &Pool{workers: 4, cpus: 2}
	pool.Join()
	if !pool.TryJoin() || pool.TryJoin() || pool.Crowded() {
		t.Error("there is room for just one helper")
	}
	pool.Join()
	pool.Join()
	if !pool.Crowded() || pool.CPUShare() != 0.5 {
		t.Errorf("four workers on two processors have %v each", pool.CPUShare())
	}
	pool.Leave()
	if pool.MostBusy() != 4 {
		t.Errorf("at most %d were busy", pool.MostBusy())
	}
}
