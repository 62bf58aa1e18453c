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
	name  string
	At    fault.Position // of the carry, which is the row that is not whole yet
	carry []byte
	// The search for row ends goes on at this index of the carry, within the
	// field whose quote is at open unless that is negative.
	scanned, open int
}

// NewCutter starts at a row on the given line.
func NewCutter(d Dialect, name string, line int64) *Cutter {
	return &Cutter{Dialect: d, name: name, At: fault.LineStart(line), open: -1}
}

// Cut takes the next block, which is buffer from start on, and returns whole rows
// and their position. It may write before start. The rows have fastpath.Slack if the buffer has.
func (c *Cutter) Cut(buffer []byte, start int, atEnd bool) (text []byte, at fault.Position, err error) {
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
	end := len(text)
	if !atEnd {
		end = c.lastRowEnd(text)
	}
	switch {
	case inPlace:
		c.carry = append(c.carry[:0], text[end:]...)
	case end == 0:
		c.carry = text
	default:
		c.carry = slices.Clone(text[end:])
	}
	c.scanned -= end
	c.open -= end

	at = c.At
	c.At.Line += int64(bytes.Count(text[:end], []byte{c.LineEnd}))
	if c.Document != nil {
		c.At.Column = advanceColumn(c.At.Column, text[:end])
	}
	if len(c.carry) > MaxRow {
		err = &fault.Input{Name: c.name, Position: c.At, Message: tooLong, LostSync: true}
	}
	return text[:end], at, err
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

// lastRowEnd returns where the last whole row ends, or 0. Only quotes need a closer look.
func (c *Cutter) lastRowEnd(text []byte) (end int) {
	rowEnd := c.LineEnd
	if c.Document != nil {
		rowEnd = endMark
	}
	for {
		if c.open >= 0 {
			var state quoteState
			if c.scanned, state = c.closeQuote(text, c.open, c.scanned, false); state == quoteOpen {
				return end
			}
			c.open = -1
		}
		unquoted := text[c.scanned:]
		if c.Format == format.CSVRows {
			if quote := bytes.IndexByte(unquoted, '"'); quote >= 0 {
				unquoted = unquoted[:quote]
			}
		}
		if i := bytes.LastIndexByte(unquoted, rowEnd); i >= 0 {
			end = c.scanned + i + 1
		}
		c.scanned += len(unquoted)
		if c.scanned == len(text) {
			return end
		}
		if startsField := c.scanned == end || text[c.scanned-1] == c.Delimiter; startsField {
			c.open = c.scanned
		}
		c.scanned++
	}
}
