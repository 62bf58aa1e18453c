// Package report tells machines what became of each input of a run: as JSON, as
// JUnit's XML, and as annotations for GitHub Actions. All three are written from one
// Report, and none lets a name or a message be taken for anything but text.
package report

import (
	"time"

	"batch/internal/fault"
	"batch/internal/sys/quote"
)

// Report is the account of a run.
type Report struct {
	Version, Command string
	Status           int
	Workers          int
	Took, CPU        time.Duration
	Err              error // that has ended the run
	Files            []File

	Trials []Trial // of worker counts
	Best   int     // among them

	// Explain words the errors.
	Explain func(error) string
}

// Trial is the time that some workers take.
type Trial struct {
	Workers int
	Took    time.Duration
}

// File is what became of one input.
type File struct {
	Name    string
	Output  string // the file that holds its answers, if one does
	Boards  int64
	Took    time.Duration
	Skipped bool
	Err     error      // why it is invalid or unfinished
	Judged  *Judgement // or nil
}

// Judgement is what was found of somebody's answers to an input.
type Judgement struct {
	Passed     bool
	Summary    string
	Mismatches []Mismatch // the first ones
	Run        *Run       // if a program gave the answers
}

// Mismatch is a wrong answer, and the line that best shows it.
type Mismatch struct {
	File string
	Line int64
	Text string
}

// Run is a program's run on an input.
type Run struct {
	Program string
	Verdict Verdict // none if its answers could not be judged
	CPU     time.Duration
}

// Verdict is a contest's word for a run.
type Verdict string

// The verdicts.
const (
	Accepted     Verdict = "AC"
	WrongAnswer  Verdict = "WA"
	TimeLimit    Verdict = "TLE"
	OutputLimit  Verdict = "OLE"
	RuntimeError Verdict = "RE"
)

// Result is a word for what became of an input.
type Result string

// The results.
const (
	OK         Result = "ok"
	Skipped    Result = "skipped"
	Wrong      Result = "wrong"
	Invalid    Result = "invalid"
	Unfinished Result = "unfinished"
)

// Result returns the file's.
func (f *File) Result() Result {
	switch {
	case f.Err != nil && fault.IsBadInput(f.Err):
		return Invalid
	case f.Err != nil:
		return Unfinished
	case f.Judged != nil && !f.Judged.Passed:
		return Wrong
	case f.Skipped:
		return Skipped
	}
	return OK
}

// Fail takes any error. The file keeps the first of those with the highest exit status.
func (f *File) Fail(err error) {
	outranks := err != nil && f.Result() == Invalid && !fault.IsBadInput(err)
	if f.Err == nil || outranks {
		f.Err = err
	}
}

// FailedFiles counts those that give the run a status above 0.
func (r *Report) FailedFiles() (n int) {
	for i := range r.Files {
		if r.Files[i].Failed() {
			n++
		}
	}
	return n
}

// summary says on one line why a file has failed.
func (r *Report) summary(f *File) string {
	if f.Err != nil {
		return "not judged: " + quote.Line(r.Explain(f.Err))
	}
	return f.Judged.Summary
}

func (f *File) mismatches() []Mismatch {
	if f.Judged == nil {
		return nil
	}
	return f.Judged.Mismatches
}

func (f *File) run() *Run {
	if f.Judged == nil {
		return nil
	}
	return f.Judged.Run
}

// Failed reports whether the file gives the run a status above 0.
func (f *File) Failed() bool { return f.Result() != OK && f.Result() != Skipped }
