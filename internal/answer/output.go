package answer

import (
	"bytes"

	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/sys/outfile"
)

// output is one of a job, which may hold the answers to several inputs.
type output struct {
	*solving
	RowsOutput
	histogram        Histogram
	follows          bool // the next answers follow those of another input
	blankLineBetween bool // the answers of two inputs
}

func (s *solving) newOutput(file *outfile.Output) *output {
	return &output{solving: s, RowsOutput: RowsOutput{File: file}}
}

// start writes any header above a source's answers. The rows are nil unless they are written back.
func (o *output) start(source *io.Source, rows *Rows) error {
	if rows != nil {
		return o.Start(source, rows)
	}
	wording := o.Wording(source)
	o.blankLineBetween = wording.PartsAnswers()
	if o.Print == format.CSV && o.File.Written() == 0 {
		return o.Add([]byte(format.CSVHeader))
	}
	return nil
}

func (o *output) add(text []byte) error {
	if len(text) > 0 && o.follows && o.blankLineBetween {
		o.follows = false
		if err := o.Add([]byte("\n")); err != nil {
			return err
		}
	}
	return o.Add(text)
}

func (o *output) endInput() { o.follows = o.File.Written() > 0 }

func (o *output) finish() error {
	if o.Print != format.Histogram {
		return nil
	}
	h := &o.histogram
	text := h.AppendLines(nil)
	if o.atTerminal {
		others := []console.Bar{{Label: "unsolvable", Boards: h.Unsolvable}, {Label: "invalid", Boards: h.Invalid}, {Label: "unknown", Boards: h.Unknown}}
		text = []byte(console.Chart(h.ByMoves, others...))
	}
	return o.Add(text)
}

// RowsOutput joins the rows of several inputs under the first one's header.
type RowsOutput struct {
	File    *outfile.Output
	first   *Rows
	midLine bool // the last row had no line end
}

// Start writes any header above the rows of the next input.
func (r *RowsOutput) Start(source *io.Source, rows *Rows) error {
	switch {
	case r.first == nil:
		r.first = rows
		return r.Add(rows.Head())
	case !rows.Continues(r.first):
		return &fault.Input{
			Name: source.Name, Position: fault.LineStart(1), LostSync: true,
			Message: "its fields are not those of the inputs before it, so its rows cannot join theirs",
		}
	case r.midLine:
		return r.Add([]byte("\n"))
	}
	return nil
}

// Add writes some text.
func (r *RowsOutput) Add(text []byte) error {
	if len(text) > 0 {
		r.midLine = !bytes.ContainsAny(text[len(text)-1:], "\r\n")
	}
	_, err := r.File.Write(text)
	return err
}
