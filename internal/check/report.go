package check

import (
	"fmt"
	"strings"
	"time"

	"batch/internal/report"
	"batch/internal/sys/infile"
	"batch/internal/sys/quote"
)

// Result is the verdict on one output.
type Result struct {
	Input, Output string
	Score
	// Failure is why the output fails whatever its answers: it is not there, or its program failed.
	Failure string
	Err     error // why no verdict was reached

	// These are set if a program was to be run on the input.
	Run    *report.Run
	Took   time.Duration
	Remark string
}

// Passed reports whether every answer was judged and right.
func (r *Result) Passed() bool { return r.Wrong == 0 && r.Failure == "" && r.Err == nil }

// Describe words a mismatch on one line, with its place in both files.
func (r *Result) Describe(m *Mismatch) string {
	place := fmt.Sprintf("%s:%d: ", quote.Name(r.Output), m.OutputLine)
	if m.Summary != "" {
		return place + m.Summary
	}
	text := place + "expected " + m.Expected + ", found " + m.Found
	if m.Why != "" {
		text += ": " + m.Why
	}
	if m.Board == 0 {
		return text + " (after the last board of " + quote.Name(r.Input) + ")"
	}
	return fmt.Sprintf("%s (board %d at %s:%d: %s)", text, m.Board, quote.Name(r.Input), m.InputLine, m.Tiles)
}

// Total sums the result up, without naming the output.
func (r *Result) Total() string {
	total := quote.Count(r.Wrong, "wrong answer") + " for " + quote.Count(r.Boards, "board")
	switch {
	case r.Err != nil:
		return "not judged: " + quote.Line(r.Err.Error())
	case r.Failure != "":
		total = r.Failure
	case r.Wrong == 0:
		total = quote.Count(r.Boards, "board") + ", all right"
	case r.Unshown > 0:
		total += fmt.Sprintf(" (%d shown)", len(r.Shown))
	}
	if r.Remark != "" {
		total += "; " + r.Remark
	}
	if r.Run != nil {
		total += fmt.Sprintf(" (%.3f s)", r.Took.Seconds())
	}
	return total
}

func (r *Result) mismatches() string {
	var text strings.Builder
	for i := range r.Shown {
		text.WriteString(r.Describe(&r.Shown[i]) + "\n")
	}
	return text.String()
}

// Report is the result for a person: each mismatch shown, then the verdict.
func (r *Result) Report() string { return r.mismatches() + r.Verdict() + "\n" }

// Verdict is the last line of the report.
func (r *Result) Verdict() string {
	word := "FAIL"
	if r.Passed() {
		word = "ok  "
	}
	return fmt.Sprintf("%s %s: %s", word, quote.Name(r.Name()), r.Total())
}

// Name returns the file that the result goes by.
func (r *Result) Name() string {
	if r.Run != nil {
		return r.Input
	}
	return r.Output
}

// outputName is what reports call the output of a program that was run.
const outputName = "<output>"

// Enter puts the result into its input's entry of the report.
func (r *Result) Enter(entry *report.File) {
	if entry.Run = r.Run; r.Run != nil {
		entry.Took = r.Took
	} else if r.Output != r.Input {
		entry.Output = r.Output
	}
	if r.Passed() {
		return
	}
	entry.Rejection = &report.Rejection{Summary: r.Total()}
	for i := range r.Shown {
		m := &r.Shown[i]
		at := report.Mismatch{File: r.Output, Line: m.OutputLine, Text: r.Describe(m)}
		// Standard input and a program's output are no files to point at.
		if r.Output == infile.StdinName || r.Run != nil {
			at.File, at.Line = r.Input, max(m.InputLine, 1)
		}
		entry.Rejection.Mismatches = append(entry.Rejection.Mismatches, at)
	}
}
