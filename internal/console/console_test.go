package console

import (
	"strings"
	"testing"
	"time"
)

func TestProgressLine(t *testing.T) {
	var stderr strings.Builder
	out := New(&stderr)
	done := out.Track(func() string { return ProgressLine("a.in", "boards", 2_500_000, 10_000_000, 2*time.Second) })
	out.showProgress(true)
	out.Note("hello")
	done()
	out.showProgress(true)
	if want := "\ra.in: 2.5M boards, 1.25M/s, 25%, 6s left\x1b[K\r\x1b[Kbatch: note: hello\n"; stderr.String() != want {
		t.Errorf("got %q", stderr.String())
	}
}

func TestBarChart(t *testing.T) {
	want := `moves  boards
    0       1  ▏
    1   2,000  ████
    2   1,250  ██▌

total 3,251 boards, mean 1.38 moves, deepest 2 moves (1,250 of them)
`
	if got := drawChart([]int64{1, 2000, 1250}, nil, 20, false); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestALongProgressLineKeepsItsCountAndItsFigures(t *testing.T) {
	if got := string(cutMiddle([]rune("2 of 3 files, a/long/name.in: 25%, 6s left"), 24)); got != "2 of 3 f~n: 25%, 6s left" {
		t.Errorf("got %q", got)
	}
}
