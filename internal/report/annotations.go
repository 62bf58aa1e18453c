package report

import (
	"fmt"
	"strings"

	"batch/internal/sys/quote"
)

// maxAnnotations is the most errors that GitHub shows for one step.
const maxAnnotations = 10

// Annotations returns GitHub Actions commands for the first failures.
func (r *Report) Annotations() string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var lines []string
	add := func(m Mismatch, program string) {
		if program != "" {
			m.Text = quote.Name(program) + ": " + m.Text
		}
		if len(lines) < maxAnnotations {
			lines = append(lines, fmt.Sprintf("::error file=%s,line=%d,title=batch %s::%s\n",
				quote.Line(property.Replace(m.File)), m.Line, r.Command, data.Replace(m.Text)))
		}
	}
	for f, program := range r.entries {
		programFailed := f.Run != nil && f.Run.Verdict != WrongAnswer
		mismatchesTellAll := len(f.mismatches()) > 0 && f.Err == nil && !programFailed
		if f.Failed() && !mismatchesTellAll {
			add(Mismatch{File: f.Name, Line: 1, Text: r.summary(f)}, program)
		}
		for _, m := range f.mismatches() {
			add(m, program)
		}
	}
	return strings.Join(lines, "")
}
