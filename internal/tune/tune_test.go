package tune

import (
	"slices"
	"testing"
	"time"
)

func result(workers int, times ...time.Duration) Result {
	r := Result{Workers: workers}
	for _, took := range times {
		r.Trials = append(r.Trials, Trial{Work: 1000, Solving: took})
	}
	return r
}

func TestTheFewestWorkersThatAreNearlyBestWin(t *testing.T) {
	steady := Results{result(1, 200, 201, 202), result(2, 106, 107, 107), result(3, 104, 104, 105), result(4, 100, 101, 101), result(8, 130, 131, 170)}
	if got := steady.Best().Workers; got != 3 || steady.TooNoisy() {
		t.Errorf("got %d, noisy %t", got, steady.TooNoisy())
	}
	if noisy := (Results{result(1, 110, 150, 160), result(2, 100, 140, 190)}); !noisy.TooNoisy() {
		t.Error("trials that vary by a third tell counts apart that differ by a tenth")
	}
	if got := DefaultCounts(6); !slices.Equal(got, []int{1, 2, 4, 6}) {
		t.Errorf("got %v", got)
	}
}
