package main

import (
	"bytes"
	"cmp"
	"os"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/sys/outfile"
)

// sheet is one output of solve, which may hold the answers to several inputs.
type sheet struct {
	*solving
	output     *outfile.Output
	atTerminal bool
	answers    int64 // so far
	started    bool
	rows       rowsOutput
	histogram  answer.Histogram
}

func (s *solving) newSheet(output *outfile.Output, path string) *sheet {
	return &sheet{solving: s, output: output, atTerminal: isStdout(path) && console.IsTerminal(os.Stdout), rows: rowsOutput{output: output}}
}

// start writes any header, and returns the request for a source's answers.
func (s *sheet) start(source *io.Source, file string) (request answer.Request, err error) {
	request = s.request(source)
	wording := answer.Wording{Wording: s.wording(source), File: file, Follows: s.answers > 0, Kernel: s.kernel}
	switch {
	case len(s.fields) > 0:
		labels := answer.Labels{Fields: s.fields, Notation: s.notation}
		if labels.Rows, err = s.rows.start(source, s.names, request.OwnGoals); err == nil {
			request.Need, request.NewWriter = labels.Need(), labels.Writers()
		}
		return request, err
	case s.print == format.Histogram:
		request.Need, request.KeepParts = wording.Need(), true
		return request, nil
	case s.print == format.Steps && s.atTerminal:
		wording.Colour, wording.Width = console.WantsColour(os.Stdout), console.Width(os.Stdout)
	case s.print == format.CSV && !s.started:
		_, err = s.output.Write([]byte(format.CSVHeader))
	}
	s.started = true
	request.Need, request.NewWriter = wording.Need(), wording.Writers()
	return request, err
}

func (s *sheet) add(c *answer.Chunk) error {
	s.answers += c.Boards
	if s.print == format.Histogram {
		s.histogram.Add(c)
	}
	return s.rows.write(c.Text)
}

func (s *sheet) finish() error {
	if s.print != format.Histogram {
		return nil
	}
	h := &s.histogram
	text := h.AppendLines(nil)
	if s.atTerminal {
		others := []console.Bar{{Label: "unsolvable", Boards: h.Unsolvable}, {Label: "invalid", Boards: h.Invalid}, {Label: "unknown", Boards: h.Unknown}}
		text = []byte(chart(h.ByMoves, others...))
	}
	_, err := s.output.Write(text)
	return err
}

func chart(counts []int64, others ...console.Bar) string {
	return console.Chart(counts, others, cmp.Or(console.Width(os.Stdout), 80), console.WantsColour(os.Stdout))
}

// rowsOutput joins the rows of several inputs under the first one's header.
type rowsOutput struct {
	output  *outfile.Output
	first   *answer.Rows
	midLine bool // the last row had no line end
}

func (r *rowsOutput) start(source *io.Source, names []string, withGoals bool) (*answer.Rows, error) {
	rows, err := answer.NewRows(source, names, withGoals)
	switch {
	case err != nil:
		return nil, err
	case r.first == nil:
		r.first = rows
		return rows, r.write(rows.Head())
	case !rows.Continues(r.first):
		return nil, &fault.Input{
			Name: source.Name, Position: fault.Position{Line: 1, Column: 1}, LostSync: true,
			Message: "its fields are not those of the inputs before it, so its rows cannot join theirs",
		}
	case r.midLine:
		return rows, r.write([]byte("\n"))
	}
	return rows, nil
}

func (r *rowsOutput) write(text []byte) error {
	if len(text) > 0 {
		r.midLine = !bytes.ContainsAny(text[len(text)-1:], "\r\n")
	}
	_, err := r.output.Write(text)
	return err
}
