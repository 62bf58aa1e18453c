// Package sniff makes every guess about a file. Guess is a pure function from the
// file's first bytes and the flags to a Plan, which the readers follow without guessing.
//
// Each rule looks no further than it must, so that a program which sends one board
// through a pipe and waits gets its answer. docs/formats.md lists the rules.
package sniff

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/io/scan"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/quote"
)

// Prefix is the start of a text.
type Prefix interface {
	// Peek returns at least its first n bytes, unless it is shorter.
	Peek(n int) []byte
	// Arrived returns as much of its start as can be had without waiting for a writer.
	Arrived() []byte
}

// Switch is a flag that may be left out.
type Switch uint8

// The states of a Switch.
const (
	Unset Switch = iota
	On
	Off
)

// Options is what the flags say about a file.
type Options struct {
	Name      string
	Format    format.Format
	Shape     puzzle.Shape // unknown if the file decides
	Blank     string
	Paired    bool // each board is followed by its goal
	KeepGoing bool
	Strict    bool // only the format's exact layout is allowed

	Column, GoalColumn, AnswerColumn string
	Header                           Switch
	IgnoreGoals                      bool // a column of goals is not wanted
	// PreferRows reads a file as rows if it can be read either way, since they are to be written back.
	PreferRows bool
}

// Plan says how to read a file. It has either a Stream or Rows.
type Plan struct {
	Start  int // the first byte to read
	At     fault.Position
	Stream *scan.Plan
	Rows   *rows.Plan

	Shape     puzzle.Shape // of the first board
	HashBlank bool         // the first board has # for its blank
	Bare      bool         // a stream with no count, title or label
	Notes     []string
}

// HasGoals reports whether each board comes with its own.
func (p *Plan) HasGoals() bool {
	if p.Rows != nil {
		return p.Rows.Goal.Count > 0 || p.Rows.GoalRows
	}
	return p.Stream.Paired
}

// Blank returns the file's own spelling of the blank, if it has one.
func (p *Plan) Blank() string {
	if p.Rows != nil {
		return p.Rows.Blank
	}
	return p.Stream.Blank
}

// maxPrefix is as far as any rule looks. It leaves room for a title and the longest row.
const maxPrefix = rows.MaxRow + 2*maxTitles

// file is a text and its flags, while a plan is made.
type file struct {
	Options
	prefix Prefix
}

func (f *file) peek(n int) []byte {
	text := f.prefix.Peek(min(n, maxPrefix))
	return text[:min(len(text), maxPrefix)]
}

// hasAt reports whether some text stands at an offset. It waits only while that may yet be so.
func (f *file) hasAt(offset int, want []byte) bool {
	for n := offset; ; {
		text := f.peek(n + 1)
		found := text[min(offset, len(text)):]
		if len(text) <= n || len(found) >= len(want) || !bytes.HasPrefix(want, found) {
			return bytes.HasPrefix(found, want)
		}
		n = len(text)
	}
}

// mayGuess reports whether no format has settled what a file is.
func (f *file) mayGuess() bool { return f.Format.Name == format.Auto && !f.Strict }

func (f *file) fault(at fault.Position, board int64, message string) error {
	return &fault.Input{Name: f.Name, Position: at, Board: board, Message: message}
}

func (f *file) note(line int64, layout string, args ...any) string {
	return fmt.Sprintf("%s:%d: ", quote.Name(f.Name), line) + fmt.Sprintf(layout, args...)
}

// Guess returns the plan for a text.
func Guess(prefix Prefix, o Options) (*Plan, error) {
	f := &file{o, prefix}
	namesColumns := o.Column != "" || o.GoalColumn != "" || o.AnswerColumn != "" || o.Header != Unset
	switch {
	case o.Format.Rows == format.LineRows:
		return f.planLines(), nil
	case o.Format.Rows == format.JSONRows, (f.mayGuess() || namesColumns && o.Format.Rows == "") && f.startsWithObject():
		return f.sampleJSON().plan()
	case o.Format.Rows == format.CSVRows || namesColumns:
		return f.sampleCSV().plan()
	}

	if f.mayGuess() {
		if table := f.headedTable(); table != nil {
			return table.plan()
		}
	}
	stream := f.planStream()
	if !f.mayGuess() || !stream.mayBeRows() {
		return stream.plan, stream.err
	}
	if table := f.sampleCSV(); table.outranks(stream) {
		return table.plan()
	}
	return stream.plan, stream.err
}

// blankSigns may stand for the blank, as may the number of cells.
var blankSigns = []string{".", "*", "b", "B", "-1", "null", "None"}

func allBlankGuesses() []string {
	all := slices.Clone(blankSigns)
	for cells := 4; cells <= puzzle.MaxCells; cells++ {
		if len(puzzle.ShapesOf(cells)) > 0 {
			all = append(all, strconv.Itoa(cells))
		}
	}
	return all
}

// blankGuesses lists those that a text holds.
func blankGuesses(text []byte) []string {
	return slices.DeleteFunc(allBlankGuesses(), func(guess string) bool { return !bytes.Contains(text, []byte(guess)) })
}

// suits reports whether a guessed blank may be that of a board: a number must be that of its cells.
func suits(blank string, cells int) bool {
	return blank == "" || syntax.ClassOf[blank[0]] != syntax.Digit || blank == strconv.Itoa(cells)
}

func (f *file) blankNote(line int64, blank string) string {
	return f.note(line, "taking %s for the blank; --blank names it", quote.Text(blank))
}
