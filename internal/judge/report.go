package judge

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"

	"batch/internal/quote"
)

// Result is the verdict on one output.
type Result struct {
	Input, Output string
	Boards, Wrong int64
	Shown         []Mismatch
	Missing       bool  // there is no output to judge
	Err           error // why no verdict was reached
	Took          time.Duration
}

// Passed reports whether every answer was judged and right.
func (r *Result) Passed() bool { return r.Wrong == 0 && !r.Missing && r.Err == nil }

// Describe words a mismatch on one line, with its place in both files.
func (r *Result) Describe(m *Mismatch) string {
	text := fmt.Sprintf("%s:%d: expected %s, found %s", quote.Name(r.Output), m.OutputLine, m.Expected, m.Found)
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
	switch {
	case r.Missing:
		return "no answer file for " + quote.Name(r.Input)
	case r.Err != nil:
		return "not judged: " + quote.Line(r.Err.Error())
	case r.Wrong == 0:
		return quote.Count(r.Boards, "board") + ", all right"
	}
	total := quote.Count(r.Wrong, "wrong answer") + " for " + quote.Count(r.Boards, "board")
	if int64(len(r.Shown)) < r.Wrong {
		total += fmt.Sprintf(" (%d shown)", len(r.Shown))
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
func (r *Result) Report() string {
	verdict := "FAIL"
	if r.Passed() {
		verdict = "ok  "
	}
	return fmt.Sprintf("%s%s %s: %s\n", r.mismatches(), verdict, quote.Name(r.Output), r.Total())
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
		// Standard input is no file to point at.
		for _, m := range r.Shown {
			if r.Output == StdinName {
				add(r.Input, max(m.InputLine, 1), r.Describe(&m))
			} else {
				add(r.Output, m.OutputLine, r.Describe(&m))
			}
		}
		if !r.Passed() && len(r.Shown) == 0 {
			add(r.Input, 1, r.Total())
		}
	}
	return strings.Join(lines, "")
}

// StdinName is what reports call standard input.
const StdinName = "<stdin>"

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
