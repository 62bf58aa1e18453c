package layout

import (
	"bytes"
	"slices"

	"batch/internal/format"
	"batch/internal/io/grammar"
	"batch/internal/io/rows"
	"batch/internal/io/token"
	"batch/internal/puzzle"
)

const (
	// sampleRows is how many rows of data are looked at, if the first leaves doubt.
	sampleRows = 20
	// headRows is how many more may stand above them.
	headRows = 30
)

// table is the first rows of a file, in one dialect.
type table struct {
	rows.Dialect
	file  *file
	blank string
	rows  []*row // as far as they have been needed
	ended bool

	header int // or -1
	first  int // the first row of data
	data   int // the first row that holds a board, or -1
}

type row struct {
	rows.Sample
	start  int
	line   int64
	boards []place // if searched
	near   bool    // a field is a board but for a slip
	// searched is the blank that boards were looked for with, plus a space.
	searched string
}

// place is where a row holds a board.
type place struct {
	first, count int // fields
	cells        int
	shape        puzzle.Shape // unknown if its cells do not tell
	hash         bool
}

func (f *file) newTable(kind format.Rows, delimiter byte) *table {
	return &table{Dialect: rows.Dialect{Format: kind, Delimiter: delimiter, LineEnd: f.lineEnd()}, file: f, blank: f.Blank, header: -1, data: -1}
}

// lineEnd returns CR if the first line ends in that alone.
func (f *file) lineEnd() byte {
	afterReturn := false
	for i := range maxTitles {
		text := f.peek(i + 1)
		switch {
		case i == len(text) || text[i] == '\n':
			return '\n'
		case afterReturn && text[i] != '\r':
			return '\r'
		}
		afterReturn = text[i] == '\r'
	}
	return '\n'
}

func (f *file) afterByteOrderMark() int {
	if mark := []byte(string(token.ByteOrderMark)); !f.Strict && f.hasAt(0, mark) {
		return len(mark)
	}
	return 0
}

// row returns the nth row, or nil past the end.
func (t *table) row(n int) *row {
	for len(t.rows) <= n && !t.ended {
		next := &row{start: t.file.afterByteOrderMark(), line: 1}
		if len(t.rows) > 0 {
			last := t.rows[len(t.rows)-1]
			next.start, next.line = last.Next, last.line+last.LineEnds
		}
		if t.ended = !t.split(next); !t.ended {
			t.rows = append(t.rows, next)
		}
	}
	if n >= len(t.rows) {
		return nil
	}
	return t.rows[n]
}

// split waits for a whole row, and reports whether there is one.
func (t *table) split(r *row) bool {
	for tries, have := 0, r.start; ; tries++ {
		text, atEnd := t.throughLineEnd(have, have+(have-r.start)*min(tries/16, 1))
		// Text that has no delimiter in a whole megabyte is no table.
		unbroken := len(text)-r.start > maxTitles && len(t.rows) == 0 && t.file.mayGuess() && !bytes.ContainsAny(text, ",;\t{")
		if len(text) == r.start || unbroken || atEnd && len(text) == maxPrefix {
			return false
		}
		var whole bool
		if r.Sample, whole = t.Sample(text, r.start, atEnd); whole {
			return true
		}
		have = len(text)
	}
}

// throughLineEnd waits for a line end after so many bytes, or another megabyte, and for at least some size.
func (t *table) throughLineEnd(have, least int) (text []byte, atEnd bool) {
	for searched := have; ; searched = len(text) {
		want := max(searched+1, least)
		text = t.file.peek(want)
		if len(text) < want || len(text)-have > maxTitles || bytes.IndexByte(text[searched:], t.LineEnd) >= 0 {
			return text, len(text) < want
		}
	}
}

// nearCells is how many cells make a field that is no board look like one.
const nearCells = 8

// maxFields bounds the search for a board in a very wide table.
const maxFields = 1 << 12

// boards returns the places in a row that hold a valid board.
func (t *table) boards(r *row) []place {
	if r.searched == t.blank+" " {
		return r.boards
	}
	r.boards, r.near, r.searched = nil, false, t.blank+" "
	fields := r.Fields[:min(len(r.Fields), maxFields)]
	reader := grammar.Field{Grammar: grammar.Grammar{Blank: t.blank}}
	tiles := make([]uint8, len(fields))
	for i, field := range fields {
		tiles[i] = token.NotATile
		if len(field) <= token.MaxSize {
			t.searchField(r, i, &reader)
			tiles[i] = tileOfField(&reader)
		}
	}
	for first := range tiles {
		t.searchRun(r, tiles, first)
	}
	return r.boards
}

func (t *table) searchField(r *row, i int, reader *grammar.Field) {
	reader.Shape = t.file.Shape
	parsed := reader.Parse(r.Fields[i], startOfText)
	found := place{first: i, count: 1, cells: parsed.Cells, shape: parsed.Shape, hash: slices.Contains(r.Fields[i], '#')}
	r.near = r.near || parsed.Board == nil && parsed.Cells >= nearCells && !token.IsWordy(r.Fields[i])
	if shapes := puzzle.ShapesOf(parsed.Cells); parsed.Board == nil {
		// It may be valid but for its size, which the reader of rows will then say.
		for _, shape := range shapes {
			if parsed.Board == nil {
				reader.Shape = shape
				parsed = reader.Parse(r.Fields[i], startOfText)
			}
		}
	}
	if parsed.Board != nil && t.suits(found.cells) {
		r.boards = append(r.boards, found)
	}
}

func (t *table) suits(cells int) bool { return t.blank == t.file.Blank || suits(t.blank, cells) }

// tileOfField returns the tile of the field that was parsed last, if it is one cell or empty.
func tileOfField(reader *grammar.Field) uint8 {
	g, tokens := reader.Grammar, &reader.Tokens
	g.Shape = puzzle.Square(puzzle.MaxSide)
	switch {
	case tokens.Len() == 1 && tokens.ProseEnd == 0:
		return 0
	case tokens.Len() == 2 && tokens.ProseEnd == 0:
		return g.Tile(tokens.Peek(0), 0)
	}
	return token.NotATile
}

// searchRun looks for the longest run of fields, from a first one, that make a board.
func (t *table) searchRun(r *row, tiles []uint8, first int) {
	var seen puzzle.TileSet
	var found place
	largest := 0
	for i, tile := range tiles[first:] {
		if tile >= puzzle.MaxCells || seen.Has(tile) {
			break
		}
		seen.Add(tile)
		largest = max(largest, int(tile))
		cells, given := i+1, t.file.Shape
		if largest == i && len(puzzle.ShapesOf(cells)) > 0 && t.suits(cells) && (!given.Known() || given.Cells() == cells) {
			found = place{first: first, count: cells, cells: cells, shape: t.runShape(cells)}
		}
	}
	if found.count > 0 {
		r.boards = append(r.boards, found)
	}
}

func (t *table) runShape(cells int) puzzle.Shape {
	if t.file.Shape.Known() {
		return t.file.Shape
	}
	return puzzle.SquareOf(cells)
}

// findData looks among so many rows for the first that holds a board and is not a header of numbers.
func (t *table) findData(from, end int) bool {
	t.data = -1
	for n := from; n < end && t.row(n) != nil; n++ {
		r := t.row(n)
		if len(t.boards(r)) == 0 || t.Format == format.CSVRows && t.file.isComment(bytes.TrimSpace(r.Fields[0])) && !r.holdsBoardAfterFirst() {
			continue
		}
		if t.data >= 0 || t.Format != format.CSVRows || !r.isNumberingInAnyDialect() {
			t.data = n
			return true
		}
		t.data = n
	}
	return t.data >= 0 && t.ended
}

// isNumberingInAnyDialect also cuts a row that this dialect leaves whole.
func (r *row) isNumberingInAnyDialect() bool {
	return isNumbering(r.Fields) || len(r.Fields) == 1 && isNumbering(bytes.FieldsFunc(r.Fields[0], isDelimiter))
}

func (r *row) holdsBoardAfterFirst() bool {
	return slices.ContainsFunc(r.boards, func(p place) bool { return p.first > 0 })
}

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

// headedTable returns the table of a file whose first line names a board's field and another,
// or nil. It needs only one row of data, which may be all that a program on a pipe sends.
func (f *file) headedTable() *table {
	h, err := f.readHead()
	if err != nil || len(h.lines) != 1 || !bytes.ContainsAny(h.lines[0].text, ",;\t") {
		return nil
	}
	t := f.bestTable(f.dialects(",;\t"), 2)
	if t == nil || t.header < 0 || !t.isConvincing() || len(t.row(t.header).Fields) != len(t.row(t.data).Fields) {
		return nil
	}
	if found := t.candidates(); len(found) != 1 || found[0].count > 1 || !t.hasContentBeside(found) {
		return nil
	}
	return t
}

// outranks reports whether a file that no flag calls a table is one, rather than the given stream.
func (t *table) outranks(s *stream) bool {
	if t.data < 0 || !t.isConvincing() {
		return false
	}
	data, found := t.row(t.data), t.candidates()
	taken := 0
	for _, c := range found {
		taken += c.count
	}
	hasHeader := t.header >= 0 && len(t.row(t.header).Fields) == len(data.Fields)
	besideOthers := taken < len(data.Fields)
	namesGoal := len(found) > 1 && slices.ContainsFunc(found, t.isGoal)
	if s.readsWell() {
		hasContent := hasHeader && besideOthers && t.hasContentBeside(found)
		return hasHeader && (namesGoal || hasContent || t.file.PreferRows || data.holdsEmptyCell(found) || isNumbering(t.row(t.header).Fields))
	}
	if hasHeader {
		return besideOthers || len(found) > 1 || data.holdsEmptyCell(found) || t.file.PreferRows
	}
	if !found[0].shape.Known() && found[0].count > 1 {
		return false
	}
	below := t.nonEmptyAfter(t.data)
	if below == nil && t.data == t.first {
		return besideOthers && found[0].count == 1 && t.Delimiter != ' ' || !besideOthers && data.holdsEmptyCell(found)
	}
	return (besideOthers || data.holdsEmptyCell(found)) && t.hasEvenRows()
}

func (r *row) holdsEmptyCell(found []candidate) bool {
	return slices.ContainsFunc(found, func(c candidate) bool {
		return c.count > 1 && c.first+c.count <= len(r.Fields) && slices.ContainsFunc(r.Fields[c.first:][:c.count], isEmpty)
	})
}

// hasContentBeside reports whether the header names a field that holds no board.
func (t *table) hasContentBeside(found []candidate) bool {
	for i, name := range t.row(t.header).Fields {
		if !isEmpty(name) && !slices.ContainsFunc(found, func(c candidate) bool { return c.covers(i) }) {
			return true
		}
	}
	return false
}

func (t *table) nonEmptyAfter(n int) *row {
	for n++; n < headRows+sampleRows && t.row(n) != nil; n++ {
		if !t.row(n).IsEmpty() {
			return t.row(n)
		}
	}
	return nil
}

// hasEvenRows reports whether another of the first rows is as wide as the one with the first board.
func (t *table) hasEvenRows() bool {
	for n := t.first; n < t.data+4 && t.row(n) != nil; n++ {
		if n != t.data && len(t.row(n).Fields) == len(t.row(t.data).Fields) {
			return true
		}
	}
	return false
}

func isEmpty(field []byte) bool { return len(bytes.TrimSpace(field)) == 0 }
