// Package shrink looks for the smallest input on which a program still fails in the same way.
//
// It first leaves boards out: runs of half of them, then of a quarter, and so on, as in
// Zeller's delta debugging. It then puts easier boards in place of those that are left.
// Both steps edit the input's own text, so that the program never meets another layout.
package shrink

import (
	"context"
	"fmt"
	stdio "io"
	"os"
	"slices"
	"sync/atomic"

	"batch/internal/answer"
	"batch/internal/check"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/io/folder"
	"batch/internal/report"
	"batch/internal/sys/outfile"
	"batch/internal/sys/partial"
	"batch/internal/sys/quote"
)

const maxRuns = 200

// Shrinker hears of a program's results, and then shrinks one of the inputs that it has failed.
type Shrinker struct {
	path   string
	output *outfile.Output

	text    string       // of the smallest such input so far
	result  check.Result // on that text
	easiest *check.Mismatch

	session *answer.Session
	options check.Options
	runs    atomic.Int64
}

// New returns one that is to write to a path, or else says at once why it could not.
func New(path string) (*Shrinker, error) {
	output, err := outfile.Create(path)
	return &Shrinker{path: path, output: output}, err
}

// Close leaves the path as it was, unless Write has written it.
func (s *Shrinker) Close() { s.output.Discard() }

// Hear serves as check.Options.AfterRun.
func (s *Shrinker) Hear(plainInput string, r *check.Result) error {
	verdict := r.Run.Verdict
	if isCrash := verdict == report.RuntimeError && !r.NotStarted; !isCrash && verdict != report.WrongAnswer {
		return nil
	}
	for i := range r.Shown {
		if m := &r.Shown[i]; m.Tiles != nil && (s.easiest == nil || m.Moves < s.easiest.Moves) {
			s.easiest = m
		}
	}
	if s.result.Run != nil && s.result.Boards <= r.Boards {
		return nil
	}
	text, err := os.ReadFile(plainInput)
	if err == nil {
		s.text, s.result = string(text), *r
	}
	return fault.Read.Failed(r.Input, err)
}

// Write shrinks the input and writes it. It returns the lines that tell of that.
func (s *Shrinker) Write(ctx context.Context, session *answer.Session, o check.Options) (string, error) {
	if s.result.Run == nil {
		session.Out.Note(quote.Name(s.path) + " is not written, since there was no wrong answer and no crash")
		return "", nil
	}
	// The trials give no notes, and count in no report.
	s.session = &answer.Session{Settings: session.Settings, Engine: session.Engine, Out: console.New(stdio.Discard)}
	s.options, s.options.AfterRun = o, nil
	defer session.Out.Track(func() string { return fmt.Sprintf("shrinking: run %d of at most %d", s.runs.Load(), maxRuns) })()

	original := quote.Name(s.result.Input)
	if err := s.shrink(ctx); err != nil {
		return "", err
	}
	if _, err := stdio.WriteString(s.output, s.text); err != nil {
		return "", err
	}
	s.result.Input = s.path
	boards, runs := quote.Count(s.result.Boards, "board"), quote.Count(s.runs.Load(), "more run")
	told := fmt.Sprintf("%s is %s, shrunk to %s in %s: %s\n", quote.Name(s.path), original, boards, runs, s.result.Run.Verdict)
	return s.result.Mismatches() + told, s.output.Commit()
}

func (s *Shrinker) shrink(ctx context.Context) error {
	f, err := s.read(ctx, answer.Need{})
	if err != nil {
		return err
	}
	if err := s.leaveOutBoards(ctx, f); err != nil {
		return err
	}
	// Only the boards that are left are solved.
	if f, err = s.read(ctx, answer.Need{Moves: true, Path: true}); err != nil {
		return err
	}
	return s.easeBoards(ctx, f)
}

func (s *Shrinker) hasRunsLeft() bool { return s.runs.Load() < maxRuns }

func (s *Shrinker) leaveOutBoards(ctx context.Context, f *file) error {
	for size := len(f.cases); size > 1; {
		size = (min(size, len(f.cases)) + 1) / 2
		for end := len(f.cases); end > 0 && size < len(f.cases) && s.hasRunsLeft(); end -= size {
			fewer := slices.Concat(f.cases[:max(0, end-size)], f.cases[end:])
			if _, err := s.try(ctx, f, fewer); err != nil {
				return err
			}
		}
	}
	return nil
}

// try runs the program on other cases, and keeps those if they get the same verdict.
func (s *Shrinker) try(ctx context.Context, f *file, cases []testCase) (isKept bool, err error) {
	s.runs.Add(1)
	text := f.textOf(cases)
	var result check.Result
	err = withScratch(text, func(path string) error {
		visit := &answer.Visit{Session: s.session, Input: folder.Input{Path: path}}
		noRows := &answer.RowsOutput{File: outfile.Stdout(stdio.Discard)}
		checker := &check.Checker{Visit: visit, Options: &s.options, Stdout: noRows}
		result = checker.Judge(ctx, check.Answer{})[0]
		return result.Err
	})
	// An edit may have spoiled the file, which is no fault of the program.
	if fault.IsBadInput(err) {
		return false, nil
	}
	isKept = err == nil && result.Run.Verdict == s.result.Run.Verdict && !result.NotStarted && result.Boards == int64(len(cases))
	if isKept {
		f.cases, s.text, s.result = cases, text, result
	}
	return isKept, err
}

func withScratch(text string, use func(path string) error) error {
	scratch, err := partial.Scratch()
	if err != nil {
		return fault.Write.Failed(os.TempDir(), err)
	}
	defer scratch.Discard()
	if _, err := stdio.WriteString(scratch, text); err != nil {
		return fault.Write.Failed(os.TempDir(), err)
	}
	return use(scratch.Name())
}
