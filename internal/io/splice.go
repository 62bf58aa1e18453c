package io

import (
	"bytes"
	"math"
	"sync/atomic"

	"batch/internal/puzzle"
	"batch/internal/simd"
)

// run is a stretch of valid boards that a fast path has converted. It reaches
// from the first cell of its first board to the last cell of its last.
type run struct {
	start, end int
	lines      int64 // line ends within it
	boards     puzzle.Boards
	form       boardForm // of each board, from a template
	breaks     uint8     // between two boards, likewise
}

// regular is a template for the file's own bytes.
type regular struct {
	*template
	lines     int64 // line ends in a record
	tail      int   // bytes after its last cell
	tailLines int64
	form      boardForm
}

func (t *regular) run(text []byte, most int, c *collector) run {
	n := min(most, (len(text)-slack)/t.size)
	if n <= 0 {
		return run{}
	}
	dst := c.boardRoom(n, len(t.cells))
	if n = t.gather(dst, text, n); n == 0 {
		return run{}
	}
	return run{
		end: n*t.size - t.tail, lines: int64(n)*t.lines - t.tailLines,
		boards: puzzle.Boards{Cells: len(t.cells), Len: n, Data: dst[:puzzle.GroupBytes(n, len(t.cells))]},
		form:   t.form, breaks: uint8(min(t.tailLines, 2)),
	}
}

// forecast is the fast path that last worked, for workers to try out of turn.
type forecast struct {
	regular *regular
	anchor  int64 // the offset of one of its records
	lexer   *lexer
}

// splicer drives the scanner through a block and lets fast paths take what they can.
// All but foresee needs the cursor's turn.
type splicer struct {
	*scanner
	kernel   simd.Kernel
	sample   int64
	plain    bool
	eager    bool // take even the shortest runs, as tests want
	forecast atomic.Pointer[forecast]
	regular  *regular
	lexer    *lexer
	backoff  int   // bytes left to the scanner after a fast path failed
	window   int   // bytes that the lexer may waste
	fastSum  int64 // boards that fast paths took, for tests
}

const (
	minRun     = 8   // boards
	minFast    = 256 // bytes
	maxBackoff = 32 << 10
	// While the lexer leads, one block in so many checks whether a template would do.
	templateRetry = 64
)

// foresee converts a block before its turn, on a guess of where boards start.
func (s *splicer) foresee(b *block, c *collector) (r run) {
	f := s.forecast.Load()
	skipped := 0
	switch {
	case f == nil || f.lexer != nil && b.seq%templateRetry == 2:
		return run{}
	case f.regular != nil:
		size := int64(f.regular.size)
		skipped = min(int(((f.anchor-b.offset)%size+size)%size), len(b.data))
		r = f.regular.run(b.data[skipped:], math.MaxInt, c)
	default:
		for skipped < len(b.data) && classOf[b.data[skipped]] != separator {
			skipped++
		}
		r = f.lexer.run(b.data[skipped:], math.MaxInt, true, c)
	}
	r.start, r.end = r.start+skipped, r.end+skipped
	return r
}

// scan reads a block into c, calling flush whenever c fills up.
func (s *splicer) scan(b *block, foreseen run, c *collector, flush func() bool) {
	s.out, s.paused = c, false
	s.parse()
	if s.sample > 0 && b.offset+int64(len(b.data)) > s.sample {
		b.data, b.last, foreseen = b.data[:max(0, s.sample-b.offset)], false, run{}
		defer func() { s.done = true }()
	}
	data, pauseAt := b.data, foreseen.start
	if foreseen.boards.Len == 0 {
		pauseAt = s.nextTry(data, 0)
	}
	for i := 0; !s.done; {
		i = s.feed(data, i, pauseAt)
		if c.full() {
			if !flush() {
				return
			}
			continue
		}
		if i == len(data) || s.done {
			break
		}
		r := foreseen
		foreseen = run{}
		if r.boards.Len == 0 || r.start != i || int64(r.boards.Len) > s.room() {
			r = s.tryFast(b, i, c)
		}
		if r.boards.Len > 0 {
			c.addRun(r.boards, s.cases+1, s.Line, data[i:r.end], s.shape.OneDigit())
			s.skip(&r, data[i:r.end])
			s.fastSum += int64(r.boards.Len)
			i = r.end
		}
		pauseAt = s.nextTry(data, i+1)
	}
	if b.last && !s.done {
		s.finishInput(b.err)
	}
}

func (s *splicer) nextTry(data []byte, i int) int {
	switch {
	case s.plain || !s.hasFastPaths() || !s.eager && len(data)-i < minFast:
		return len(data)
	case s.eager:
		return i
	}
	return i + s.backoff
}

// tryFast converts boards from index i, where one is known to start.
func (s *splicer) tryFast(b *block, i int, c *collector) (r run) {
	text, most := b.data[i:], int(min(s.room(), int64(len(b.data))))
	good := func() bool { return r.boards.Len >= min(minRun, most) || s.eager && r.boards.Len > 0 }
	var found forecast
	if s.regular != nil {
		r, found = s.regular.run(text, most, c), forecast{regular: s.regular, anchor: s.offset}
	}
	if !good() && (!s.last.known || s.shape.OneDigit() && s.last.offsets[0] < b.offset) {
		return run{} // both paths learn from a board of this block: let the scanner read one
	}
	if !good() {
		if t := s.learn(b, i); t != nil {
			if r, found = t.run(text, most, c), (forecast{regular: t, anchor: s.offset}); good() {
				s.regular = t
			}
		}
	}
	// The lexer does not see the layout, which strict reading and going on past errors need.
	if !good() && !s.strict && !s.keepGoing {
		if s.lexer == nil || s.lexer.joined != s.last.joined {
			s.lexer = newLexer(s.shape, s.last.joined, s.kernel)
		}
		text = text[:min(len(text), max(s.window, 4*minFast))]
		r, found = s.lexer.run(text, most, false, c), forecast{lexer: s.lexer}
		s.window = 4 * r.end
	}
	if !good() {
		s.backoff = min(2*s.backoff+1, maxBackoff)
		return run{}
	}
	s.backoff = 0
	s.forecast.Store(&found)
	r.end += i
	return r
}

// learn makes a template of the board that the scanner has just read, from its
// first cell to the next board's, at index i.
func (s *splicer) learn(b *block, i int) *regular {
	first := s.last.offsets[0]
	if !s.shape.OneDigit() || s.offset-first > maxRecord {
		return nil
	}
	record := b.data[first-b.offset : i]
	cells := make([]uint8, s.shape.Cells())
	for c := range cells {
		cells[c] = uint8(s.last.offsets[c] - first)
	}
	blanks := blankSpellings
	if s.strict {
		blanks = string(s.exact.Blank)
	}
	tail := record[cells[len(cells)-1]+1:]
	form := s.last.form
	form.endsLine = s.keepGoing && bytes.ContainsAny(tail, "\r\n")
	return &regular{newTemplate(record, cells, blanks, s.kernel), lineEnds(record), len(tail), lineEnds(tail), form}
}
