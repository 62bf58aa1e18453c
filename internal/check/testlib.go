package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"batch/internal/fault"
	"batch/internal/sys/infile"
	"batch/internal/sys/quote"
)

// This file follows InStream::quit in testlib.h (github.com/MikeMirzayanov/testlib), as it is built by default.

// TestlibStatus is the exit status of a checker.
type TestlibStatus int

// The statuses.
const (
	TestlibOK TestlibStatus = iota
	TestlibWrongAnswer
	TestlibWrongFormat
	TestlibFail
)

// TestlibVerdict is what a checker tells.
type TestlibVerdict struct {
	Status  TestlibStatus
	Message string
}

// JudgeForTestlib judges an output, and any answer of the jury.
func (c *Checker) JudgeForTestlib(ctx context.Context, input, output string, jury ...string) TestlibVerdict {
	verdict := func(status TestlibStatus, message string) TestlibVerdict {
		return TestlibVerdict{status, quote.Line(message)}
	}
	result, err := c.JudgeBesideJury(ctx, input, c.Submission(output), jury...)
	failure := fault.Unreadable(err)
	isOnlyOutput := output != input && !slices.Contains(jury, output)
	switch {
	case failure != nil && failure.Name == infile.Name(output) && isOnlyOutput:
		return verdict(TestlibWrongFormat, c.Out.Explain(err))
	case err != nil:
		return verdict(TestlibFail, c.Out.Explain(err))
	case result.Passed():
		return verdict(TestlibOK, result.Total())
	}
	first := &result.Shown[0]
	message := result.Describe(first)
	switch first.Kind {
	case Missing:
		return verdict(TestlibWrongFormat, "Unexpected end of file - "+message)
	case surplus:
		return verdict(TestlibWrongFormat, "Extra information in the output file - "+message)
	case Unreadable:
		return verdict(TestlibWrongFormat, message)
	}
	return verdict(TestlibWrongAnswer, message)
}

// Line is the verdict for standard error.
func (v TestlibVerdict) Line() string {
	return [...]string{"ok", "wrong answer", "wrong output format", "FAIL"}[v.Status] + " " + v.Message
}

// Report is the verdict for a file: the bare message, or the XML of -appes.
func (v TestlibVerdict) Report(asXML bool) []byte {
	if !asXML {
		return []byte(v.Message)
	}
	escapes := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")
	var text strings.Builder
	for _, r := range escapes.Replace(v.Message) {
		// The declared encoding is testlib's, so all but ASCII is written by number.
		if r > '~' {
			fmt.Fprintf(&text, "&#%d;", r)
		} else {
			text.WriteRune(r)
		}
	}
	outcome := [...]string{"accepted", "wrong-answer", "presentation-error", "fail"}[v.Status]
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="windows-1251"?><result outcome = "%s">%s</result>`+"\n", outcome, text.String())
}
