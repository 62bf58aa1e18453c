package rows

import (
	"bytes"
	"encoding/binary"

	"batch/internal/io/cases"
	"batch/internal/io/fastpath"
	"batch/internal/puzzle"
)

// A skeleton is the fast path for rows that differ only in their values. It is
// learned from a row that the plain parser has accepted:
//
//	{"id": 17, "board": [4, 1, 3, 7, 2, 6, 0, 5, 8], "by": "web"}
//	.......ii...........bbbbbbbbbbbbbbbbbbbbbbbbbbb........sssss.
//
// Fixed text must match, and a value must be well-formed. A board has a fixed size,
// and is only copied aside here, for its template to check many at once. Each segment
// is tried on many rows in a loop of its own, in which no row waits for another.
type skeleton struct {
	segments    []segment
	shape       puzzle.Shape
	board, goal fastpath.Template // goal may be nil
	tail        int32             // bytes from the place for new fields to the next row
	rowMarks    int               // of the sample, if matchUnquoted suits it; or 0
}

// segment is up to 16 bytes of fixed text, and what follows them.
type segment struct {
	literal, mask [2]uint64
	size          uint
	then          valueKind
	isAnswer      bool
	isShort       bool // it is named as a goal, and must be too short for one
	depth         int  // of a JSON value
}

type valueKind uint8

const (
	noValue valueKind = iota
	boardValue
	goalValue
	csvValue
	integerValue // as far as the sample shows; any JSON value is allowed
	stringValue  // likewise
	otherValue
)

const (
	maxLiteral = 16
	// maxSampleRow is the longest row that a skeleton is learned from.
	maxSampleRow = 16 << 10
	// stageRows are matched before their boards are checked.
	stageRows = 8 * puzzle.Lanes
)

// stage is the rows that are being matched, and the texts of their boards.
type stage struct {
	text          []byte // with its slack
	rows          [stageRows]cases.Row
	at            [stageRows]int32 // how far each has matched
	boards, goals []byte
	marks         []int32
}

func (s *stage) sixteen(at int32) (first, second uint64) {
	text := (*[16]byte)(s.text[at : int(at)+16 : int(at)+16])
	return binary.LittleEndian.Uint64(text[:]), binary.LittleEndian.Uint64(text[8:])
}

// stride leaves a board the byte after it, which shows where its last number ends.
func stride(t fastpath.Template) int { return t.Size() + 1 }

func (s *stage) makeRoom(k *skeleton) {
	if size := 1 + stageRows*k.rowMarks + markStep; len(s.marks) < size {
		s.marks = make([]int32, size)
	}
	if size := stageRows*stride(k.board) + fastpath.Slack; len(s.boards) < size {
		s.boards = make([]byte, size)
	}
	if k.goal != nil && len(s.goals) < stageRows*stride(k.goal)+fastpath.Slack {
		s.goals = make([]byte, stageRows*stride(k.goal)+fastpath.Slack)
	}
}

// match stages up to n rows from some index of the text. Like each of its steps, it
// returns how many rows there are before the first that fails.
func (p *Parser) match(k *skeleton, start, n int) int {
	s := &p.stage
	s.text = p.text[:len(p.text)+fastpath.Slack]
	if k.rowMarks > 0 {
		if matched, ok := p.matchUnquoted(k, start, n); ok {
			return matched
		}
	}
	n = s.findRows(k, p.text, start, n, p.plan.LineEnd)
	for i := range k.segments {
		b := &k.segments[i]
		if b.size > 0 {
			n = s.passLiteral(b, n)
		}
		for row := 0; b.isAnswer && row < n; row++ {
			s.rows[row].Answer.Start = s.at[row]
		}
		if b.isShort {
			n = p.passShortValues(k, b, n)
		} else {
			n = p.passValues(k, b, n)
		}
		for row := 0; b.isAnswer && row < n; row++ {
			s.rows[row].Answer.End = s.at[row]
		}
	}
	// The last literal ends with the line end, which nothing before it can pass.
	return n
}

func (s *stage) findRows(k *skeleton, text []byte, start, n int, lineEnd byte) int {
	for row := range s.rows[:n] {
		length := bytes.IndexByte(text[start:], lineEnd)
		if length < 0 || length > MaxRow {
			return row
		}
		next := int32(start + length + 1)
		s.at[row] = int32(start)
		s.rows[row].Span, s.rows[row].Next = cases.Span{Start: int32(start), End: next - k.tail}, next
		start = int(next)
	}
	return n
}

func (s *stage) passLiteral(b *segment, n int) int {
	size := int32(b.size)
	for row, at := range s.at[:n] {
		first, second := s.sixteen(at)
		if first&b.mask[0] != b.literal[0] || second&b.mask[1] != b.literal[1] {
			return row
		}
		s.at[row] = at + size
	}
	return n
}

func (p *Parser) passShortValues(k *skeleton, b *segment, n int) int {
	starts := p.stage.at
	n = p.passValues(k, b, n)
	for row, end := range p.stage.at[:n] {
		if end-starts[row] >= shortestBoard {
			return row
		}
	}
	return n
}

func (p *Parser) passValues(k *skeleton, b *segment, n int) int {
	s := &p.stage
	switch b.then { //nolint:exhaustive // the others follow
	case noValue:
		return n
	case boardValue:
		return s.passBoards(s.boards, k.board, n)
	case goalValue:
		return s.passBoards(s.goals, k.goal, n)
	}
	for row := 0; ; row++ {
		switch b.then { //nolint:exhaustive // other values have no quick way
		case csvValue:
			row = s.passFields(row, n, uint64(p.plan.Delimiter)*eachByte)
		case integerValue:
			row = s.passIntegers(row, n)
		case stringValue:
			row = s.passStrings(row, n)
		}
		if row == n || !p.passSlowly(b, row) {
			return row
		}
	}
}

// passBoards sets each row's board aside.
func (s *stage) passBoards(dst []byte, t fastpath.Template, n int) int {
	s.setAside(dst, stride(t), n)
	size := int32(t.Size())
	for row, at := range s.at[:n] {
		if at+size >= s.rows[row].Next {
			return row
		}
		s.at[row] = at + size
	}
	return n
}

// setAside copies stride bytes of each row, from as far as it has matched. It copies a piece of
// all rows at a time, the last piece first, since that spills over into the next row's place.
func (s *stage) setAside(dst []byte, stride, n int) {
	const half, piece = 16, 32
	for offset := (stride - 1) / piece * piece; offset >= 0; offset -= piece {
		text, place := s.text[offset:], uint(offset)
		for _, at := range s.at[:n] {
			start := uint(uint32(at))
			to, from := (*[piece]byte)(dst[place:place+piece:place+piece]), (*[piece]byte)(text[start:start+piece:start+piece])
			*(*[half]byte)(to[:]) = [half]byte(from[:])
			*(*[half]byte)(to[half:]) = [half]byte(from[half:])
			place += uint(stride)
		}
	}
}

// firstOfSixteen returns the index of the first marked byte of two words, or 16.
func firstOfSixteen(first, second uint64) int32 {
	early, late := uint(firstMarked(first)), uint(firstMarked(second))
	return int32(early + late*(early/8))
}

// passFields stops at a quoted field. A control character ends a field too, and then
// fails to match unless it is the line end.
func (s *stage) passFields(row, n int, delimiters uint64) int {
	ends := func(word uint64) uint64 {
		isDelimiter, isControl := (word^delimiters)-eachByte, word-('\r'+1)*eachByte
		return (isDelimiter | isControl) &^ word & topBits
	}
	for ; row < n; row++ {
		at := s.at[row%stageRows]
		first, second := s.sixteen(at)
		if byte(first) == '"' {
			break
		}
		for ends(first)|ends(second) == 0 {
			at += 16
			first, second = s.sixteen(at)
		}
		s.at[row%stageRows] = at + firstOfSixteen(ends(first), ends(second))
	}
	return row
}

// passIntegers stops at a JSON value that is more than some digits.
func (s *stage) passIntegers(row, n int) int {
	for ; row < n; row++ {
		at := s.at[row%stageRows]
		first, second := s.sixteen(at)
		size := firstOfSixteen(fastpath.NotDigits(first), fastpath.NotDigits(second))
		hasLeadingZero := byte(first) == '0' && size > 1
		if after := s.text[at+size]; size == 0 || hasLeadingZero || after != ',' && after != '}' {
			break
		}
		s.at[row%stageRows] = at + size
	}
	return row
}

// passStrings stops at a JSON value that is not a string without escapes.
func (s *stage) passStrings(row, n int) int {
	for ; row < n && s.text[s.at[row%stageRows]] == '"'; row++ {
		at := s.at[row%stageRows] + 1
		first, second := s.sixteen(at)
		for notPlain(first)|notPlain(second) == 0 {
			at += 16
			first, second = s.sixteen(at)
		}
		if at += firstOfSixteen(notPlain(first), notPlain(second)); s.text[at] != '"' {
			break
		}
		s.at[row%stageRows] = at + 1
	}
	return row
}

// passSlowly has the plain splitter pass a value, and reports whether that ends within its line.
func (p *Parser) passSlowly(b *segment, row int) bool {
	s := &p.stage
	line, at, end := s.text[:s.rows[row].Next-1], int(s.at[row]), malformed
	if j, isJSON := p.splitter.(*jsonSplitter); isJSON {
		end = j.skipValue(line, at, b.depth)
	} else if next, state := p.plan.closeQuote(line, at, at+1, true); state == quoteClosed {
		end = next
	}
	s.at[row] = int32(end)
	return end != malformed
}
