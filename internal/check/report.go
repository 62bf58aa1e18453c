package check

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"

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
	Took    time.Duration

	// These are set if a program was run on the input, and Took is its time.
	Ran    bool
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
	if r.Ran {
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
	if r.Ran {
		return r.Input
	}
	return r.Output
}

// MaxAnnotations is the most errors that GitHub shows for one step.
const MaxAnnotations = 10

// Annotations returns GitHub Actions commands for the first failures.
func Annotations(results []Result) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var lines []string
	add := func(file string, line int64, message string) {
		if len(lines) < MaxAnnotations {
			lines = append(lines, fmt.Sprintf("::error file=%s,line=%d,title=batch check::%s\n",
				quote.Line(property.Replace(file)), line, data.Replace(message)))
		}
	}
	for i := range results {
		r := &results[i]
		if r.Failure != "" || r.Err != nil && len(r.Shown) == 0 || r.Wrong > 0 && len(r.Shown) == 0 {
			add(r.Input, 1, r.Total())
		}
		// Standard input and a program's output are no files to point at.
		for _, m := range r.Shown {
			if r.Output == infile.StdinName || r.Ran {
				add(r.Input, max(m.InputLine, 1), r.Describe(&m))
			} else {
				add(r.Output, m.OutputLine, r.Describe(&m))
			}
		}
	}
	return strings.Join(lines, "")
}

// outputName is what reports call the output of a program that was run.
const outputName = "<output>"

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns an XML report with a test case for each result.
func JUnit(results []Result) ([]byte, error) {
	seconds := func(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
	suite := junitSuite{Name: "batch", Tests: len(results)}
	var took time.Duration
	for i := range results {
		r := &results[i]
		c := junitCase{Class: "batch", Name: quote.Name(r.Input), Time: seconds(r.Took)}
		problem := &junitProblem{r.Total(), r.mismatches() + r.Total()}
		if r.Err != nil {
			c.Error = problem
			suite.Errors++
		} else if !r.Passed() {
			c.Failure = problem
			suite.Failures++
		}
		suite.Cases, took = append(suite.Cases, c), took+r.Took
	}
	suite.Time = seconds(took)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}

// TestlibXML returns a verdict as testlib's checkers write it with -appes.
func TestlibXML(outcome, message string) []byte {
	var text strings.Builder
	for _, r := range message {
		// The declared encoding is testlib's, so all but ASCII is written by number.
		if r > '~' || strings.ContainsRune(`<>&"`, r) {
			fmt.Fprintf(&text, "&#%d;", r)
		} else {
			text.WriteRune(r)
		}
	}
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="windows-1251"?><result outcome = "%s">%s</result>`+"\n", outcome, text.String())
}
