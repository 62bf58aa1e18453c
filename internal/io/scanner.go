package io

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/quote"
)

type stage uint8

const (
	atHead stage = iota
	atBoard
	pastBadBoard
)

// scanner is the plain reader: it turns tokens into boards and errors.
type scanner struct {
	tokenizer
	name                      string
	format                    format.Format
	strict, keepGoing, single bool
	maxCases                  int64
	emptyHint                 string

	shape           puzzle.Shape
	guessedSize     bool
	firstLineTokens int
	hashBlank       bool
	exact           format.Layout

	stage   stage
	cases   int64 // so far, bad ones too
	counted bool
	count   token
	left    int64 // of the count
	habits  habits
	last    lastBoard
	board   [2 * puzzle.MaxCells]uint8
	lines   []line

	out    *collector
	paused bool // until the head has been handed to the caller of Open
	broken error
	done   bool
	err    error
}

// lastBoard is the spelling of the board just read, for the fast paths to learn from.
type lastBoard struct {
	known   bool
	offsets [10]int64
	joined  uint16 // the cells that continue a token
	form    boardForm
}

func newScanner(name string, o *Options) *scanner {
	s := &scanner{
		name: quote.Name(name), format: o.Format, shape: o.Shape, left: math.MaxInt64,
		strict: o.Strict, keepGoing: o.KeepGoing, single: o.single, maxCases: o.MaxBoards,
	}
	s.cases = o.Before
	if s.maxCases == 0 {
		s.maxCases = math.MaxInt64
	}
	s.Position = Position{1, 1}
	s.keepGaps, s.comments = o.Strict, o.Format.Comments && !o.Strict
	return s
}

// feed scans data from index i on. It stops early when the scanner is done or
// paused, when its output is full, or at the first board from pauseAt on that
// a fast path may take.
func (s *scanner) feed(data []byte, i, pauseAt int) int {
	for i < len(data) && !s.done && !s.paused {
		queued, lineNumber := len(s.queue)-s.head, s.Line
		if queued == 0 && i >= pauseAt && classOf[data[i]] < junk && s.idle() {
			return i
		}
		i += s.take(data[i:])
		if s.tooLong {
			s.finishInput(nil)
			break
		}
		if now := len(s.queue) - s.head; now > 0 && s.worthParsing(now, now > queued, s.Line > lineNumber) {
			if s.parse(); s.out.full() {
				return i
			}
		}
	}
	s.parse()
	return i
}

// worthParsing reports whether to run the rules again before the block ends: when
// a line ends or a board's worth has come, but only now and then during a long look ahead.
func (s *scanner) worthParsing(queued int, newToken, newLine bool) bool {
	if s.stage == pastBadBoard && queued > 4*s.shape.Cells() || queued > 4*puzzle.MaxCells {
		return newToken && queued%64 == 0
	}
	return newLine || newToken && (s.stage == atBoard && s.width >= s.shape.Cells() || queued%64 == 0)
}

// idle reports whether the next token starts a board, with nothing pending.
func (s *scanner) idle() bool {
	return s.stage == atBoard && !s.inToken && len(s.split) == 0 && s.endMark == nil && s.room() > 0 &&
		(!s.strict || s.gap.String() == s.gapBeforeCase())
}

// room returns how many more boards the count and the limit allow.
func (s *scanner) room() int64 { return min(s.left, s.maxCases-s.cases) }

// finishInput ends the input. A cause is reported once the boards before it are out.
func (s *scanner) finishInput(cause error) {
	if s.closed {
		return
	}
	s.close(cause == nil)
	var damage damageError
	switch {
	case s.tooLong:
		message := fmt.Sprintf("a token is longer than %d bytes: %s...", maxToken, quote.Text(string(s.current.bytes())))
		s.broken = &InputError{Name: s.name, Position: s.current.Position, Message: message, Lost: true}
	case errors.As(cause, &damage):
		s.broken = &InputError{Name: s.name, Position: s.Position, Message: damage.Error(), Lost: true}
	default:
		s.broken = cause
	}
	s.parse()
}

// parse applies the rules until they need more tokens.
func (s *scanner) parse() {
	for s.starved = false; !s.starved && !s.done && !s.paused; {
		switch {
		case s.stage == atHead && s.peek(0).class == end && s.broken != nil:
			s.stop(s.broken)
		case s.stage == atHead:
			s.readHead()
		case s.stage == pastBadBoard:
			s.resume()
		case s.peek(0).class == end && (!s.single || s.habits.known):
			s.readEnd()
		case s.left == 0:
			s.readSection()
		default:
			s.readNext()
		}
	}
}

// stop ends the scan, unless the rule that calls it was starved.
func (s *scanner) stop(err error) {
	if !s.starved && !s.done {
		s.done, s.err = true, err
	}
}

func (s *scanner) fail(at Position, board int64, message string) {
	if !s.starved {
		s.stop(s.fault(at, board, message))
	}
}

func (s *scanner) fault(at Position, board int64, message string) *InputError {
	return &InputError{Name: s.name, Position: at, Board: board, Message: message}
}

func (s *scanner) readNext() {
	if s.cases == s.maxCases {
		s.fail(s.peek(0).Position, s.cases+1, fmt.Sprintf("more than the %s allowed", quote.Count(s.maxCases, "board")))
		return
	}
	r := s.readCase(0, s.shape)
	if s.single && r.flaw == sound && s.peek(r.next).class != end && !s.starved {
		s.reject(s.peek(r.next).Position, fmt.Sprintf("it has more than %d cells%s", s.caseCells(), s.sizeHint()))
		return
	}
	overruns := !s.starved && r.flaw == sound && s.keepGoing && s.overrunsLine(r.next)
	if s.strict && !s.starved {
		s.checkCase(&r)
	}
	switch {
	case s.starved || s.done:
	case overruns:
		s.reject(s.peek(r.next).Position, "it does not end at a line end, as the other boards do: a cell is missing or extra")
	case r.flaw == sound:
		s.accept(r.next)
	case r.flaw == cutShort && s.broken != nil:
		s.stop(s.broken)
	case s.sectionComesEarly():
		s.failShort(s.peek(0).Position, "another count follows")
	case !s.starved:
		s.reject(s.describe(&r))
	}
}

func (s *scanner) accept(tokens int) {
	s.out.addBoard(s.board[:s.caseCells()], s.cases+1, s.peek(0).Line)
	s.last.form = s.formOf(tokens)
	s.habits.note(s.last.form, s.peek(0).breaks, s.cases)
	s.last.known, s.last.joined = s.hasFastPaths(), 0
	if s.last.known && s.shape.OneDigit() {
		cell := 0
		for i := range tokens {
			for t, char := s.peek(i), 0; char < int(t.size); char, cell = char+1, cell+1 {
				s.last.offsets[cell] = t.offset + int64(char)
				s.last.joined |= uint16(min(char, 1)) << cell
			}
		}
	}
	s.consume(tokens)
	s.cases++
	s.left--
}

// hasFastPaths reports whether a case is nothing but one board's cells.
func (s *scanner) hasFastPaths() bool {
	f := &s.format
	return !f.Paired && !f.Serial && f.Header != format.Side && s.shape.Cells() <= notATile
}

func (s *scanner) reject(at Position, message string) {
	fault := s.fault(at, s.cases+1, message)
	if !s.keepGoing {
		s.stop(fault)
		return
	}
	s.out.addFault(fault)
	s.cases++
	s.left--
	s.stage, s.last.known, s.done = pastBadBoard, false, s.single
}

// skip moves past a run of boards that a fast path has read from text.
func (s *scanner) skip(r *run, text []byte) {
	s.habits.note(r.form, s.breaksTo(s.Line), s.cases)
	if r.boards.Len > 1 {
		s.habits.note(r.form, r.breaks, s.cases+int64(r.boards.Len)-1)
	}
	s.cases += int64(r.boards.Len)
	s.left -= int64(r.boards.Len)
	s.offset += int64(len(text))
	if r.lines > 0 {
		s.Position = Position{s.Line + r.lines, 1}
		for i := len(text) - 1; i >= 0; i-- {
			if text[i] == '\n' || text[i] == '\r' {
				text = text[i+1:]
				break
			}
		}
	}
	s.Column += columns(text)
	s.lastEnd, s.returns, s.gap, s.last.known = s.Position, 0, gap{}, false
}

func columns(text []byte) int64 {
	if isASCII(text) {
		return int64(len(text))
	}
	n := int64(0)
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if text = text[size:]; r != byteOrderMark {
			n++
		}
	}
	return n
}
