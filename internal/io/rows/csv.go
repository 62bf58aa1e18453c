package rows

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"batch/internal/io/cases"
)

// CSV is RFC 4180, with two leniencies. A quote within an unquoted field is text.
// A quoted field that runs past a line end must close properly, or else its row is
// bad and ends at that line end, so that a lost quote swallows no other row.

type csvSplitter struct {
	Dialect
	otherGoals []int
}

func (c *csvSplitter) split(row *split, text []byte, start int, atEnd bool) {
	row.reset(1, 0)
	c.splitFields(row, text, start, atEnd)
	if c.OuterBars {
		dropOuterBars(row, text)
	}
	for _, field := range c.otherGoals {
		if field < len(row.fields) {
			row.goals = append(row.goals, row.fields[field])
		}
	}
}

// dropOuterBars makes two fields of | 1 | 2 |. New ones then go before the last bar.
func dropOuterBars(row *split, text []byte) {
	isEmpty := func(field cases.Span) bool { return isBlank(text[field.Start:field.End]) }
	if last := len(row.fields) - 1; last > 0 && isEmpty(row.fields[last]) {
		row.fields, row.End = row.fields[:last], row.fields[last-1].End
	}
	if len(row.fields) > 1 && isEmpty(row.fields[0]) {
		row.fields = slices.Delete(row.fields, 0, 1)
	}
}

func (c *csvSplitter) splitFields(row *split, text []byte, start int, atEnd bool) {
	spaced := c.Delimiter == ' '
	for at := start; ; at++ {
		if spaced {
			at = skipSpaces(text, at)
		}
		fieldStart := at
		if at < len(text) && text[at] == '"' {
			at = c.skipQuoted(row, text, at, atEnd)
		}
		at = indexEither(text, at, c.Delimiter, c.LineEnd)
		if at < len(text) && text[at] == c.Delimiter {
			row.fields = append(row.fields, span(fieldStart, at))
			continue
		}
		end := withoutReturns(text, fieldStart, at)
		if onlySpaces := spaced && end == fieldStart && len(row.fields) > 0; !onlySpaces {
			row.fields = append(row.fields, span(fieldStart, end))
		}
		row.Span, row.Next = span(start, end), int32(min(at+1, len(text)))
		row.incomplete = row.incomplete || at == len(text) && !atEnd
		return
	}
}

func (c *csvSplitter) skipQuoted(row *split, text []byte, open int, atEnd bool) int {
	next, state := c.closeQuote(text, open, open+1, atEnd)
	switch state {
	case quoteOpen:
		row.incomplete = true
		return len(text)
	case quoteBroken:
		row.problem, row.Form = "a quoted field is not closed", cases.Malformed
	case quoteClosed:
		row.lineEnds += int64(bytes.Count(text[open:next], []byte{c.LineEnd}))
	}
	return next
}

type quoteState uint8

const (
	quoteClosed quoteState = iota
	quoteOpen              // so far
	quoteBroken
)

// closeQuote looks from some index on for the end of the field whose quote is at
// open. It returns where to go on: past the closing quote, at the line end that
// ends a broken row, or where to look again once more has arrived.
func (d *Dialect) closeQuote(text []byte, open, from int, atEnd bool) (int, quoteState) {
	for {
		i := bytes.IndexByte(text[from:], '"')
		after := from + i + 1
		switch {
		case i < 0 && !atEnd:
			return len(text), quoteOpen
		case i < 0:
			return indexEither(text, open, d.LineEnd, d.LineEnd), quoteBroken
		case after == len(text) && !atEnd:
			return after - 1, quoteOpen
		case after == len(text):
			return after, quoteClosed
		}
		switch text[after] {
		case '"':
			from = after + 1
			continue
		case d.Delimiter, '\r', '\n':
			return after, quoteClosed
		}
		if lineEnd := bytes.IndexByte(text[open:after], d.LineEnd); lineEnd >= 0 {
			return open + lineEnd, quoteBroken
		}
		return after, quoteClosed
	}
}

func skipSpaces(text []byte, at int) int {
	for at < len(text) && text[at] == ' ' {
		at++
	}
	return at
}

// Word-wide arithmetic treats a 64-bit word as eight bytes side by side.
const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// firstBelow has the top bit of the first byte that is less than limit, and perhaps those of later bytes.
func firstBelow(word uint64, limit byte) uint64 {
	return (word - uint64(limit)*eachByte) &^ word & topBits
}

// firstEqual is firstBelow for the first byte that is c.
func firstEqual(word uint64, c byte) uint64 { return firstBelow(word^uint64(c)*eachByte, 1) }

func firstMarked(marks uint64) int { return bits.TrailingZeros64(marks) / 8 }

// indexEither returns the index of the first of two bytes from some index on, or the text's length.
func indexEither(text []byte, at int, a, b byte) int {
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at : at+8])
		if marks := firstEqual(word, a) | firstEqual(word, b); marks != 0 {
			return at + firstMarked(marks)
		}
	}
	for at < len(text) && text[at] != a && text[at] != b {
		at++
	}
	return at
}
