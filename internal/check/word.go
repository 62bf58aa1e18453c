package check

import (
	"bytes"
	"strconv"

	"batch/internal/check/reply"
	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

// keptBytes of a word are more than any shortest path that a search can find.
const keptBytes = 4 << 10

// word is a run of bytes between ASCII white space, of any length.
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
		if c != text[i] && (!anyCase || reply.Lower(c) != reply.Lower(text[i])) {
			return false
		}
	}
	return true
}

// number returns the value of a word that is a whole number.
func (w *word) number() (value int64, isNumber bool) {
	digits := bytes.TrimPrefix(w.text, []byte("-"))
	value, _ = strconv.ParseInt(string(w.text), 10, 64)
	return value, len(digits) > 0 && len(bytes.Trim(digits, "0123456789")) == 0
}

func (w *word) quoted() string {
	if w.size == 0 {
		return "the end of the output"
	}
	if w.cut {
		return quoteCut(w.text)
	}
	return quote.Cut(string(w.text), w.size)
}

func quoteCut(start []byte) string {
	return quote.Text(string(start[:min(len(start), 32)])) + "... (over 16 MiB; the rest of the output was not read)"
}

// wordReader reads an output as words.
type wordReader struct {
	*output
	gap      gap // since the last word
	next     word
	peeked   bool
	paths    bool // words are followed as paths
	notation format.Notation
	shape    puzzle.Shape // of the board in hand
}

// peek returns the next word, which stays valid until the peek after take.
func (r *wordReader) peek() *word {
	w := &r.next
	if r.peeked {
		// A word that a solved board did not take may have to be tried on one of another size.
		if r.paths && w.walk.shape != r.shape && w.size == int64(len(w.text)) {
			w.walk.reset(r.shape, r.notation)
			w.walk.follow(w.text)
		}
		return w
	}
	r.skipSpace(&r.gap)
	w.line, w.before, w.size, w.text, w.cut = r.line, r.gap, 0, w.text[:0], false
	r.gap, r.peeked = gap{}, true
	if r.paths {
		w.walk.reset(r.shape, r.notation)
	}
	for r.ensure(1) && !isSpace(r.unread[0]) {
		n := 0
		for n < len(r.unread) && !isSpace(r.unread[n]) {
			n++
		}
		w.text = append(w.text, r.unread[:min(n, keptBytes-len(w.text))]...)
		if r.paths {
			w.walk.follow(r.unread[:n])
		}
		w.size += int64(n)
		r.unread = r.unread[n:]
		if w.size > maxWrongText {
			w.cut = true
			r.giveUp()
		}
	}
	return w
}

// take consumes the next word. The end of the output is never consumed.
func (r *wordReader) take() *word {
	w := r.peek()
	r.peeked = w.size == 0
	return w
}
