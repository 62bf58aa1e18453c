package format

import (
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"batch/internal/puzzle"
)

// Print is what is printed for each board.
type Print string

// What can be printed. MovesAndPath is one judge's, and cannot be asked for.
const (
	Moves        Print = "moves"
	Path         Print = "path"
	Steps        Print = "steps"
	CSV          Print = "csv"
	JSONL        Print = "jsonl"
	Histogram    Print = "histogram"
	MovesAndPath Print = "moves and path"
)

// Prints lists those that can be asked for.
func Prints() []Print { return []Print{Moves, Path, Steps, CSV, JSONL, Histogram} }

// NeedsPath reports whether an Answer must carry its path.
func (p Print) NeedsPath() bool { return p != Moves && p != CSV && p != Histogram }

// CSVHeader stands once above CSV answers.
const CSVHeader = "board,moves\n"

// Wording is how answers are written.
type Wording struct {
	Print      Print
	Unsolvable string
	Numbered   bool // "Case k: " first
	Parted     bool // a blank line between cases
	Capitals   bool // of a path
	Notation   Notation
	ShowGoal   bool // in JSONL
	ShowBounds bool // in JSONL: whether an answer is optimal, and its lower bound
	Colour     bool // of Steps
	Width      int  // of Steps, in columns
}

// PartsAnswers reports whether an empty line stands between two answers.
func (w *Wording) PartsAnswers() bool {
	return w.Print == Steps || w.Parted && w.Print != JSONL && w.Print != CSV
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
	Shape   puzzle.Shape
	Board   puzzle.Board
	Goal    puzzle.Board
	Outcome Outcome
	Moves   int
	Lower   int
	Path    []byte
	Error   string // why it is Invalid or Unknown
}

// Append writes an answer.
func (w *Wording) Append(dst []byte, a *Answer) []byte {
	if a.Index > 1 && w.PartsAnswers() {
		dst = append(dst, '\n')
	}
	switch w.Print {
	case Steps:
		return w.appendSteps(dst, a)
	case JSONL:
		return w.appendJSON(dst, a)
	case CSV:
		return appendCSV(dst, a)
	}
	if w.Numbered {
		dst = append(strconv.AppendInt(append(dst, "Case "...), a.Index, 10), ": "...)
	}
	switch {
	case a.Outcome != Solved:
		dst = append(dst, a.Outcome.word(w.Unsolvable)...)
	case w.Print == Path:
		dst = w.AppendPath(dst, a)
	default:
		dst = strconv.AppendInt(dst, int64(a.Moves), 10)
	}
	if w.Print == MovesAndPath {
		dst = w.AppendPath(append(dst, '\n'), a)
	}
	return append(dst, '\n')
}

func (o Outcome) word(unsolvable string) string {
	return [...]string{Unsolvable: unsolvable, Invalid: "invalid", Unknown: "unknown"}[o]
}

// AppendPath writes an answer's path.
func (w *Wording) AppendPath(dst []byte, a *Answer) []byte {
	start := len(dst)
	dst = w.Notation.Append(dst, a.Shape, a.Board, a.Path)
	if w.Capitals && w.Notation != Numbers {
		for i := start; i < len(dst); i++ {
			dst[i] -= 'a' - 'A'
		}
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

func (w *Wording) appendJSON(dst []byte, a *Answer) []byte {
	number := func(key string, n int64) { dst = strconv.AppendInt(append(dst, key...), n, 10) }
	board := func(key string, b puzzle.Board) { dst = append(b.Append(append(dst, key...), ','), ']') }
	dst = AppendJSONString(append(dst, `{"file":`...), a.File)
	number(`,"index":`, a.Index)
	if a.Outcome == Invalid || a.Outcome == Unknown {
		return append(AppendJSONString(append(dst, `,"error":`...), a.Error), "}\n"...)
	}
	board(`,"board":[`, a.Board)
	if w.ShowGoal {
		board(`,"goal":[`, a.Goal)
	}
	switch {
	case a.Outcome == Unsolvable && w.ShowBounds:
		return append(dst, `,"solvable":false,"moves":null,"path":null,"optimal":null,"lower":null}`+"\n"...)
	case a.Outcome == Unsolvable:
		return append(dst, `,"solvable":false,"moves":null,"path":null}`+"\n"...)
	}
	number(`,"solvable":true,"moves":`, int64(a.Moves))
	dst = append(w.AppendPath(append(dst, `,"path":"`...), a), '"')
	if w.ShowBounds {
		dst = strconv.AppendBool(append(dst, `,"optimal":`...), a.Lower == a.Moves)
		number(`,"lower":`, int64(a.Lower))
	}
	return append(dst, "}\n"...)
}

// AppendJSONString escapes all that is unprintable, where encoding/json would
// let DEL and the C1 controls through, and does not allocate.
func AppendJSONString(dst []byte, text string) []byte {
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
