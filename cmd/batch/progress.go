package main

import (
	"fmt"
	"sync/atomic"
	"time"

	"batch/internal/solve"
)

// progressLine words work of which done units took elapsed. A total of 0 is unknown.
func progressLine(what, unit string, done, total int64, elapsed time.Duration) string {
	rate := float64(done) / elapsed.Seconds()
	line := fmt.Sprintf("%s: %s %s, %s/s", what, abbreviate(float64(done)), unit, abbreviate(rate))
	if total > 0 && done > 0 {
		left := time.Duration(min(float64(max(0, total-done))/rate, 1e9) * float64(time.Second))
		line += fmt.Sprintf(", %.0f%%, %v left", 100*min(1, float64(done)/float64(total)), left.Round(time.Second))
	}
	return line
}

// abbreviate writes a number to three figures.
func abbreviate(n float64) string {
	for _, unit := range []string{"", "k", "M", "G"} {
		if n < 999.5 {
			return fmt.Sprintf("%.3g%s", n, unit)
		}
		n /= 1000
	}
	return fmt.Sprintf("%.0fT", n)
}

// trackLevels returns an engine's OnLevel, which shows each search while it lasts.
func trackLevels(out *console) func(solve.Level) {
	var latest atomic.Pointer[solve.Level]
	var done func()
	return func(level solve.Level) {
		latest.Store(&level)
		if level.Depth == 0 {
			start := time.Now()
			done = out.track(func() string { return levelLine(*latest.Load(), time.Since(start)) })
		}
		if level.Found == level.States {
			done()
		}
	}
}

func levelLine(level solve.Level, elapsed time.Duration) string {
	return progressLine(fmt.Sprintf("table %s, level %d", level.Table, level.Depth), "states", level.Found, level.States, elapsed)
}
