package rows

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"batch/internal/fault"
	"batch/internal/io/cases"
	"batch/internal/io/syntax"
	"batch/internal/sys/quote"
)

// In a JSON document the rows are the elements of a list. encoding/json finds them,
// and two control characters, which JSON never holds, mark them for the cutter:
//
//	‹glue›{"boards": [‹end›{"id": 1, ...}‹end›, {"id": 2, ...}‹end›‹glue›]}‹end›
//
// Glue is the text between rows. With it, and without the marks, the rows are the document.
const (
	endMark  = '\x1e'
	glueMark = '\x1f'

	// JSONSpace is the white space of JSON.
	JSONSpace = " \t\r\n"
)

// Nesting says where the rows of a document are.
type Nesting uint8

// The nestings.
const (
	TopLevel     Nesting = iota // {...} {...}
	InList                      // [{...}, {...}]
	InObjectList                // {"boards": [{...}, {...}]}
)

// Document describes a JSON document.
type Document struct {
	Nesting Nesting
	List    string // the key of the list in an object
	Single  bool   // no second object may follow, as the first has a goal of its own
	// Check, if set, returns what is wrong with a member that stands beside the list.
	Check func(key string, value []byte) error
	// KeyIndent is the white space before each key of a row.
	KeyIndent string
}

// Marked returns the text of a document with its rows marked. It fails with a
// fault.Message where the text stops being such a document.
func (d *Document) Marked(text io.Reader) io.Reader { return d.newMarker(text) }

func (d *Document) newMarker(text io.Reader) *marker {
	m := &marker{Document: d, source: recorder{Reader: text}}
	m.decoder, m.next = json.NewDecoder(&m.source), m.atTopLevel
	return m
}

// recorder keeps what the decoder has read, until it is marked.
type recorder struct {
	io.Reader
	text   bytes.Buffer
	offset int64 // of that text
}

func (r *recorder) Read(p []byte) (int, error) {
	if r.text.Len() > MaxRow {
		return 0, fault.Message{Text: tooLong}
	}
	n, err := r.Reader.Read(p)
	r.text.Write(p[:n])
	return n, err
}

// takeUpTo returns the text that is kept, up to an offset.
func (r *recorder) takeUpTo(offset int64) []byte {
	taken := r.text.Next(int(offset - r.offset))
	r.offset = offset
	return taken
}

type marker struct {
	*Document
	source  recorder
	decoder *json.Decoder
	next    func() error // reads on from where the decoder stands
	value   json.RawMessage
	opened  int // top-level values
	lists   int
	rows    int
	out     bytes.Buffer
	err     error
}

func (m *marker) Read(p []byte) (int, error) {
	for m.err == nil && (m.out.Len() == 0 || m.out.Len() < len(p) && m.holdsMore()) {
		m.err = m.next()
	}
	if m.out.Len() > 0 {
		return m.out.Read(p)
	}
	return 0, m.err
}

// holdsMore reports whether the next row has begun to arrive.
func (m *marker) holdsMore() bool {
	return len(bytes.TrimLeft(m.source.text.Bytes(), JSONSpace+",")) > 0
}

// unread returns what has arrived from the decoder's place on, past any white space, and its offset.
func (m *marker) unread() (text []byte, offset int64) {
	all := m.source.text.Bytes()
	text = bytes.TrimLeft(all[m.decoder.InputOffset()-m.source.offset:], JSONSpace)
	return text, m.source.offset + int64(len(all)-len(text))
}

func (m *marker) atTopLevel() error {
	m.decoder.More() // waits for the next character
	text, _ := m.unread()
	switch {
	case len(text) == 0 || text[0] == '`' || text[0] < ' ':
		return m.finish()
	case m.Nesting == TopLevel:
		return m.readRow()
	case m.Nesting == InList:
		return m.pass('[', m.inList)
	case m.Single && m.opened > 0:
		return m.refuse("a second object follows the one that holds the goal; put each in a file of its own")
	}
	m.opened++
	return m.pass('{', m.inObject)
}

// finish allows nothing more than the end of a code fence.
func (m *marker) finish() error {
	if _, err := io.Copy(io.Discard, &m.source); err != nil {
		return m.fail(err)
	}
	text, offset := m.unread()
	if !isBlank(bytes.Trim(text, "`"+JSONSpace)) || bytes.ContainsAny(text, string([]byte{endMark, glueMark})) {
		return m.refuse("text follows the JSON")
	}
	m.markGlue(offset + int64(len(text)))
	return io.EOF
}

// pass reads a bracket, and goes on with what follows it.
func (m *marker) pass(bracket json.Delim, next func() error) error {
	_, offset := m.unread()
	switch token, err := m.decoder.Token(); {
	case err != nil:
		return m.fail(err)
	case token != bracket:
		m.markGlue(offset)
		return fault.Message{Text: "want " + quote.Text(bracket.String()) + " here, as the boards are in a list"}
	}
	m.next = next
	return nil
}

func (m *marker) inObject() error {
	if !m.decoder.More() {
		if text, _ := m.unread(); len(text) > 0 && m.lists < m.opened {
			return m.refuse("this object has no key " + quote.Text(m.List))
		}
		return m.pass('}', m.atTopLevel)
	}
	token, err := m.decoder.Token()
	key, _ := token.(string)
	if err == nil && key == m.List {
		m.lists++
		return m.pass('[', m.inList)
	}
	if err == nil {
		err = m.decoder.Decode(&m.value)
	}
	if err != nil {
		return m.fail(err)
	}
	end := m.decoder.InputOffset()
	if m.Check != nil {
		if err := m.Check(key, m.value); err != nil {
			m.markGlue(end - int64(len(m.value)))
			return err
		}
	}
	m.markGlue(end)
	return nil
}

func (m *marker) inList() error {
	switch {
	case m.decoder.More():
		return m.readRow()
	case m.Nesting == InObjectList:
		return m.pass(']', m.inObject)
	}
	return m.pass(']', m.atTopLevel)
}

// readRow marks the next value, and with it the comma and the white space before it.
func (m *marker) readRow() error {
	if err := m.decoder.Decode(&m.value); err != nil {
		return m.fail(err)
	}
	end := m.decoder.InputOffset()
	start := end - int64(len(m.value))
	if before := m.source.text.Bytes()[:start-m.source.offset]; len(bytes.TrimLeft(before, JSONSpace+",")) > 0 {
		m.markGlue(start)
	}
	m.rows++
	m.out.Write(m.source.takeUpTo(end))
	return m.out.WriteByte(endMark)
}

// markGlue marks the text up to an offset as no row.
func (m *marker) markGlue(offset int64) {
	if glue := m.source.takeUpTo(offset); len(glue) > 0 {
		m.out.WriteByte(glueMark)
		m.out.Write(glue)
		m.out.WriteByte(endMark)
	}
}

// refuse ends the marked text at the next character, which is then the error's position.
func (m *marker) refuse(problem string) error {
	_, offset := m.unread()
	m.markGlue(offset)
	return fault.Message{Text: problem}
}

// ErrCutShort ends a document that is not closed.
var ErrCutShort = fault.Message{Text: "the input ends before its JSON is closed"}

func (m *marker) fail(err error) error {
	text, offset := m.unread()
	invalid, isInvalid := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		offset, err = offset+int64(len(bytes.TrimRight(text, JSONSpace))), ErrCutShort
	case isInvalid:
		// A Decoder's offsets leave out its tokens, so the value is checked again by itself.
		if again, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &m.value)); ok && again.Error() == invalid.Error() {
			offset += again.Offset - 1
		}
		err = fault.Message{Text: "this is not valid JSON: " + invalid.Error()}
	}
	m.markGlue(offset)
	return err
}

// documentSplitter splits marked rows, each of which is valid JSON once its end has arrived.
type documentSplitter struct {
	*jsonSplitter
	bare bool // each row is a board
}

func (d *documentSplitter) split(row *split, text []byte, start int, atEnd bool) {
	if start < len(text) && text[start] == endMark {
		start++
	}
	end, size := len(text), bytes.IndexByte(text[start:], endMark)
	if size >= 0 {
		end = start + size
	}
	isGlue := start < end && text[start] == glueMark
	if isGlue {
		start++
	}
	row.reset(int64(bytes.Count(text[start:end], []byte("\n"))), d.paths)
	row.Span, row.Next = span(start, end), int32(end)
	row.incomplete = size < 0 && !atEnd
	if isGlue || start == end || row.incomplete {
		row.Form = cases.Verbatim
		return
	}
	first := end - len(bytes.TrimLeft(text[start:end], JSONSpace+","))
	row.indent = int32(first - start)
	switch {
	case d.bare:
		row.fields[0] = span(first, end)
	case text[first] != '{':
		row.Form, row.problem = cases.Element, "it is not a JSON object, as the other elements are"
	default:
		d.splitObject(row, text, first)
		if row.Form != cases.Malformed {
			// New keys go after the last value, not after the indentation of the brace.
			row.End = int32(len(bytes.TrimRight(text[:row.End], JSONSpace)))
		}
	}
}

// advanceColumn returns the column that is reached from another by some marked text.
func advanceColumn(column int64, text []byte) int64 {
	if lineEnd := bytes.LastIndexByte(text, '\n'); lineEnd >= 0 {
		column, text = 1, text[lineEnd+1:]
	}
	marks := bytes.Count(text, []byte{endMark}) + bytes.Count(text, []byte{glueMark})
	return column + syntax.Columns(text) - int64(marks)
}

// Sample returns the marked text of about so many rows from the start of a document, and
// what has ended it before that many: io.EOF, or an error.
func (d *Document) Sample(text []byte, rows int) ([]byte, error) {
	m := d.newMarker(bytes.NewReader(text))
	for m.rows < rows && m.err == nil {
		m.err = m.next()
	}
	return m.out.Bytes(), m.err
}
