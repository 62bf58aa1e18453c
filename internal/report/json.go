package report

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"batch/internal/format"
	"batch/internal/sys/quote"
)

// WriteJSON writes one object, with a line for each file. It does so piece by piece, since there may be very many.
func (r *Report) WriteJSON(w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	put := func(layout string, args ...any) { _, _ = fmt.Fprintf(out, layout, args...) } // Flush has the error
	put(`{"version": %s, "command": %s, "status": %d, "workers": %d, "seconds": %s, "cpu_seconds": %s`,
		text(r.Version), text(r.Command), r.Status, r.Workers, seconds(r.Took), seconds(r.CPU))
	if r.Err != nil {
		put(`, "error": %s`, text(r.Explain(r.Err)))
	}
	if len(r.Trials) > 0 {
		var trials []string
		for _, t := range r.Trials {
			trials = append(trials, fmt.Sprintf(`{"workers": %d, "seconds": %s}`, t.Workers, seconds(t.Took)))
		}
		put(`, "trials": [%s], "best": %d`, strings.Join(trials, ", "), r.Best)
	}
	put(`, "files": [`)
	comma := ""
	for f := range r.entries {
		put("%s\n {%s}", comma, r.members(f))
		comma = ","
	}
	put("]}\n")
	return out.Flush()
}

func (r *Report) members(f *File) string {
	all := fmt.Sprintf(`"file": %s, "result": "%s", "boards": %d, "seconds": %s`, text(f.Name), f.Result(), f.Boards, seconds(f.Took))
	if f.Output != "" {
		all += `, "output": ` + text(f.Output)
	}
	if run := f.Run; run != nil {
		all += fmt.Sprintf(`, "program": %s, "cpu_seconds": %s, "peak_bytes": %d`, text(run.Program), seconds(run.CPU), run.Peak)
		if run.Verdict != "" {
			all += fmt.Sprintf(`, "verdict": "%s"`, run.Verdict)
		}
	}
	switch {
	case f.Err != nil:
		all += `, "error": ` + text(r.Explain(f.Err))
	case f.Failed() && len(f.mismatches()) > 0:
		all += `, "error": ` + text(f.Rejection.Summary+"; "+f.mismatches()[0].Text)
	case f.Failed():
		all += `, "error": ` + text(f.Rejection.Summary)
	}
	return all
}

func seconds(d time.Duration) string {
	return strconv.FormatFloat(d.Seconds(), 'f', 6, 64)
}

// text returns a JSON string that is safe in a CI log too. One that is not UTF-8 is given as messages quote it.
func text(s string) string {
	if !utf8.ValidString(s) {
		s = quote.Text(s)
	}
	return quote.Defuse(string(format.AppendJSONString(nil, s)), `\u005b`)
}
