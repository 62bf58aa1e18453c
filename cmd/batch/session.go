package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/mem"
	"batch/internal/puzzle"
	"batch/internal/quote"
	"batch/internal/simd"
	"batch/internal/solve"
	"batch/internal/store"
)

const (
	maxWorkers       = 1024
	defaultMaxErrors = 10
)

// session is what the commands share: the common flags, and the engine that they describe.
type session struct {
	flagReader
	out       *console
	format    format.Format
	shape     puzzle.Shape // unknown if the input decides
	goal      puzzle.Goal
	ownGoals  bool // each board comes with its goal
	print     format.Print
	maxErrors int64
	config    solve.Config
	engine    *solve.Engine
	stats     stats
}

// newSession reads the common flags. The command reads its own and then calls start.
func newSession(c *cli.Context, out *console) *session {
	s := &session{flagReader: flagReader{Context: c}, out: out}
	f := &s.flagReader
	out.quiet = c.Bool("quiet")
	s.format, _ = format.Named(parsed(f, "format", format.Auto, oneOf(format.Names()...)))
	s.shape = parsed(f, "size", s.format.Shape, puzzle.ParseShape)
	s.goal, s.ownGoals = parsed(f, "goal", s.format.Goal, s.parseGoal), s.format.Paired && !c.IsSet("goal")
	s.maxErrors = parsed(f, "max-errors", defaultMaxErrors, between(0, math.MaxInt64))
	s.config = solve.Config{
		Kernel:    simd.Best(),
		Memory:    parsed(f, "memory", 0, mem.ParseSize),
		TimeLimit: parsed(f, "time-limit", 0, parseTimeLimit),
		Note:      out.note,
		OnLevel:   trackLevels(out),
	}
	if dir := s.cacheDir(); dir != "" && !c.Bool("no-cache") && !c.IsSet("protocol") {
		s.config.Store = &store.Store{Dir: dir}
	}
	return s
}

// start returns the first error in the flags, or else sets the run going.
func (s *session) start() error {
	if s.config.Workers == 0 {
		s.config.Workers = s.workers()
	}
	if s.err != nil {
		return s.err
	}
	if s.config.Store != nil {
		s.config.Store.Workers = s.config.Workers
	}
	s.engine, s.stats.start = solve.NewEngine(s.config), time.Now()
	s.out.startProgress(s.Bool("progress"))
	return nil
}

func everyCPU() int { return min(runtime.GOMAXPROCS(0), maxWorkers) }

func (s *session) workers() int {
	n := parsed(&s.flagReader, "workers", 0, between(0, maxWorkers))
	if text := os.Getenv("BATCH_WORKERS"); text != "" && !s.IsSet("workers") {
		var err error
		if n, err = between(0, maxWorkers)(text); err != nil {
			s.failf("BATCH_WORKERS=%s, the number of workers: %v", quote.Text(text), err)
		}
	}
	if n == 0 {
		return everyCPU()
	}
	return int(n)
}

// cacheDir is empty if the user has no cache folder.
func (f *flagReader) cacheDir() string {
	if dir := parsed(f, "cache-dir", os.Getenv("BATCH_CACHE_DIR"), notEmpty); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "batch")
}

// parseGoal also settles the size, if the goal is a board.
func (s *session) parseGoal(text string) (puzzle.Goal, error) {
	if slices.Contains(puzzle.GoalNames(), puzzle.GoalName(text)) {
		return puzzle.Goal{Name: puzzle.GoalName(text)}, nil
	}
	board, shape, err := io.ParseBoard(text, "--goal", s.shape)
	var fault *io.InputError
	if errors.As(err, &fault) {
		return puzzle.Goal{}, fmt.Errorf("want %s or a board: %s", joined(puzzle.GoalNames(), ", "), fault.Message)
	}
	s.shape = shape
	return puzzle.Goal{Board: board}, err
}

func parseTimeLimit(text string) (time.Duration, error) {
	limit, err := time.ParseDuration(text)
	if err != nil {
		limit, err = time.ParseDuration(text + "s")
	}
	switch {
	case err != nil || limit < 0:
		return 0, errors.New("want a duration such as 30s or 5m, or 0 for none")
	case limit == 0:
		return math.MaxInt64, nil
	}
	return limit, nil
}

// shapeOr3x3 is the size for a command that has no input to decide it.
func (s *session) shapeOr3x3() puzzle.Shape {
	if s.shape.Known() {
		return s.shape
	}
	return puzzle.Square(3)
}

// goalAt returns nil if each board comes with its own.
func (s *session) goalAt(shape puzzle.Shape) puzzle.Board {
	if s.ownGoals {
		return nil
	}
	return s.goal.At(shape)
}

func (s *session) readOptions() io.Options {
	return io.Options{Format: s.format, Shape: s.shape, Kernel: s.config.Kernel, Note: s.out.note}
}

// request asks for a source's answers as the flags word them.
func (s *session) request(source *io.Source) solve.Request {
	return solve.Request{Goal: s.goalAt(source.Shape), Paired: s.format.Paired, Wording: s.format.WordingFor(s.print, source.HashBlank)}
}
