package check

import (
	"fmt"
	"slices"
	"strings"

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
	Run        *report.Run
	Remark     string
	NotStarted bool // the shell cannot find or start it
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
	if r.hasVerdict() {
		return fmt.Sprintf("%s (%.3f s)", r.summary(), r.Run.Took.Seconds())
	}
	return r.summary()
}

func (r *Result) hasVerdict() bool { return r.Run != nil && r.Run.Verdict != "" }

func (r *Result) summary() string {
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
	return total
}

// Mismatches has a line for each one that is shown.
func (r *Result) Mismatches() string {
	var text strings.Builder
	for i := range r.Shown {
		text.WriteString(r.Describe(&r.Shown[i]) + "\n")
	}
	return text.String()
}

// Detail is how much a verdict's line says of a program's run.
type Detail int

// The details. Each has all that the one before has.
const (
	PassOrFail Detail = iota
	WithUsage         // and the contest's word
	WithProgram
)

// Verdict is the line that ends the result for a person.
func (r *Result) Verdict(detail Detail) string {
	word, name, total := "FAIL", quote.Name(r.Name()), r.Total()
	if r.Passed() {
		word = "ok"
	}
	if run := r.Run; detail >= WithUsage && r.hasVerdict() {
		word = string(run.Verdict)
		total = fmt.Sprintf("%s (%.3f s, %.3f s of CPU, %v)", r.summary(), run.Took.Seconds(), run.CPU.Seconds(), run.Peak)
	}
	if detail == WithProgram {
		name = quote.Name(r.Run.Program) + " on " + name
	}
	return fmt.Sprintf("%-4s %s: %s\n", word, name, total)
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

// enterAll puts the results of an input into its entry of the report.
func enterAll(results []Result, entry *report.File) {
	if len(results) == 1 {
		results[0].enter(entry)
		return
	}
	perProgram := slices.Repeat([]report.File{*entry}, len(results))
	for i := range results {
		results[i].enter(&perProgram[i])
	}
	entry.PerProgram = perProgram
}

func (r *Result) enter(entry *report.File) {
	if entry.Run = r.Run; r.Run != nil {
		entry.Took = r.Run.Took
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
