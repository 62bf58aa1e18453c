package format

import (
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"batch/internal/puzzle"
)

// Print is what is printed for each board.
type Print string

// What can be printed. MovesAndPath is one judge's, and no value of --print.
const (
	Moves        Print = "moves"
	Path         Print = "path"
	Steps        Print = "steps"
	CSV          Print = "csv"
	JSONL        Print = "jsonl"
	MovesAndPath Print = "moves and path"
)

// Prints lists the values of --print.
func Prints() []Print { return []Print{Moves, Path, Steps, CSV, JSONL} }

// NeedsPath reports whether an Answer must carry its path.
func (p Print) NeedsPath() bool { return p != Moves && p != CSV }

// CSVHeader stands once above CSV answers.
const CSVHeader = "board,moves\n"

// Wording is how answers are written.
type Wording struct {
	Print      Print
	Unsolvable string
	Numbered   bool // "Case k: " first
	Parted     bool // a blank line between cases
	Capitals   bool // of a path
	Colour     bool // of Steps
	Width      int  // of Steps, in columns
}

// Outcome is what became of a board.
type Outcome uint8

// The outcomes.
const (
	Solved Outcome = iota
	Unsolvable
	Invalid // it is no board
	Unknown // the search ran out of time
)

// Answer is all that can be printed about one board.
type Answer struct {
	File    string
	Index   int64 // in its file, from 1
	Follows bool  // another answer stands before it in the output
	Shape   puzzle.Shape
	Board   puzzle.Board
	Outcome Outcome
	Moves   int
	Path    []byte
	Error   string // why it is Invalid or Unknown
}

// Append writes an answer.
func (w *Wording) Append(dst []byte, a *Answer) []byte {
	switch w.Print {
	case Steps:
		return w.appendSteps(dst, a)
	case JSONL:
		return appendJSON(dst, a)
	case CSV:
		return appendCSV(dst, a)
	}
	if w.Parted && a.Follows {
		dst = append(dst, '\n')
	}
	if w.Numbered {
		dst = append(strconv.AppendInt(append(dst, "Case "...), a.Index, 10), ": "...)
	}
	switch {
	case a.Outcome != Solved:
		dst = append(dst, a.Outcome.word(w.Unsolvable)...)
	case w.Print == Path:
		dst = w.appendPath(dst, a.Path)
	default:
		dst = strconv.AppendInt(dst, int64(a.Moves), 10)
	}
	if w.Print == MovesAndPath {
		dst = w.appendPath(append(dst, '\n'), a.Path)
	}
	return append(dst, '\n')
}

func (o Outcome) word(unsolvable string) string {
	return [...]string{Unsolvable: unsolvable, Invalid: "invalid", Unknown: "unknown"}[o]
}

func (w *Wording) appendPath(dst, path []byte) []byte {
	if !w.Capitals {
		return append(dst, path...)
	}
	for _, letter := range path {
		dst = append(dst, letter-'a'+'A')
	}
	return dst
}

func appendCSV(dst []byte, a *Answer) []byte {
	dst = append(a.Board.Append(dst, ' '), ',')
	if a.Outcome == Solved {
		dst = strconv.AppendInt(dst, int64(a.Moves), 10)
	} else {
		dst = append(dst, a.Outcome.word("-1")...)
	}
	return append(dst, '\n')
}

func appendJSON(dst []byte, a *Answer) []byte {
	dst = appendJSONString(append(dst, `{"file":`...), a.File)
	dst = strconv.AppendInt(append(dst, `,"index":`...), a.Index, 10)
	if a.Outcome == Invalid || a.Outcome == Unknown {
		return append(appendJSONString(append(dst, `,"error":`...), a.Error), "}\n"...)
	}
	dst = a.Board.Append(append(dst, `,"board":[`...), ',')
	if a.Outcome == Unsolvable {
		return append(dst, `],"solvable":false,"moves":null,"path":null}`+"\n"...)
	}
	dst = strconv.AppendInt(append(dst, `],"solvable":true,"moves":`...), int64(a.Moves), 10)
	return append(append(append(dst, `,"path":"`...), a.Path...), "\"}\n"...)
}

// appendJSONString escapes all that is unprintable, where encoding/json would
// let DEL and the C1 controls through, and does not allocate.
func appendJSONString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case ' ' <= r && r <= '~' || strconv.IsPrint(r):
			dst = utf8.AppendRune(dst, r)
		default:
			for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
				dst = append(dst, '\\', 'u', hex[unit>>12], hex[unit>>8&15], hex[unit>>4&15], hex[unit&15])
			}
		}
	}
	return append(dst, '"')
}
