package answer

import (
	"bytes"
	"os"

	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/sys/outfile"
)

// output is one of a job, which may hold the answers to several inputs.
type output struct {
	*solving
	atTerminal bool
	answers    int64 // so far
	started    bool
	rows       RowsOutput
	histogram  Histogram
	// inputChanged says that it answers other content than a resumed run would.
	inputChanged bool
}

func (s *solving) newOutput(file *outfile.Output, path string) *output {
	return &output{solving: s, atTerminal: outfile.IsStdout(path) && console.IsTerminal(os.Stdout), rows: RowsOutput{File: file}}
}

// start writes any header, and returns the request for a source's answers.
func (o *output) start(source *io.Source, file string) (request Request, err error) {
	request = o.Request(source)
	wording := Wording{Wording: o.Wording(source), File: file, Follows: o.answers > 0, Kernel: o.Engine.Kernel}
	switch {
	case len(o.Fields) > 0:
		labels := Labels{Fields: o.Fields, Notation: o.Notation}
		if labels.Rows, err = o.rows.Start(source, o.Names, request.OwnGoals); err == nil {
			request.Need, request.NewWriter = labels.Need(), labels.Writers()
		}
		return request, err
	case o.Print == format.Histogram:
		request.Need, request.KeepParts = wording.Need(), true
		return request, nil
	case o.Print == format.Steps && o.atTerminal:
		wording.Colour, wording.Width = console.WantsColour(os.Stdout), console.Width(os.Stdout)
	case o.Print == format.CSV && !o.started:
		_, err = o.rows.File.Write([]byte(format.CSVHeader))
	}
	o.started = true
	request.Need, request.NewWriter = wording.Need(), wording.Writers()
	return request, err
}

func (o *output) add(c *Chunk) error {
	o.answers += c.Boards
	if o.Print == format.Histogram {
		o.histogram.Add(c)
	}
	return o.rows.Add(c.Text)
}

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
	_, err := o.rows.File.Write(text)
	return err
}

// RowsOutput joins the rows of several inputs under the first one's header.
type RowsOutput struct {
	File    *outfile.Output
	first   *Rows
	midLine bool // the last row had no line end
}

// Start writes any header, and returns the rows of the next input.
func (r *RowsOutput) Start(source *io.Source, names []string, withGoals bool) (*Rows, error) {
	rows, err := NewRows(source, names, withGoals)
	switch {
	case err != nil:
		return nil, err
	case r.first == nil:
		r.first = rows
		return rows, r.Add(rows.Head())
	case !rows.Continues(r.first):
		return nil, &fault.Input{
			Name: source.Name, Position: fault.LineStart(1), LostSync: true,
			Message: "its fields are not those of the inputs before it, so its rows cannot join theirs",
		}
	case r.midLine:
		return rows, r.Add([]byte("\n"))
	}
	return rows, nil
}

// Add writes some text.
func (r *RowsOutput) Add(text []byte) error {
	if len(text) > 0 {
		r.midLine = !bytes.ContainsAny(text[len(text)-1:], "\r\n")
	}
	_, err := r.File.Write(text)
	return err
}
