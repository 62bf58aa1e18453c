package main

import (
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"batch/internal/answer"
	"batch/internal/check"
	"batch/internal/console"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/solve"
	"batch/internal/solve/cache"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
	"batch/internal/sys/simd"
)

// session is one run of a command: the engine that its flags describe, and what it has done.
type session struct {
	*common
	ctx    context.Context
	out    *console.Console
	kernel simd.Kernel
	keeper *cache.Keeper
	engine *solve.Engine

	start       time.Time
	totals      answer.Totals
	solves      bool // unsolvable boards were counted
	bytes       int64
	workersUsed int
	inputs      []string // how each was read
}

func newSession(ctx context.Context, out *console.Console, c *common) *session {
	s := &session{common: c, ctx: ctx, out: out, kernel: simd.Best(), start: time.Now()}
	out.Quiet = c.quiet
	config := cache.Config{Workers: c.workers, InlineSmall: !c.workersGiven, Memory: c.memory, Note: out.Note, OnLevel: trackLevels(out)}
	if c.cacheDir != "" {
		config.Store = &cache.Store{Dir: c.cacheDir, Workers: c.workers}
	}
	s.keeper = cache.NewKeeper(config)
	if fit := s.keeper.FitWorkers(c.workers, io.WorkerMemory); fit < c.workers {
		out.Note(fmt.Sprintf("there is memory for only %d of the %d workers", fit, c.workers))
		c.workers, s.keeper.Workers = fit, fit
	}
	s.engine = solve.NewEngine(solve.Config{Tables: s.keeper, Workers: c.workers, Kernel: s.kernel, TimeLimit: c.timeLimit, Effort: c.effort})
	out.StartProgress(c.logProgress)
	return s
}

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

func (s *session) readOptions() io.Options { return io.Options{Options: s.reading, Kernel: s.kernel} }

// ownGoals reports whether a source's boards are answered for goals of their own.
func (s *session) ownGoals(source *io.Source) bool { return source.HasGoals() && !s.goalGiven }

func (s *session) goalName(source *io.Source) string {
	switch {
	case s.ownGoals(source):
		return "each board's own"
	case s.goal.Board != nil:
		return s.goal.Board.String()
	case s.goal.Name == "":
		return "standard"
	}
	return string(s.goal.Name)
}

func (s *session) request(source *io.Source) answer.Request {
	return answer.Request{Goal: s.goal, OwnGoals: s.ownGoals(source), Workers: s.workers}
}

// wording returns how a source's answers are worded.
func (s *session) wording(source *io.Source) format.Wording {
	w := s.reading.Format.WordingFor(s.print, source.HashBlank)
	w.Notation, w.ShowBounds = s.notation, s.effort > 0
	// A judge's own pairs keep the keys that they have always had.
	w.ShowGoal = s.ownGoals(source) && (s.reading.Paired || !s.reading.Format.Paired)
	return w
}

// answer answers a source, with progress and statistics.
func (s *session) answer(source *io.Source, request answer.Request, deliver func(*answer.Chunk) error) (totals answer.Totals, err error) {
	s.solves = true
	err = s.follow(source, func(count func(boards int64)) error {
		return answer.Run(s.ctx, s.engine, source, request, func(c *answer.Chunk) error {
			count(c.Boards)
			totals.Add(c.Totals)
			return deliver(c)
		})
	})
	s.totals.Unsolvable += totals.Unsolvable
	s.totals.Unproved += totals.Unproved
	return totals, err
}

// follow shows progress while run takes a source's boards, and counts them.
func (s *session) follow(source *io.Source, run func(count func(boards int64)) error) error {
	var delivered atomic.Int64
	start, tablesBefore := time.Now(), s.keeper.Stats().Time
	typed := source.Name == check.StdinName && console.IsTerminal(os.Stdin)
	defer s.out.Track(func() string {
		name := quote.Name(source.Name)
		if hard, found := s.engine.Hardest(); found && hard.Time > time.Second {
			return fmt.Sprintf("%s: board %d: at least %d moves, %s states, %v", name, hard.Board, hard.Lower, console.Abbreviate(float64(hard.States)), hard.Time.Round(time.Second))
		}
		expected, whole := source.Expected()
		if typed && delivered.Load() == expected {
			return "" // it is the user's turn
		} else if !whole {
			expected = 0
		}
		return console.ProgressLine(name, "boards", delivered.Load(), expected, time.Since(start)-(s.keeper.Stats().Time-tablesBefore))
	})()
	err := run(func(boards int64) { delivered.Add(boards) })
	s.totals.Boards += delivered.Load()
	s.bytes += source.Bytes()
	s.workersUsed = max(s.workersUsed, source.Workers)
	if s.showStats {
		s.inputs = append(s.inputs, fmt.Sprintf("%s: %s; goal %s", quote.Name(source.Name), source.Describe(), s.goalName(source)))
	}
	return err
}

// createOutput opens a path for results; none, or -, is standard output.
func (s *session) createOutput(path string) (*outfile.Output, error) {
	if isStdout(path) {
		return outfile.Stdout(s.out.Stdout()), nil
	}
	return outfile.Create(path)
}

func isStdout(path string) bool { return path == "" || path == stdinPath }

func (s *session) reportStats() {
	if !s.showStats {
		return
	}
	total, built, searched := time.Since(s.start), s.keeper.Stats(), s.engine.Stats()
	row := func(name string, value any) { s.out.Line(fmt.Sprintf("%-12s %v", name, value)) }
	phase := func(name string, took time.Duration, workers int) {
		row(name, console.Milliseconds(took)+", "+quote.Count(int64(workers), "worker"))
	}
	for _, input := range s.inputs {
		row("input", input)
	}
	row("boards", s.totals.Boards)
	if s.solves {
		row("unsolvable", s.totals.Unsolvable)
	}
	if searched.States > 0 {
		row("states", searched.States)
	}
	row("bytes", s.bytes)
	row("workers", s.workers)
	row("kernel", s.kernel)
	phase("tables", built.Time, built.Workers)
	phase("solving", max(0, total-built.Time), max(s.workersUsed, searched.Workers))
	row("total", console.Milliseconds(total))
	row("cpu", console.Milliseconds(cpuTime()))
	row("boards/s", fmt.Sprintf("%.0f", float64(s.totals.Boards)/max(total.Seconds(), 1e-6)))
}
