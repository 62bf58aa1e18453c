// Package scan is the plain reader of a stream of cells. It follows a Plan, and
// defines what such a stream means: its counts, its errors and how to go on past them.
//
// The scanner is pushed bytes and queues tokens. Its rules peek at that queue as if
// the whole file were there; a rule that peeks too far is starved, and runs again
// when more has arrived. So no decision depends on where a block ends.
package scan

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/decode"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

// Plan says how a stream is laid out.
type Plan struct {
	syntax.Grammar
	Syntax syntax.Options
	Header format.Header // what its first number is
	// IsCount tells whether the first queued token, which follows the counted
	// boards, is another count.
	IsCount func(syntax.Parser) bool
	Exact   format.Layout // that a strict reading demands

	Closers uint8 // brackets that must follow the last board

	// TakesText allows headings, labelled numbers and a footer. Headings are those above the first board.
	TakesText bool
	Headings  []syntax.Form

	GuessesSize bool // so the flaws of the first board say which was taken
	// CountHint is for a count that is not met by the boards found.
	CountHint func(count *syntax.Token, found int64) (hint string, lacks fault.Lack)
}

// Options says what to read, and how far.
type Options struct {
	Name      string
	Start     fault.Position
	Offset    int64
	KeepGoing bool
	MaxBoards int64 // 0 for any number
}

type stage uint8

const (
	atHead stage = iota
	atBoard
	pastBadBoard
)

// Scanner turns text into boards and errors.
type Scanner struct {
	plan    Plan
	options Options
	tokens  syntax.Tokenizer
	parser  syntax.Parser
	out     *cases.Collector

	stage    stage
	cases    int64 // so far, bad ones too
	section  section
	usual    usualForm
	recovery recovery
	text     textSeen
	above    goalAbove
	last     Spelling
	cells    syntax.Case

	broken error // what cut the input short
	done   bool
	err    error
}

// New returns a scanner at the start of a stream.
func New(plan Plan, o Options) *Scanner {
	if o.MaxBoards == 0 {
		o.MaxBoards = math.MaxInt64
	}
	s, _ := spareScanners.Get().(*Scanner)
	*s = Scanner{plan: plan, options: o, section: section{left: math.MaxInt64}, tokens: s.tokens, last: Spelling{Cells: s.last.Cells[:0]}}
	s.tokens.Reset(plan.Syntax, o.Start, o.Offset)
	s.parser = syntax.Parser{Grammar: plan.Grammar, Queue: &s.tokens.Queue}
	s.recovery = recovery{Parser: s.parser, usual: &s.usual}
	s.text.forms = slices.Clone(plan.Headings)
	return s
}

// spareScanners keeps buffers, which would cost a small file more than scanning it.
var spareScanners = sync.Pool{New: func() any { return new(Scanner) }}

// Release lets New use the scanner's buffers again.
func (s *Scanner) Release() { spareScanners.Put(s) }

// Done reports whether the stream has been read to its end, or to an error.
func (s *Scanner) Done() (bool, error) { return s.done, s.err }

// Cases returns how many cases have been read, bad ones too, and whether more has begun.
func (s *Scanner) Cases() (n int64, pending bool) { return s.cases, !s.tokens.Idle() }

// Feed scans data from index i on, and returns where it stopped. It stops early
// when it is done, when out is full, or at the first board from pauseAt on that a
// fast path may take.
func (s *Scanner) Feed(out *cases.Collector, data []byte, i, pauseAt int) int {
	s.out = out
	for i < len(data) && !s.done {
		queued, line := s.tokens.Len(), s.tokens.Position.Line
		if queued == 0 && i >= pauseAt && syntax.IsCell(data[i]) && s.idle() {
			return i
		}
		i += s.tokens.Take(data[i:])
		if s.tokens.TooLong != nil {
			s.Finish(out, nil)
			break
		}
		if s.worthParsing(s.tokens.Len() > queued, s.tokens.Position.Line > line) {
			s.parse()
			if out.Full() {
				return i
			}
		}
	}
	s.parse()
	return i
}

// worthParsing reports whether to run the rules again before the block ends: when a
// line ends or a board's worth has come, but only now and then during a long look ahead.
func (s *Scanner) worthParsing(newToken, newLine bool) bool {
	const nowAndThen = 64
	queued, cells := s.tokens.Len(), s.plan.Shape.Cells()
	looksFarAhead := s.stage == pastBadBoard && queued > 4*cells || queued > 4*puzzle.MaxCells
	switch {
	case queued == 0:
		return false
	case looksFarAhead:
		return newToken && queued%nowAndThen == 0
	case newLine && cells <= 16:
		return true
	}
	mayBeBoard := s.tokens.Chars() >= cells || s.stage != atBoard || s.section.left == 0
	return (newToken || newLine) && mayBeBoard
}

// Finish ends the input. A cause is reported once the boards before it are out.
func (s *Scanner) Finish(out *cases.Collector, cause error) {
	if s.tokens.Closed() {
		return
	}
	s.out = out
	s.tokens.Close(cause == nil)
	s.broken = decode.Locate(cause, s.options.Name, s.tokens.Position)
	if long := s.tokens.TooLong; long != nil {
		bad := syntax.TooLong(long)
		bad.Name, bad.LostSync = s.options.Name, true
		s.broken = bad
	}
	s.parse()
}

func (s *Scanner) peek(i int) *syntax.Token { return s.tokens.Peek(i) }

func (s *Scanner) starved() bool { return s.tokens.Starved }

// parse applies the rules until they need more tokens.
func (s *Scanner) parse() {
	s.tokens.Starved = false
	for !s.starved() && !s.done {
		switch {
		case s.stage == pastBadBoard:
			s.resume()
		case s.peek(0).Class == syntax.End:
			s.readEnd()
		case s.peek(0).Text.Kind != syntax.NoText:
			s.readText()
		case s.stage == atHead:
			s.readHead()
		case s.plan.GoalsAbove && s.peek(0).Label.Role == syntax.Goal:
			s.readGoalAbove()
		case s.section.left == 0:
			s.readSection()
		default:
			s.readCase()
		}
	}
}

// stop ends the scan, unless the rule that calls it was starved.
func (s *Scanner) stop(err error) {
	if !s.starved() && !s.done {
		s.done, s.err = true, err
	}
}

func (s *Scanner) fail(at fault.Position, board int64, message string) {
	s.failWith(fault.At(at, message), board)
}

func (s *Scanner) failWith(bad *fault.Input, board int64) {
	bad.Name, bad.Board = s.options.Name, board
	s.stop(bad)
}

func (s *Scanner) loseSync(bad *fault.Input, board int64) {
	bad.LostSync = true
	s.failWith(bad, board)
}

func (s *Scanner) readCase() {
	if s.cases == s.options.MaxBoards {
		s.fail(s.peek(0).Position, s.cases+1, fmt.Sprintf("more than the %s allowed", quote.Count(s.cases, "board")))
		return
	}
	read := s.parser.ReadCase(0, &s.cells)
	if s.plan.Strict && !s.starved() {
		s.checkCase(&read)
	}
	switch {
	case s.starved() || s.done:
	case read.Flaw == syntax.NoFlaw:
		s.acceptUnlessMisshapen(read.Next)
	case read.Flaw == syntax.CutShort && s.broken != nil:
		s.stop(s.broken)
	case read.Flaw == syntax.MisplacedGoal, read.Flaw == syntax.NoGoal:
		s.loseSync(s.parser.Describe(&read), s.cases+1)
	case s.sectionComesEarly():
		s.failShort(s.peek(0).Position, "another count follows")
	default:
		if bad := s.describe(&read); !s.starved() {
			s.reject(bad)
		}
	}
}

func (s *Scanner) describe(read *syntax.Reading) *fault.Input {
	isGoal := s.plan.Paired && read.First > s.parser.BoardStart(0)
	if s.plan.SizeLinesEnd > 0 && !isGoal {
		if stated := s.parser.SizeLine(0); stated.Known() && stated != s.plan.Shape && s.plan.Shape.Cols > 2 {
			return fault.At(s.peek(0).Position, fmt.Sprintf("the size line says %v, but the boards of this input are %v", stated, s.plan.Shape))
		}
	}
	bad := s.parser.Describe(read)
	switch {
	case isGoal && read.Flaw == syntax.CutShort && read.Cells == 0:
		return fault.At(bad.Position, "the input ends before its goal")
	case read.Flaw == syntax.CutShort && read.Cells == 1 && s.cases > 0 && !isGoal && !s.counted():
		t := s.peek(read.First)
		return fault.At(t.Position, t.Quoted()+" is left over after the last whole board").Lacking(fault.FieldInStream)
	case isGoal:
		bad.Message = "in its goal, " + bad.Message
	}
	if s.cases == 0 && s.plan.GuessesSize {
		bad.ReadAs = s.plan.Shape.String()
	}
	return bad
}

// acceptUnlessMisshapen takes a valid case, unless its layout shows that it only
// looks valid: that it borrowed cells from the next one, or left some behind.
func (s *Scanner) acceptUnlessMisshapen(tokens int) {
	form := s.formOf(tokens)
	overruns := s.options.KeepGoing && s.recovery.overrunsLine(tokens)
	likelyShort := !overruns && s.Unusual(form) && s.nextIsInvalid(tokens)
	switch {
	case s.starved():
	case overruns:
		s.reject(fault.At(s.peek(tokens).Position, "it does not end at a line end, as the other boards do: a cell is missing or extra"))
	case likelyShort && form.Gapped:
		s.reject(fault.At(s.peek(0).Position, "it is likely short: it runs on past a blank line or a label, and the next is then invalid"))
	case likelyShort:
		s.reject(fault.At(s.peek(0).Position, "it likely has a cell missing or extra: it does not end at a line end, and the next is then invalid"))
	default:
		s.accept(tokens, form)
	}
}

// nextIsInvalid reports whether the case at token i is invalid in a way that a lost or extra cell before it would explain.
func (s *Scanner) nextIsInvalid(i int) bool {
	if s.section.left == 1 || s.peek(i).Class == syntax.End {
		return false
	}
	var cells syntax.Case
	switch next := s.parser.ReadCase(i, &cells); next.Flaw {
	case syntax.CutShort:
		return s.broken == nil
	case syntax.Twice, syntax.BadLength:
		return true
	}
	return false
}

func (s *Scanner) accept(tokens int, form Form) {
	cells := s.plan.Shape.Cells()
	goal := s.above.use()
	if s.plan.Paired {
		goal = s.cells[cells : 2*cells]
	}
	s.out.Add(s.plan.Shape, s.cells[:cells], goal, s.peek(0).Line, nil)
	s.noteLabel(s.peek(0))
	s.noteForm(form, s.peek(0).Breaks, s.cases)
	s.recordSpelling(tokens, form)
	s.recovery.consume(tokens)
	s.cases++
	s.section.left--
}

func (s *Scanner) reject(bad *fault.Input) {
	bad.Name, bad.Board = s.options.Name, s.cases+1
	if !s.options.KeepGoing {
		s.stop(bad)
		return
	}
	s.out.AddWithoutBoard(bad, nil)
	s.above.use()
	s.noteLabel(s.peek(0))
	s.cases++
	s.section.left--
	s.stage, s.last.Known = pastBadBoard, false
}

// resume drops the tokens of a bad board.
func (s *Scanner) resume() {
	tokens := s.textInPlaceOfBoard()
	if tokens == 0 {
		tokens = s.recovery.badTokens(s.cases)
	}
	switch {
	case s.starved():
	case tokens > 0:
		s.recovery.consume(tokens)
		s.stage = atBoard
	default:
		s.loseSync(fault.At(s.peek(0).Position, "stopping, because the layout does not show where the next board starts"), s.cases)
	}
}
