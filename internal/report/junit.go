package report

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"

	"batch/internal/sys/quote"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class      string           `xml:"classname,attr"`
	Name       string           `xml:"name,attr"`
	Time       string           `xml:"time,attr"`
	Properties *[]junitProperty `xml:"properties>property"`
	Failure    *junitProblem    `xml:"failure"`
	Error      *junitProblem    `xml:"error"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns an XML report with a test case for each entry.
func (r *Report) JUnit() ([]byte, error) {
	seconds := func(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
	suite := junitSuite{Name: "batch"}
	var took time.Duration
	for f, program := range r.entries {
		c := junitCase{Class: "batch", Name: quote.Name(f.Name), Time: seconds(f.Took)}
		if program != "" {
			c.Class = quote.Name(program)
		}
		if run := f.Run; run != nil && run.Verdict != "" {
			c.Properties = &[]junitProperty{{"verdict", string(run.Verdict)}, {"cpu_seconds", seconds(run.CPU)}, {"peak_bytes", fmt.Sprint(int64(run.Peak))}}
		}
		if f.Err != nil {
			c.Error = r.problem(f)
			suite.Errors++
		} else if f.Failed() {
			c.Failure = r.problem(f)
			suite.Failures++
		}
		suite.Cases, took = append(suite.Cases, c), took+f.Took
	}
	suite.Tests, suite.Time = len(suite.Cases), seconds(took)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}

func (r *Report) problem(f *File) *junitProblem {
	var lines []string
	for _, m := range f.mismatches() {
		lines = append(lines, m.Text)
	}
	summary := r.summary(f)
	return &junitProblem{Message: summary, Text: strings.Join(append(lines, summary), "\n")}
}
