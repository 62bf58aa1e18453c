package io

import (
	"math"
	"unicode/utf8"

	"batch/internal/quote"
)

const (
	maxToken  = 4 << 10
	keptBytes = 24
)

// token is a run of characters between separators.
type token struct {
	Position
	offset int64
	size   int32 // bytes
	chars  int32
	value  uint64 // of a number, or math.MaxInt64 if it is larger
	class  class
	breaks uint8 // line ends since the last token, up to 2
	gap    gap
	text   [keptBytes]byte
}

// gap is the start of the separators before a token. Only strict reading fills it.
type gap struct {
	start Position
	size  uint8
	text  [8]byte
}

func (g *gap) String() string { return string(g.text[:g.size]) }

func (t *token) bytes() []byte { return t.text[:min(t.size, keptBytes)] }

func (t *token) quoted() string { return quote.Cut(string(t.bytes()), int64(t.size)) }

// at returns the position of one of the token's characters, or of its end.
func (t *token) at(char int) Position { return Position{t.Line, t.Column + int64(char)} }

// tokenizer cuts characters into tokens and queues them.
type tokenizer struct {
	keepGaps, comments bool

	Position        // of the next character
	offset    int64 // of the next byte
	lastEnd   Position
	returns   uint8 // CRs just before the next character, up to 2
	inComment bool
	inToken   bool
	current   token
	gap       gap
	endMark   *Position // of a Ctrl-Z, which is junk if anything follows it
	split     []byte    // the start of a character that a block cut

	queue   []token
	head    int
	width   int  // characters queued
	closed  bool // the queue ends with the input's last token
	starved bool // peek ran past the queue
	tooLong bool
}

func (t *tokenizer) add(char []byte, c class) {
	if !t.inToken {
		t.begin()
	}
	cur := &t.current
	for _, b := range char {
		if cur.size < keptBytes {
			cur.text[cur.size] = b
		}
		cur.size++
	}
	cur.chars++
	cur.class = max(cur.class, c)
	if cur.value > math.MaxInt64/10 {
		cur.value = math.MaxInt64
	} else {
		cur.value = min(cur.value*10+uint64(char[0]&15), math.MaxInt64)
	}
	t.Column++
	t.tooLong = cur.size > maxToken
}

func (t *tokenizer) begin() {
	if mark := t.endMark; mark != nil {
		t.endMark = nil
		t.current = token{Position: *mark, size: 1, chars: 1, class: junk, breaks: t.breaksTo(mark.Line), text: [keptBytes]byte{ctrlZ}}
		t.finish()
	}
	t.current = token{Position: t.Position, offset: t.offset, breaks: t.breaksTo(t.Line), gap: t.gap}
	t.inToken, t.returns, t.gap = true, 0, gap{}
}

func (t *tokenizer) breaksTo(line int64) uint8 { return uint8(min(line-t.lastEnd.Line, 2)) }

func (t *tokenizer) finish() {
	if len(t.queue) == cap(t.queue) && t.head > len(t.queue)/2 {
		t.queue, t.head = t.queue[:copy(t.queue, t.queue[t.head:])], 0
	}
	t.queue = append(t.queue, t.current)
	t.width += int(t.current.chars)
	t.lastEnd = t.current.at(int(t.current.chars))
	t.inToken = false
}

// separate takes a character that is no part of a token.
func (t *tokenizer) separate(char []byte, r rune) {
	if t.inToken {
		t.finish()
	}
	if t.keepGaps {
		if t.gap.size == 0 {
			t.gap.start = t.Position
		}
		t.gap.size += uint8(copy(t.gap.text[t.gap.size:], char))
	}
	switch r {
	case '\r':
		t.Position, t.returns, t.inComment = Position{t.Line + 1, 1}, min(t.returns+1, 2), false
		return
	case '\n':
		// CRs were counted as they came, but up to two belong to this LF.
		t.Position, t.inComment = Position{t.Line + 1 - int64(t.returns), 1}, false
	case byteOrderMark:
	default:
		t.Column++
	}
	t.returns = 0
}

// take reads one character from the start of data, and returns how many bytes it used.
func (t *tokenizer) take(data []byte) int {
	r, size := rune(data[0]), 1
	if r >= utf8.RuneSelf || len(t.split) > 0 {
		return t.takeWide(data)
	}
	t.takeChar(data[:size], r, classOf[r])
	return size
}

func (t *tokenizer) takeWide(data []byte) int {
	held := len(t.split)
	t.split = append(t.split, data[:min(len(data), utf8.UTFMax-held)]...)
	if !utf8.FullRune(t.split) {
		return len(t.split) - held
	}
	r, size := utf8.DecodeRune(t.split)
	t.takeChar(t.split[:size], r, classOfRune(r))
	t.split = t.split[:copy(t.split, t.split[min(size, held):held])]
	return max(0, size-held)
}

func (t *tokenizer) takeChar(char []byte, r rune, c class) {
	t.inComment = t.inComment || r == '#' && t.comments
	switch {
	case c == separator || t.inComment:
		t.separate(char, r)
	case r == ctrlZ:
		if t.endMark == nil {
			t.endMark = &Position{t.Line, t.Column}
		}
		t.separate(char, r)
	default:
		t.add(char, c)
	}
	t.offset += int64(len(char))
}

// close queues the end. A token that the end of a broken input cut is dropped.
func (t *tokenizer) close(whole bool) {
	if whole {
		for i := range t.split {
			t.takeChar(t.split[i:i+1], utf8.RuneError, junk)
		}
		if t.inToken && !t.tooLong {
			t.finish()
		}
	}
	at := Position{max(t.lastEnd.Line, 1), max(t.lastEnd.Column, 1)}
	t.queue = append(t.queue, token{Position: at, class: end, breaks: 1, gap: t.gap})
	t.closed = true
}

var notYet = token{class: end, breaks: 1}

// peek returns the ith queued token. Past the queue it returns an end token
// and, unless the input has ended, marks the caller as starved.
func (t *tokenizer) peek(i int) *token {
	switch {
	case t.head+i < len(t.queue):
		return &t.queue[t.head+i]
	case t.closed:
		return &t.queue[len(t.queue)-1]
	}
	t.starved = true
	return &notYet
}

// endsLine reports whether token i is the last on its line, without waiting for the next.
func (t *tokenizer) endsLine(i int) bool {
	if t.head+i == len(t.queue)-1 && t.endMark == nil && t.Line > t.lastEnd.Line {
		return true
	}
	return t.peek(i+1).breaks > 0
}

// drop takes n tokens off the queue.
func (t *tokenizer) drop(n int) {
	for i := range n {
		t.width -= int(t.queue[t.head+i].chars)
	}
	if t.head += n; t.head == len(t.queue) {
		t.queue, t.head = t.queue[:0], 0
	}
}
