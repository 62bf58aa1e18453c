// Package rows reads the formats in which a board is a row: CSV, JSON and lines.
//
// A row never borrows from another, so the work divides well. In turn, each worker
// has the Cutter end its block at the last whole row. Alone, its Parser then splits
// each row into fields and converts the board's, by a template where one fits and
// otherwise by the grammar. Runs of rows that are alike go through a skeleton instead.
// encoding/csv and encoding/json define what the splitters
// mean, and tests hold them to it.
package rows

import (
	"bytes"
	"encoding/json"

	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

const (
	// MaxRow is the limit on a row's bytes.
	MaxRow = 16 << 20
	// MaxDepth is the limit on the nesting of JSON.
	MaxDepth = 100
)

// Dialect says how a text is cut into rows and fields.
type Dialect struct {
	Format    format.Rows
	Delimiter byte      // of CSV; a space stands for any run of them
	OuterBars bool      // rows may open and close with the delimiter |, as in Markdown
	LineEnd   byte      // LF, after any CRs; or CR alone
	Document  *Document // if the JSON is one, and not lines
}

// Column is one field, or a run of fields with a cell each. The zero Column is none.
type Column struct {
	First, Count int // among a CSV row's fields, or in Plan.Paths
	Name         string
	Order        []int  // of a run's fields, if they are not that of the cells
	Fixed        []byte // if set, the text of every row's
}

// Plan says where the boards of some rows are.
type Plan struct {
	Dialect
	syntax.Grammar // its Shape is unknown if each row shows its own

	Board, Goal, Answer Column
	Paths               [][]string // the JSON fields that the columns need
	// GoalRows says that every second row is the goal of the one before.
	GoalRows bool

	Names []string // of the fields, if they have any
	Width int      // the fields of a CSV row
	// Head is the text above the first row. If it ends in a header, that row's
	// last field ends at HeaderEnd.
	Head      []byte
	HeaderEnd int
	// Header is passed over if it comes again. HeaderHasBoard says that it could pass for a row.
	Header         []byte
	HeaderHasBoard bool

	TakesText  bool  // comments, fences and a footer are passed over
	UsualCells int   // a last board with fewer cells and no line end was likely cut short
	OtherGoals []int // CSV fields that are named as goals, and must hold none
	Guesses
}

// Guesses are what package sniff makes of a text.
type Guesses struct {
	NewField func(syntax.Grammar) syntax.Field
	// Resembles reports whether a text may hold a board of some size, valid or not.
	Resembles func(text []byte, shape puzzle.Shape) bool
	// MayBeGoal does so for a field that is named as a goal.
	MayBeGoal func(text []byte) bool
	// NamesGoal, if set, picks the JSON keys that must hold no board.
	NamesGoal func(key string) bool
}

// IsBare reports whether the rows are the boards of a JSON list, with no fields.
func (p *Plan) IsBare() bool {
	return p.Document != nil && p.Board.Count == 1 && len(p.Paths[p.Board.First]) == 0
}

// split is one row.
type split struct {
	cases.Row
	fields     []cases.Span
	goals      []cases.Span // fields that are named as goals, and are not the plan's
	indent     int32        // bytes before an element of a list
	lineEnds   int64        // within it and at its end
	problem    string
	losesSync  bool // the problem stops the run
	incomplete bool // its end has not arrived
}

// reset starts a row that has so many line ends, and so many fields that are not found yet.
func (s *split) reset(lineEnds int64, fields int) {
	*s = split{fields: s.fields[:0], goals: s.goals[:0], lineEnds: lineEnds}
	for range fields {
		s.fields = append(s.fields, cases.Span{})
	}
}

// splitter finds the fields of the row that starts at some index of a text.
type splitter interface {
	split(row *split, text []byte, start int, atEnd bool)
}

func (p *Plan) newSplitter() splitter {
	switch {
	case p.Format == format.CSVRows:
		return &csvSplitter{p.Dialect, p.OtherGoals}
	case p.Document != nil:
		return &documentSplitter{newJSONSplitter(p), p.IsBare()}
	case p.Format == format.JSONRows:
		return newJSONSplitter(p)
	}
	return &lineSplitter{p.Dialect}
}

func span(start, end int) cases.Span { return cases.Span{Start: int32(start), End: int32(end)} }

// splitLine starts a row that takes one line, without its line end.
func (d *Dialect) splitLine(row *split, text []byte, start, fields int, atEnd bool) {
	end, next := len(text), len(text)
	if i := bytes.IndexByte(text[start:], d.LineEnd); i >= 0 {
		end, next = start+i, start+i+1
	}
	row.reset(1, fields)
	row.incomplete = end == next && !atEnd
	row.Span, row.Next = span(start, withoutReturns(text, start, end)), int32(next)
}

// withoutReturns moves the end of a line back before any CRs.
func withoutReturns(text []byte, start, end int) int {
	for end > start && text[end-1] == '\r' {
		end--
	}
	return end
}

type lineSplitter struct{ Dialect }

func (l *lineSplitter) split(row *split, text []byte, start int, atEnd bool) {
	l.splitLine(row, text, start, 1, atEnd)
	row.fields[0] = row.Span
}

// Unquote returns the value of a field as it is written. JSON's null is empty.
func (d *Dialect) Unquote(field []byte) []byte {
	isQuoted := len(field) >= 2 && field[0] == '"' && field[len(field)-1] == '"'
	switch {
	case d.Format == format.JSONRows && string(field) == "null":
		return nil
	case !isQuoted:
		return field
	case d.Format != format.JSONRows && bytes.IndexByte(field[1:len(field)-1], '"') >= 0:
		return bytes.ReplaceAll(field[1:len(field)-1], []byte(`""`), []byte(`"`))
	case d.Format == format.JSONRows && bytes.IndexByte(field, '\\') >= 0:
		var value string
		if json.Unmarshal(field, &value) == nil {
			return []byte(value)
		}
	}
	return field[1 : len(field)-1]
}
