// Package report tells machines what became of each input of a run: as JSON, as
// JUnit's XML, and as annotations for GitHub Actions. All three are written from one
// Report, and none lets a name or a message be taken for anything but text.
package report

import (
	"slices"
	"time"

	"batch/internal/fault"
	"batch/internal/sys/mem"
	"batch/internal/sys/quote"
)

// Report is the account of a run.
type Report struct {
	Version, Command string
	Status           int
	Workers          int
	Took, CPU        time.Duration
	Err              error // that has ended the run
	// IsWanted says that it is to be written. Otherwise it keeps no Files, and only counts them.
	IsWanted   bool
	Files      []File
	InputCount int
	failed     map[int]bool // by index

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
	Err     error // why it is invalid or unfinished

	Rejection *Rejection // if its answers were judged, and did not pass
	Run       *Run       // if a program was to give them
	// PerProgram, if several programs were to give them, has the entries that stand in place of this one.
	PerProgram []File
}

// Rejection says why somebody's answers to an input do not pass.
type Rejection struct {
	Summary    string
	Mismatches []Mismatch // the first ones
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
	Usage
}

// Usage is what a program and its children have taken.
type Usage struct {
	Took, CPU time.Duration
	Peak      mem.Size // resident
}

// Verdict is a contest's word for a run.
type Verdict string

// The verdicts.
const (
	Accepted     Verdict = "AC"
	WrongAnswer  Verdict = "WA"
	TimeLimit    Verdict = "TLE"
	MemoryLimit  Verdict = "MLE"
	OutputLimit  Verdict = "OLE"
	RuntimeError Verdict = "RE"
)

// Verdicts lists them all.
func Verdicts() []Verdict {
	return []Verdict{Accepted, WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError}
}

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

// Result says what became of the input.
func (f *File) Result() Result {
	switch {
	case f.Err != nil && fault.IsBadInput(f.Err):
		return Invalid
	case f.Err != nil:
		return Unfinished
	case f.Rejection != nil:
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

// Start makes an entry for each of so many inputs, which stays as it is if the run ends before that one.
func (r *Report) Start(inputs int, nameOf func(index int) string) {
	r.InputCount, r.failed = inputs, map[int]bool{}
	if r.IsWanted {
		r.Files = make([]File, inputs)
	}
	for i := range r.Files {
		r.Files[i] = File{Name: nameOf(i), Skipped: true}
	}
}

// Enter takes what became of an input.
func (r *Report) Enter(index int, f *File) {
	if r.IsWanted {
		r.Files[index] = *f
	}
	if f.Failed() || slices.ContainsFunc(f.PerProgram, func(own File) bool { return own.Failed() }) {
		r.failed[index] = true
	}
}

// entries yields those that are written, each with its program if there are several.
func (r *Report) entries(yield func(f *File, oneOfSeveral string) bool) {
	for i := range r.Files {
		f := &r.Files[i]
		if len(f.PerProgram) == 0 && !yield(f, "") {
			return
		}
		for k := range f.PerProgram {
			if own := &f.PerProgram[k]; !yield(own, own.Run.Program) {
				return
			}
		}
	}
}

// Unwritten amends the entry of an input whose output could not be put in place after all.
func (r *Report) Unwritten(index int, err error) {
	if r.IsWanted {
		r.Files[index].Fail(err)
		r.Files[index].Output = ""
	}
	r.failed[index] = true
}

// FailedFiles counts the inputs that give the run a status above 0.
func (r *Report) FailedFiles() int { return len(r.failed) }

// summary says on one line why a file has failed.
func (r *Report) summary(f *File) string {
	if f.Err != nil {
		return "not judged: " + quote.Line(r.Explain(f.Err))
	}
	return f.Rejection.Summary
}

func (f *File) mismatches() []Mismatch {
	if f.Rejection == nil {
		return nil
	}
	return f.Rejection.Mismatches
}

// Failed reports whether the file gives the run a status above 0.
func (f *File) Failed() bool { return f.Result() != OK && f.Result() != Skipped }
