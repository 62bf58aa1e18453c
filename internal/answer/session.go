package answer

import (
	"cmp"
	"context"
	"fmt"
	"hash"
	"os"
	"sync/atomic"
	"time"

	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/cases"
	"batch/internal/io/sniff"
	"batch/internal/puzzle"
	"batch/internal/solve"
	"batch/internal/sys/infile"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
)

// Settings is what the user has said about all the inputs of a run.
type Settings struct {
	Reading   sniff.Options
	Goal      puzzle.Goal
	GoalGiven bool // so that it overrides the inputs' own
	Print     format.Print
	Notation  format.Notation
	MaxErrors int64 // to show
	ShowStats bool
}

// Session is one run over any number of inputs. It shows its progress, and counts what it has done.
type Session struct {
	Settings
	Engine *solve.Engine
	Out    *console.Console

	Totals      Totals
	Solved      bool // unsolvable boards were counted
	Bytes       int64
	WorkersUsed int
	Inputs      []string // how each was read, under ShowStats
}

// WithSource opens the boards at a path for as long as use runs. Unless the options name them, the path does.
func (s *Session) WithSource(path string, o io.Options, use func(*io.Source) error) error {
	file, release, err := infile.Open(path)
	if err != nil {
		return err
	}
	defer release()
	return s.withSourceOf(file, path, o, use)
}

func (s *Session) withSourceOf(file *os.File, path string, o io.Options, use func(*io.Source) error) error {
	if path == infile.Stdin && console.IsTerminal(file) {
		s.Out.Note("reading boards from the terminal; end with Ctrl-D (on Windows, Ctrl-Z and Enter)")
	}
	o.Name = cmp.Or(o.Name, infile.Name(path))
	source, err := io.Open(file, o)
	if err != nil {
		return err
	}
	for _, note := range source.Notes {
		s.Out.Advise(note)
	}
	err = use(source)
	for _, note := range source.TextNotes() {
		s.Out.Advise(note)
	}
	return err
}

// ReadOptions returns how inputs are read.
func (s *Session) ReadOptions() io.Options {
	return io.Options{Options: s.Reading, Kernel: s.Engine.Kernel}
}

// OwnGoals reports whether a source's boards are answered for goals of their own.
func (s *Session) OwnGoals(source *io.Source) bool { return source.HasGoals() && !s.GoalGiven }

// GoalName words the goal of a source's boards.
func (s *Session) GoalName(source *io.Source) string {
	switch {
	case s.OwnGoals(source):
		return "each board's own"
	case s.Goal.Board != nil:
		return s.Goal.Board.String()
	case s.Goal.Name == "":
		return "standard"
	}
	return string(s.Goal.Name)
}

// Request returns one for a source, which lacks only what is needed and how that is worded.
func (s *Session) Request(source *io.Source) Request {
	return Request{Goal: s.Goal, OwnGoals: s.OwnGoals(source), Workers: s.Engine.Workers, Explain: s.Out.Explain}
}

// Wording returns how a source's answers are worded.
func (s *Session) Wording(source *io.Source) format.Wording {
	w := s.Reading.Format.WordingFor(s.Print, source.HashBlank)
	w.Notation, w.ShowBounds = s.Notation, s.Engine.Effort > 0
	// A judge's own pairs keep the keys that they have always had.
	w.ShowGoal = s.OwnGoals(source) && (s.Reading.Paired || !s.Reading.Format.Paired)
	return w
}

// Answer answers a source, with progress and statistics.
func (s *Session) Answer(ctx context.Context, source *io.Source, request Request, deliver func(*Chunk) error) (totals Totals, err error) {
	s.Solved = true
	err = s.Follow(source, func(count func(boards int64)) error {
		return Run(ctx, s.Engine, source, request, func(c *Chunk) error {
			count(c.Boards)
			totals.Add(c.Totals)
			return deliver(c)
		})
	})
	s.Totals.Unsolvable += totals.Unsolvable
	s.Totals.Unproved += totals.Unproved
	return totals, err
}

// Follow shows progress while run takes a source's boards, and counts them.
func (s *Session) Follow(source *io.Source, run func(count func(boards int64)) error) error {
	var delivered atomic.Int64
	start, tablesBefore := time.Now(), s.Engine.Tables.Stats().Time
	typed := source.Name == infile.StdinName && console.IsTerminal(os.Stdin)
	defer s.Out.Track(func() string {
		name := quote.Name(source.Name)
		if hard, found := s.Engine.Hardest(); found && hard.Time > time.Second {
			return fmt.Sprintf("%s: board %d: at least %d moves, %s states, %v", name, hard.Board, hard.Lower, console.Abbreviate(float64(hard.States)), hard.Time.Round(time.Second))
		}
		expected, whole := source.Expected()
		if typed && delivered.Load() == expected {
			return "" // it is the user's turn
		} else if !whole {
			expected = 0
		}
		return console.ProgressLine(name, "boards", delivered.Load(), expected, time.Since(start)-(s.Engine.Tables.Stats().Time-tablesBefore))
	})()
	err := run(func(boards int64) { delivered.Add(boards) })
	s.Totals.Boards += delivered.Load()
	s.Bytes += source.Bytes()
	s.WorkersUsed = max(s.WorkersUsed, source.Workers)
	if s.ShowStats {
		s.Inputs = append(s.Inputs, fmt.Sprintf("%s: %s; goal %s", quote.Name(source.Name), source.Describe(), s.GoalName(source)))
	}
	return err
}

// CreateOutput opens a path for results; none, or -, is standard output. A file's bytes go to any digest too.
func (s *Session) CreateOutput(path string, digest hash.Hash) (*outfile.Output, error) {
	if outfile.IsStdout(path) {
		return outfile.Stdout(s.Out.Stdout()), nil
	}
	return outfile.Create(path, digest)
}

// Validate reads a source to its end without answering it, and demands so many boards.
func (s *Session) Validate(ctx context.Context, source *io.Source, minBoards int64) error {
	var countBoards io.Step[int64] = func(_ context.Context, b *cases.Batch, boards *int64) (full bool, err error) {
		*boards += int64(b.Len)
		return false, nil
	}
	err := s.Follow(source, func(count func(int64)) error {
		return io.Run(ctx, source, io.Job[int64]{
			Workers: s.Engine.Workers, NewStep: func() io.Step[int64] { return countBoards },
			Deliver: func(boards *int64) error {
				count(*boards)
				*boards = 0
				return nil
			},
		})
	})
	if err == nil && source.Boards() < minBoards {
		message := fmt.Sprintf("it has %s, but at least %d are demanded", quote.Count(source.Boards(), "board"), minBoards)
		return &fault.Input{Name: source.Name, Position: fault.LineStart(1), Message: message}
	}
	return err
}
