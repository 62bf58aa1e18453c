package main

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/io"
	"batch/internal/solve"
	"batch/internal/solve/cache"
	"batch/internal/sys/quote"
	"batch/internal/sys/simd"
)

// newSession starts a run of a command, on the engine that its flags describe.
func newSession(out *console.Console, c *common) *answer.Session {
	out.Quiet = c.quiet
	config := c.engine
	config.WorkerMemory, config.Kernel = io.WorkerMemory, simd.Best()
	config.Listener = cache.Listener{Note: out.Advise, OnLevel: trackLevels(out), OnHardLimit: collectGarbageSooner}
	engine := solve.NewEngine(config)
	out.StartProgress(c.logProgress)
	return &answer.Session{Settings: c.Settings, Engine: engine, Out: out}
}

// collectGarbageSooner keeps garbage from piling up to a limit that would kill the process.
func collectGarbageSooner() { debug.SetGCPercent(25) }

// trackLevels returns a keeper's OnLevel, which shows each search while it lasts.
func trackLevels(out *console.Console) func(cache.Level) {
	var latest atomic.Pointer[cache.Level]
	var done func()
	return func(level cache.Level) {
		latest.Store(&level)
		if level.Depth == 0 {
			start := time.Now()
			done = out.Track(func() string { return levelLine(*latest.Load(), time.Since(start)) })
		}
		if level.Found == level.States {
			done()
		}
	}
}

func levelLine(level cache.Level, elapsed time.Duration) string {
	return console.ProgressLine(fmt.Sprintf("table %s, level %d", level.Table, level.Depth), "states", level.Found, level.States, elapsed)
}

func reportStats(s *answer.Session, start time.Time) {
	if !s.ShowStats {
		return
	}
	total, built, searched := time.Since(start), s.Engine.Tables.Stats(), s.Engine.Stats()
	row := func(name string, value any) { s.Out.Line(fmt.Sprintf("%-12s %v", name, value)) }
	phase := func(name string, took time.Duration, workers int) {
		text := console.Milliseconds(took)
		if workers > 0 {
			text += ", " + quote.Count(int64(workers), "worker")
		}
		row(name, text)
	}
	for _, input := range s.Readings {
		row("input", input)
	}
	row("boards", s.Totals.Boards)
	if s.Solved {
		row("unsolvable", s.Totals.Unsolvable)
	}
	if searched.States > 0 {
		row("states", searched.States)
	}
	row("bytes", s.Bytes)
	row("workers", s.Engine.Workers)
	row("kernel", s.Engine.Kernel)
	phase("tables", built.Time, built.Workers)
	phase("solving", max(0, total-built.Time), max(s.WorkersUsed, searched.Workers))
	row("total", console.Milliseconds(total))
	row("cpu", console.Milliseconds(cpuTime()))
	row("boards/s", fmt.Sprintf("%.0f", float64(s.Totals.Boards)/max(total.Seconds(), 1e-6)))
}
