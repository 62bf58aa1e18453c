package answer

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"batch/internal/console"
	"batch/internal/io"
	"batch/internal/sys/infile"
	"batch/internal/sys/quote"
)

// track shows the progress of any hard board, and else what describe says of the time spent on other things than tables.
func (s *Session) track(t *turns, describe func(elapsed time.Duration) string) (done func()) {
	start, tablesBefore := time.Now(), s.Engine.Tables.Stats().Time
	return s.Out.Track(func() string {
		if hard, found := s.Engine.Hardest(); found && hard.Time > time.Second {
			return t.place() + fmt.Sprintf("%s: board %d: at least %d moves, %s states, %v",
				quote.Name(hard.Input), hard.Board, hard.Lower, console.Abbreviate(float64(hard.States)), hard.Time.Round(time.Second))
		}
		if line := describe(time.Since(start) - (s.Engine.Tables.Stats().Time - tablesBefore)); line != "" {
			return t.place() + line
		}
		return ""
	})
}

// place opens the progress line of a run over several inputs.
func (t *turns) place() string {
	if t == nil {
		return ""
	}
	return fmt.Sprintf("%d of %d files, ", t.concluded.Load(), len(t.inputs))
}

// Place returns what opens the progress line during the visit.
func (v *Visit) Place() string { return v.turns.place() }

func (s *Session) trackFiles(t *turns) (done func()) {
	return s.track(t, func(elapsed time.Duration) string {
		return console.Pace(t.concluded.Load(), int64(len(t.inputs)), elapsed)
	})
}

func (v *Visit) trackBoards(source *io.Source, delivered *atomic.Int64) (done func()) {
	typed := source.Name == infile.StdinName && console.IsTerminal(os.Stdin)
	return v.track(v.turns, func(elapsed time.Duration) string {
		expected, whole := source.Expected()
		if typed && delivered.Load() == expected {
			return "" // it is the user's turn
		} else if !whole {
			expected = 0
		}
		return console.ProgressLine(quote.Name(source.Name), "boards", delivered.Load(), expected, elapsed)
	})
}
