package answer

import (
	"math"
	"slices"

	"batch/internal/io/cases"
	"batch/internal/solve"
)

// suffixTable holds the new fields, keys and all, of a board at each distance.
type suffixTable struct {
	text  [256][maxSuffix]byte
	sizes [256]uint8
}

const (
	moveSize  = 16 // bytes that are copied at once
	maxSuffix = 2 * moveSize
)

// newSuffixTable returns nil if the fields are too long for one.
func (l *Labels) newSuffixTable() *suffixTable {
	table, w := new(suffixTable), labelWriter{Labels: l}
	for distance := range table.text {
		r := solve.Result{Moves: distance, Lower: distance}
		if distance == solve.Unreachable {
			r.Outcome = solve.Unsolvable
		}
		suffix := w.appendValues(l.Key(nil, 0), &r, nil, 0)
		if len(suffix) > maxSuffix {
			return nil
		}
		table.sizes[distance] = uint8(copy(table.text[distance][:], suffix))
	}
	return table
}

// appendByDistance is the fast path of appendRow for fields that follow from the distance.
func (w *labelWriter) appendByDistance(text []byte, p *Part) []byte {
	table, source := w.byDistance, p.Text[:cap(p.Text)]
	for i := 0; i < len(p.Distances); {
		rows, distance, done := p.Rows[i:len(p.Distances)], p.Distances[i], 1
		switch row := &rows[0]; {
		case row.Missing > 0:
			text = w.appendRow(text, p, i)
		case !fitsWindow(source, uint(row.Start), uint(row.End-row.Start)):
			text = append(text, source[row.Start:row.End]...)
			text = append(text, table.text[distance][:table.sizes[distance]]...)
			text = append(text, source[row.End:row.Next]...)
		default:
			n := len(text)
			text = slices.Grow(text, int(rows[len(rows)-1].Next-row.Start)+len(rows)*maxSuffix+len(rowWindow{}))
			taken, size := table.copyRows(text[n:cap(text)], source, rows, p.Distances[i:])
			text, done = w.Close(text[:n+size], &p.Batch, i+taken-1), taken
		}
		i += done
	}
	return text
}

// rowWindow has room for all that is copied after any offset that a byte holds.
type rowWindow [256 + maxSuffix]byte

func fitsWindow(text []byte, at, length uint) bool {
	return length <= math.MaxUint8 && at+uint(len(rowWindow{})) <= uint(len(text))
}

// windowAt spares the copies within a window their bounds checks.
func windowAt(text []byte, at uint) *rowWindow {
	end := at + uint(len(rowWindow{}))
	return (*rowWindow)(text[at:end:end])
}

// copyRows writes rows with their suffixes, up to the first that needs more care. Each row's line end goes with the
// next row, so the last is left open. It copies pieces of a fixed size, and then steps on by their true length.
func (t *suffixTable) copyRows(dst, text []byte, rows []cases.Row, distances []uint8) (done, size int) {
	const usualRow = 3 * moveSize
	move := func(to, from []byte) { *(*[moveSize]byte)(to) = [moveSize]byte(from) }
	next := rows[0].Start
	read, written := uint(next), uint(0)
	for i, distance := range distances[:len(rows)] {
		row := &rows[i]
		length := uint(row.End) - read
		if row.Missing > 0 || row.Start != next || !fitsWindow(text, read, length) {
			return i, int(written)
		}
		to, from := windowAt(dst, written), windowAt(text, read)
		move(to[:], from[:])
		move(to[moveSize:], from[moveSize:])
		move(to[2*moveSize:], from[2*moveSize:])
		for at := uint(usualRow); at < length; at += moveSize {
			move(to[uint8(at):], from[uint8(at):]) // a byte needs no bounds check
		}
		suffix := &t.text[distance]
		move(to[length:], suffix[:])
		move(to[length+moveSize:], suffix[moveSize:])
		next = row.Next
		read += length
		written += length + uint(t.sizes[distance])
	}
	return len(rows), int(written)
}
