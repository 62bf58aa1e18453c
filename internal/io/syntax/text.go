package syntax

import (
	"slices"

	"batch/internal/sys/quote"
)

// LookAhead is how far along a line a comment or other text is looked for.
const LookAhead = 256

// TextKind is the part that some text plays among boards.
type TextKind uint8

// The kinds. Those from Title on take a whole line, and become one token.
const (
	NoText         TextKind = iota
	Label                   // Case 1:
	Rule                    // -----, or a code fence
	Title                   // Puzzle 2
	EmptyLabel              // a label with no cells after it
	LabelledNumber          // Total: 2
	MissingValue            // #N/A
)

// Role is what a text calls the board after it.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	Closes      // the boards, as END does
	MentionsGoal
	Start
	Goal
)

// Form is a hash that is the same for texts which differ only in their numbers.
type Form uint32

// Text describes what opens a line and is not cells.
type Text struct {
	Kind TextKind
	Role Role
	Form Form
}

// TextReader returns the text that opens a line, and its size in bytes, which is 0 if there is none.
type TextReader func(line []byte) (text Text, size int)

// Skipped counts the lines of text that have been passed over, and keeps the first.
type Skipped struct {
	Lines     int64
	FirstLine int64
	Quoted    string
}

// SkippedLine describes one line.
func SkippedLine(line int64, text []byte) Skipped {
	const shown = 100
	return Skipped{1, line, quote.Cut(string(text[:min(len(text), shown)]), int64(len(text)))}
}

// Add counts some more lines.
func (s *Skipped) Add(more Skipped) {
	if more.Lines > 0 && (s.Lines == 0 || more.FirstLine < s.FirstLine) {
		s.FirstLine, s.Quoted = more.FirstLine, more.Quoted
	}
	s.Lines += more.Lines
}

// restOfLine returns the text up to the line end or the look-ahead, and whether all of that has arrived.
func restOfLine(data []byte, atEnd bool) (line []byte, complete bool) {
	line = data[:min(len(data), LookAhead)]
	if end := slices.IndexFunc(line, isLineEnd); end >= 0 {
		return line[:end], true
	}
	return line, atEnd || len(line) == LookAhead
}
