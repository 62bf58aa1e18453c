package answer

import (
	"batch/internal/console"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/sniff"
	"batch/internal/puzzle"
	"batch/internal/report"
	"batch/internal/solve"
	"batch/internal/sys/outfile"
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
	Report report.Report

	Totals      Totals
	Solved      bool // unsolvable boards were counted
	Bytes       int64
	WorkersUsed int
	Readings    []string // how each input was read, under ShowStats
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

// CreateOutput opens a path for results; none, or -, is standard output.
func (s *Session) CreateOutput(path string) (*outfile.Output, error) {
	if outfile.IsStdout(path) {
		return outfile.Stdout(s.Out.Stdout()), nil
	}
	return outfile.Create(path)
}
