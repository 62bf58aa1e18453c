package sniff

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
)

const (
	// sampleRows is how many rows are looked at from the first board on.
	sampleRows = 20
	// headRows is how many may stand above them.
	headRows = 30
)

// table is the evidence about a file of rows: the first ones that are not empty, in one dialect.
type table struct {
	*evidence
	dialect rows.Dialect
	sample  []byte // the text that the rows lie in
	top     line   // at which they start
	reader  syntax.Field

	titles []row
	header *row // or nil
	data   []row
	// names are those of the fields, or empty. In JSON they are the paths that any row has.
	names   []string
	paths   [][]string
	indexed bool // the first field numbers the rows

	columns    []column    // that hold boards
	convincing bool        // they are more than chance
	fixedGoal  rows.Column // that stands beside a JSON list
	// These are the columns that the options name, or empty once they have picked a JSON list or its goal.
	boardColumn, goalColumn string
}

type row struct {
	rows.Sample
	line      int64
	hasBoard  bool
	aboveRule bool // of a Markdown table
}

// newTable samples a text from a line on. It is whole if no more rows will follow.
func (e *evidence) newTable(d rows.Dialect, text []byte, top line, whole bool) *table {
	t := &table{evidence: e, dialect: d, sample: text, top: top, reader: NewField(syntax.Grammar{Blank: e.prose.blank}), boardColumn: e.Column, goalColumn: e.GoalColumn}
	t.data = t.split(whole)
	if d.Delimiter == '|' && t.isMarkdown() {
		t.dialect.OuterBars = true
		t.data = t.split(whole)
	}
	if d.Format == format.CSVRows {
		t.findHeader()
	} else {
		t.findTitles()
		t.alignKeys()
	}
	t.findColumns()
	return t
}

func (t *table) split(whole bool) (all []row) {
	text, left, isCut := t.sample, headRows+sampleRows, false
	if t.guessesBlank() {
		left = min(left, len(t.evidence.titles)+4)
	}
	for start, line := t.top.start, t.top.at.Line; left > 0; left-- {
		sample, isComplete := t.dialect.Sample(text, start, whole && !isCut)
		if start == len(text) || !isComplete {
			t.starved = t.starved || !whole && !isCut
			break
		}
		r := row{Sample: sample, line: line, hasBoard: len(t.boardsIn(sample.Fields)) > 0}
		if r.hasBoard && !slices.ContainsFunc(all, hasBoard) {
			left = sampleRows
			text, isCut = sampleFrom(text, r.Next)
		}
		isRule := t.dialect.Delimiter == '|' && len(bytes.Trim(t.textOf(&r), "|:- ")) == 0
		if isRule && len(all) > 0 && bytes.IndexByte(t.textOf(&r), '-') >= 0 {
			all[len(all)-1].aboveRule = true
		}
		if !isRule && (!r.IsEmpty() || r.Form == cases.Malformed) {
			all = append(all, r)
		}
		start, line = r.Next, line+r.LineEnds
	}
	return all
}

// isMarkdown tells a table's outer bars from empty fields at the ends of its rows.
func (t *table) isMarkdown() bool {
	hasOuterBars := func(r row) bool {
		text := bytes.TrimSpace(t.textOf(&r))
		return bytes.HasPrefix(text, []byte("|")) && bytes.HasSuffix(text, []byte("|"))
	}
	at := slices.IndexFunc(t.data, func(r row) bool { return r.hasBoard || hasOuterBars(r) })
	switch {
	case at < 0:
		return false
	case at == 0:
		return hasOuterBars(t.data[0])
	}
	above := t.data[at-1]
	hasUnnamedEnds := func(r row) bool { return hasOuterBars(r) && len(r.Fields) != len(above.Fields) }
	isRuledHeader := above.aboveRule && len(above.Fields) > 1
	return hasUnnamedEnds(t.data[at]) || isRuledHeader && slices.ContainsFunc(t.data[at:], hasUnnamedEnds)
}

func hasBoard(r row) bool { return r.hasBoard }

func (t *table) textOf(r *row) []byte { return t.sample[r.Start:r.End] }

// findTitles takes those above JSON Lines off the top of the data.
func (t *table) findTitles() {
	for t.mayGuess() && t.dialect.Document == nil && len(t.data) > 1 {
		line := t.textOf(&t.data[0])
		if text, _ := t.prose.readWhole(line); text.Kind != syntax.Title || bytes.ContainsAny(line, `{}"`) {
			return
		}
		t.titles, t.data = append(t.titles, t.data[0]), t.data[1:]
	}
}

// alignKeys gives the fields of each object the places of their names, whatever their order.
func (t *table) alignKeys() {
	for n := range t.data {
		r := &t.data[n]
		aligned := slices.Repeat([][]byte{[]byte("?")}, len(t.names))
		for i, path := range r.Paths[:min(len(r.Paths), maxFields)] {
			if at := t.addKey(path); at < len(aligned) {
				aligned[at] = r.Fields[i]
			} else {
				aligned = append(aligned, r.Fields[i])
			}
		}
		r.Fields = aligned
	}
}

// addKey returns the place of a path among the names.
func (t *table) addKey(path []string) int {
	at := slices.IndexFunc(t.paths, func(other []string) bool { return slices.Equal(path, other) })
	if at < 0 {
		at, t.paths, t.names = len(t.paths), append(t.paths, path), append(t.names, strings.Join(path, "."))
	}
	return at
}

// model returns the first row of data that holds a board, or else the first.
func (t *table) model() *row {
	if len(t.data) == 0 {
		return &row{line: t.top.at.Line}
	}
	return &t.data[max(0, slices.IndexFunc(t.data, hasBoard))]
}

// width counts the fields of a CSV row.
func (t *table) width() int { return len(cmp.Or(t.header, t.model()).Fields) }

// bestCSV returns the table with the delimiter that explains the first rows best.
func (e *evidence) bestCSV(delimiters string) (best *table) {
	top, start := line{start: e.afterByteOrderMark(), at: startOfText}, e.text[:min(len(e.text), maxTitles)]
	triedAbsent := false // all such make one field of each line
	for _, delimiter := range []byte(delimiters) {
		isAbsent := bytes.IndexByte(start, delimiter) < 0
		if isAbsent && (triedAbsent || best != nil && best.convincing && best.hasNamedFields()) {
			continue
		}
		triedAbsent = triedAbsent || isAbsent
		dialect := rows.Dialect{Format: format.CSVRows, Delimiter: delimiter, LineEnd: e.lineEnd()}
		if t := e.newTable(dialect, e.text, top, e.ended); best == nil || slices.Compare(t.rank(), best.rank()) > 0 {
			best = t
		}
	}
	return best
}

func (t *table) hasNamedFields() bool { return t.header != nil && t.width() > 1 }

// namesBoardField reports whether a header such as id,board fits the first row, whatever that holds.
func (t *table) namesBoardField() bool {
	return t.hasNamedFields() && t.namesColumn(t.header) && len(t.data) > 0 && len(t.data[0].Fields) == t.width()
}

// rank lists what speaks for a dialect, the weightiest first.
func (t *table) rank() []int {
	score := func(holds bool) int { return map[bool]int{true: 1}[holds] }
	hasFields, isSpaced := t.width() > 1, t.dialect.Delimiter == ' '
	if len(t.columns) == 0 {
		return []int{score(t.namesBoardField()), 0, score(!isSpaced) * t.width()}
	}
	hidesBoard := t.header != nil && t.header.hasBoard // which another dialect would answer
	return []int{score(t.namesBoardField()), 1, score(t.convincing), score(hidesBoard), -int(t.model().line), score(t.columns[0].shape.Known()), score(t.hasNamedFields()), score(!isSpaced), score(hasFields && t.dialect.Delimiter != '|')}
}

// lineEnd returns CR if the first line ends in that alone.
func (f *file) lineEnd() byte {
	end := f.lineEndFrom(0)
	rest := bytes.TrimLeft(f.text[end:], "\r")
	if len(rest) == 0 {
		f.reachEnd()
	} else if f.text[end] == '\r' && rest[0] != '\n' {
		return '\r'
	}
	return '\n'
}

// endsInOpenLine reports whether the text ends in a cell or a space, with no line end or bracket after it.
func (f *file) endsInOpenLine() bool {
	text := bytes.TrimRight(f.text, " ,\t")
	return len(text) > 0 && syntax.IsCell(text[len(text)-1])
}

func (f *file) knowsLineEnd() bool {
	return bytes.IndexByte(f.text, '\n') >= 0 || bytes.IndexByte(bytes.TrimRight(f.text, "\r"), '\r') >= 0
}

func (f *file) afterByteOrderMark() int {
	if mark := string(syntax.ByteOrderMark); !f.Strict && bytes.HasPrefix(f.text, []byte(mark)) {
		return len(mark)
	}
	return 0
}
