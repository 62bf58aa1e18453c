package judge

import (
	"bytes"
	"errors"
	stdio "io"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
	"batch/internal/quote"
)

const (
	readSize  = 64 << 10
	keptBytes = 4 << 10 // of a word: more than any shortest path that a search can find
	// maxWrongWord is how much of a word that cannot be right is read. It may never
	// end, so the output is taken to end there.
	maxWrongWord = 16 << 20
)

// gap counts the whitespace between two words.
type gap struct{ newlines, spaces, others int64 }

// word is a run of bytes between ASCII whitespace, of any length.
type word struct {
	line   int64
	before gap
	size   int64 // 0 at the end of the output
	cut    bool  // it goes on, unread
	text   []byte
	walk   walk // if the reader follows paths
}

func (w *word) is(text []byte, anyCase bool) bool {
	if w.size != int64(len(text)) || len(w.text) != len(text) {
		return false
	}
	for i, c := range w.text {
		if c != text[i] && (!anyCase || lower(c) != lower(text[i])) {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c - 'A' + 'a'
	}
	return c
}

func (w *word) quoted() string {
	if w.size == 0 {
		return "the end of the output"
	}
	if w.cut {
		return quote.Text(string(w.text[:32])) + "... (over 16 MiB; the rest of the output was not read)"
	}
	return quote.Cut(string(w.text), w.size)
}

// answers reads somebody's output as words, in flat memory.
type answers struct {
	name   string
	reader stdio.Reader
	space  []byte
	unread []byte
	ended  bool
	err    error

	line      int64
	gap       gap // since the last word
	next      word
	peeked    bool
	shape     puzzle.Shape // known if words are followed as paths
	anyLength bool         // of a path may be right
}

func newAnswers(r stdio.Reader, name string, rules *Rules) *answers {
	a := &answers{name: name, reader: r, line: 1}
	if rules.Wording.Print.NeedsPath() {
		a.shape, a.anyLength = rules.Shape, rules.Paths == format.AnyLength
	}
	const bom = "\ufeff"
	a.ensure(len(bom))
	a.unread = bytes.TrimPrefix(a.unread, []byte(bom))
	return a
}

// ensure reads until n bytes are unread, and reports whether the output has so many.
func (a *answers) ensure(n int) bool {
	if len(a.unread) >= n || a.ended {
		return len(a.unread) >= n
	}
	if len(a.space) < n+readSize {
		a.space = make([]byte, n+2*readSize)
	}
	filled := copy(a.space, a.unread)
	// Reading little more than is needed leaves little to move next time.
	more, err := stdio.ReadAtLeast(a.reader, a.space[filled:max(n+4<<10, readSize)], n-filled)
	a.unread, a.ended = a.space[:filled+more], err != nil
	if !errors.Is(err, stdio.EOF) && !errors.Is(err, stdio.ErrUnexpectedEOF) {
		a.err = io.Failed("read", a.name, err)
	}
	return err == nil
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func (a *answers) skipSpace() {
	for a.ensure(1) && isSpace(a.unread[0]) {
		switch a.unread[0] {
		case '\n':
			a.gap.newlines++
			a.line++
		case ' ':
			a.gap.spaces++
		default:
			a.gap.others++
		}
		a.unread = a.unread[1:]
	}
}

// peek returns the next word, which stays valid until the peek after take.
func (a *answers) peek() *word {
	w := &a.next
	if a.peeked {
		return w
	}
	a.skipSpace()
	w.line, w.before, w.size, w.text, w.cut = a.line, a.gap, 0, w.text[:0], false
	a.gap, a.peeked = gap{}, true
	if a.shape.Known() {
		w.walk.reset(a.shape)
	}
	for a.ensure(1) && !isSpace(a.unread[0]) {
		n := 0
		for n < len(a.unread) && !isSpace(a.unread[n]) {
			n++
		}
		w.text = append(w.text, a.unread[:min(n, keptBytes-len(w.text))]...)
		if a.shape.Known() {
			w.walk.follow(a.unread[:n])
		}
		w.size += int64(n)
		a.unread = a.unread[n:]
		if w.size > maxWrongWord && (!a.anyLength || w.walk.notPath || w.walk.offGrid) {
			w.cut, a.unread, a.ended = true, nil, true
		}
	}
	return w
}

// take consumes the next word. The end of the output is never consumed.
func (a *answers) take() *word {
	w := a.peek()
	a.peeked = w.size == 0
	return w
}

// skipExactly consumes text, whole lines that start with a word and end in one
// newline, if the output goes on with just those bytes.
func (a *answers) skipExactly(text []byte) bool {
	if !a.ensure(len(text)) || !bytes.HasPrefix(a.unread, text) {
		return false
	}
	a.line += int64(bytes.Count(text, []byte{'\n'}))
	a.unread, a.gap = a.unread[len(text):], gap{newlines: 1}
	return true
}
