package rows

import (
	"bytes"
	"cmp"
	"fmt"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/scan"
	"batch/internal/sys/quote"
)

// deviation holds the row in hand to the exact text of its case, which is nil for the glue of a document.
func (p *Parser) deviation(want []byte) *fault.Input {
	found, line := p.text[p.row.Start:p.row.Next], p.at.Line
	switch {
	case p.plan.Document == nil:
	case want == nil && line == 1:
		want = []byte(format.ListOpen)
	case want == nil:
		want = []byte(format.ListClose)
	default:
		want = bytes.TrimSuffix(want, []byte("\n"))
		if rest, hasGap := bytes.CutPrefix(found, []byte(format.ListGap)); hasGap {
			found, line = rest, line+1
		}
	}
	return Deviation(p.options.Name, line, found, want)
}

// Deviation returns the first place in which a line differs from the exact one, or nil.
func Deviation(name string, line int64, found, want []byte) *fault.Input {
	same := 0
	for same < min(len(found), len(want)) && found[same] == want[same] {
		same++
	}
	if same == len(found) && same == len(want) {
		return nil
	}
	wanted := cmp.Or(string(want[same:]), "\n")
	return &fault.Input{
		Name: name, Position: fault.Position{Line: line, Column: int64(same) + 1},
		Message: fmt.Sprintf("want %s, found %s; the exact line is %s", scan.NameOf(wanted), scan.NameOf(string(found[same:])), quote.Text(string(want))),
	}
}
