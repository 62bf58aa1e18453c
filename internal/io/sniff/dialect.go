package sniff

import (
	"bytes"
	"slices"

	"batch/internal/format"
)

// This file chooses how rows are cut into fields.

func (f *file) dialects(delimiters string) (tables []*table) {
	for _, delimiter := range []byte(delimiters) {
		tables = append(tables, f.newTable(format.CSVRows, delimiter))
	}
	return tables
}

// sampleCSV returns the table in the dialect that explains the first rows best.
func (f *file) sampleCSV() *table {
	tables := f.dialects(",;\t ")
	if best := f.bestTable(tables, headRows+sampleRows); best != nil && best.isConvincing() {
		return best
	}
	if guessed := f.withGuessedBlank(tables); guessed != nil {
		return guessed
	}
	if best := f.bestTable(tables, headRows+sampleRows); best != nil {
		return best
	}
	widest := slices.MaxFunc(tables[:3], func(a, b *table) int { return a.widthOfFirstRow() - b.widthOfFirstRow() })
	widest.findHeader()
	return widest
}

func (t *table) widthOfFirstRow() int {
	if r := t.row(0); r != nil {
		return len(r.Fields)
	}
	return 0
}

// bestTable looks at one more row at a time, until some dialect finds a board.
func (f *file) bestTable(tables []*table, most int) (best *table) {
	for end := 1; end <= most && best == nil; end++ {
		for _, t := range tables {
			if !t.findData(t.afterGivenHeader(), end) {
				continue
			}
			t.findHeader()
			if best == nil || t.rank() > best.rank() {
				best = t
			}
		}
	}
	return best
}

// rank prefers a dialect that the header bears out, and any other to runs of spaces.
func (t *table) rank() int {
	data, rank := t.row(t.data), 0
	if len(data.Fields) > 1 && t.Delimiter != ' ' {
		rank += 2
	} else if t.Delimiter != ' ' {
		rank++
	}
	if len(data.Fields) > 1 && t.header >= 0 && len(t.row(t.header).Fields) == len(data.Fields) {
		rank += 4
	}
	if slices.ContainsFunc(data.boards, func(p place) bool { return p.shape.Known() }) {
		rank += 8
	}
	return rank
}

// withGuessedBlank returns a table whose first rows have boards if something else is their blank, or nil.
func (f *file) withGuessedBlank(tables []*table) *table {
	const rowsTried = 4
	seen := tables[0].rows
	if f.Blank != "" || f.Strict || len(seen) == 0 {
		return nil
	}
	last := seen[min(rowsTried, len(seen))-1]
	setBlank := func(blank string) {
		for _, t := range tables {
			t.blank = blank
		}
	}
	for _, blank := range blankGuesses(f.peek(last.Next)[:last.Next]) {
		setBlank(blank)
		if best := f.bestTable(tables, rowsTried); best != nil && best.isConvincing() {
			return best
		}
	}
	setBlank("")
	return nil
}

func (f *file) sampleJSON() *table {
	t := f.newTable(format.JSONRows, 0)
	if t.findData(0, sampleRows) && t.isConvincing() {
		return t
	}
	if guessed := f.withGuessedBlank([]*table{t}); guessed != nil {
		return guessed
	}
	t.findData(0, sampleRows)
	return t
}

// startsWithObject reports whether the first line opens as a JSON object does: with a quoted key and a colon.
func (f *file) startsWithObject() bool {
	at := f.afterByteOrderMark()
	skip := func(set string) byte {
		for ; at < maxTitles; at++ {
			if text := f.peek(at + 1); at == len(text) {
				break
			} else if !bytes.ContainsAny(text[at:at+1], set) {
				at++
				return text[at-1]
			}
		}
		return 0
	}
	if skip(" \t\r\n") != '{' || skip(" \t") != '"' {
		return false
	}
	for c := skip(""); c != '"'; c = skip("") {
		if c < ' ' {
			return false
		}
		if c == '\\' {
			skip("")
		}
	}
	return skip(" \t") == ':'
}
