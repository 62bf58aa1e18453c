package rows

import (
	"bytes"
	"fmt"
	"slices"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/fastpath"
	"batch/internal/sys/mem"
)

// Cutter ends each block at its last whole row, and carries the rest over to the next.
type Cutter struct {
	Dialect
	name   string
	At     fault.Position // of the carry, which is the row that is not whole yet
	carry  []byte
	search rowSearch // in the carry
}

// rowSearch is how far the search for row ends has come. It goes on at the index
// scanned, within the field whose quote is at open unless that is negative.
type rowSearch struct{ scanned, open int }

// atRowStart is the search of a text that starts with a row.
var atRowStart = rowSearch{open: -1}

func (s rowSearch) moved(by int) rowSearch {
	if s.open >= 0 {
		s.open += by
	}
	return rowSearch{s.scanned + by, s.open}
}

// NewCutter starts at a row on the given line.
func NewCutter(d Dialect, name string, line int64) *Cutter {
	return &Cutter{Dialect: d, name: name, At: fault.LineStart(line), search: atRowStart}
}

// Survey is the part of cutting a block that needs no turn. It rests on the guess that the block's
// first line end is in no quoted field. The body is what follows that line end.
type Survey struct {
	bodySize  int
	wholeSize int       // of the whole rows in the body
	lines     int64     // of those
	search    rowSearch // in the body
}

// Survey looks for the last whole row of a block.
func (d *Dialect) Survey(block []byte) Survey {
	_, body, _ := bytes.Cut(block, []byte{d.rowEnd()})
	s := Survey{bodySize: len(body), search: atRowStart}
	s.wholeSize = d.lastRowEnd(&s.search, body)
	s.lines = d.lineEnds(body[:s.wholeSize])
	return s
}

func (d *Dialect) lineEnds(text []byte) int64 { return int64(bytes.Count(text, []byte{d.LineEnd})) }

// Cut takes the next block, which is buffer from start on, and returns whole rows
// and their position. It may write before start. The rows have fastpath.Slack if the buffer has.
func (c *Cutter) Cut(buffer []byte, start int, survey Survey, atEnd bool) (text []byte, at fault.Position, err error) {
	inPlace := len(c.carry) <= start
	if inPlace {
		text = buffer[start-len(c.carry):]
		copy(text, c.carry)
	} else {
		if err := c.growCarry(len(buffer) - start); err != nil {
			return nil, c.At, fault.Read.Failed(c.name, err)
		}
		c.carry = append(c.carry, buffer[start:]...)
		text = c.carry
	}
	end, lines := c.wholeRows(text, survey, atEnd)
	switch {
	case inPlace:
		c.carry = append(c.carry[:0], text[end:]...)
	case end == 0:
		c.carry = text
	default:
		c.carry = slices.Clone(text[end:])
	}
	c.search = c.search.moved(-end)

	at = c.At
	c.At.Line += lines
	if c.Document != nil {
		c.At.Column = advanceColumn(c.At.Column, text[:end])
	}
	if len(c.carry) > MaxRow {
		err = &fault.Input{Name: c.name, Position: c.At, Message: tooLong, LostSync: true}
	}
	return text[:end], at, err
}

// wholeRows returns the bytes and lines of a text's whole rows. If the survey's guess holds, it reads only up to the body.
func (c *Cutter) wholeRows(text []byte, survey Survey, atEnd bool) (end int, lines int64) {
	if atEnd {
		return len(text), c.lineEnds(text)
	}
	head, headSearch := text[:len(text)-survey.bodySize], c.search
	if guessHolds := survey.bodySize > 0 && c.lastRowEnd(&headSearch, head) == len(head); guessHolds {
		c.search = survey.search.moved(len(head))
		return len(head) + survey.wholeSize, c.lineEnds(head) + survey.lines
	}
	end = c.lastRowEnd(&c.search, text)
	return end, c.lineEnds(text[:end])
}

var tooLong = fmt.Sprintf("a row is longer than %d MiB", MaxRow>>20)

// growCarry makes room for more. A very long row gets all that it may take at once,
// which costs less than the copies that growing would leave behind.
func (c *Cutter) growCarry(more int) error {
	const long, veryLong = 1 << 20, 2 << 20
	need := len(c.carry) + more + fastpath.Slack
	switch {
	case need <= cap(c.carry):
		return nil
	case need > veryLong:
		need += MaxRow
	case need > long:
		need = veryLong
	}
	if need > long {
		if err := mem.Check("a long row", mem.Size(need)); err != nil {
			return err
		}
	}
	c.carry = append(make([]byte, 0, need), c.carry...)
	return nil
}

func (d *Dialect) rowEnd() byte {
	if d.Document != nil {
		return endMark
	}
	return d.LineEnd
}

// lastRowEnd returns where the last whole row ends, or 0. Only quotes need a closer look.
func (d *Dialect) lastRowEnd(s *rowSearch, text []byte) (end int) {
	rowEnd := d.rowEnd()
	for {
		if s.open >= 0 {
			var state quoteState
			if s.scanned, state = d.closeQuote(text, s.open, s.scanned, false); state == quoteOpen {
				return end
			}
			s.open = -1
		}
		unquoted := text[s.scanned:]
		if d.Format == format.CSVRows {
			if quote := bytes.IndexByte(unquoted, '"'); quote >= 0 {
				unquoted = unquoted[:quote]
			}
		}
		if i := bytes.LastIndexByte(unquoted, rowEnd); i >= 0 {
			end = s.scanned + i + 1
		}
		s.scanned += len(unquoted)
		if s.scanned == len(text) {
			return end
		}
		if startsField := s.scanned == end || text[s.scanned-1] == d.Delimiter; startsField {
			s.open = s.scanned
		}
		s.scanned++
	}
}
