package answer

import (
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
	shortRow  = 4 * moveSize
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
	for i := 0; i < len(p.Distances); i++ {
		rows := p.Rows[i:len(p.Distances)]
		n := len(text)
		text = slices.Grow(text, int(rows[len(rows)-1].Next-rows[0].Start)+len(rows)*maxSuffix+shortRow)
		done, size := w.byDistance.copyRows(text[n:cap(text)], p.Text, rows, p.Distances[i:])
		text = text[:n+size]
		if i += done; i < len(p.Distances) {
			text = w.appendRow(text, p, i)
		}
	}
	return text
}

// copyRows writes rows with their suffixes, up to the first that needs more care. The line end of each goes
// with the row after it. It copies pieces of a fixed size, and then steps on by their true length.
func (t *suffixTable) copyRows(dst, text []byte, rows []cases.Row, distances []uint8) (done, size int) {
	move := func(to, from []byte) { *(*[moveSize]byte)(to) = [moveSize]byte(from) }
	copied, next := int(rows[0].Start), rows[0].Start
	distances = distances[:len(rows)]
	for ; done < len(rows); done++ {
		row := &rows[done]
		if row.Missing > 0 || row.Start != next {
			break
		}
		length := int(row.End) - copied
		if length <= shortRow && copied+shortRow <= cap(text) {
			to, from := dst[size:size+shortRow], text[copied:copied+shortRow]
			move(to, from)
			move(to[moveSize:], from[moveSize:])
			move(to[2*moveSize:], from[2*moveSize:])
			move(to[3*moveSize:], from[3*moveSize:])
		} else {
			copy(dst[size:], text[copied:row.End])
		}
		size += length
		after, suffix := dst[size:size+maxSuffix], &t.text[distances[done]]
		move(after, suffix[:])
		move(after[moveSize:], suffix[moveSize:])
		size += int(t.sizes[distances[done]])
		copied, next = int(row.End), row.Next
	}
	return done, size + copy(dst[size:], text[copied:next])
}
