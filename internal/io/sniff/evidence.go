package sniff

import (
	"bytes"
	"slices"
	"strings"

	"batch/internal/fault"
	"batch/internal/io/syntax"
)

const (
	maxTitles = 1 << 20
	// A line is judged by so much of its start.
	judgedBytes = 8 << 10
)

var startOfText = fault.LineStart(1)

// evidence is how a file opens, under one way to tell text from cells.
type evidence struct {
	*file
	prose prose

	titles []line // above the data, without comments
	top    line   // below any comments and any code fence that open the file
	above  line   // the last title or comment
	data   line   // the first line that is no title; its text may be cut short
	// Parser queues the tokens from that line on as rules ask for them, and has any size that a flag gives.
	syntax.Parser
}

// line is one that is not all separators.
type line struct {
	start int
	at    fault.Position
	text  []byte // from its first character that is no separator
	next  int    // the offset of its end
	syntax.Text
}

// gather passes over the lines that cannot be data.
func (f *file) gather(p prose) (*evidence, *fault.Input) {
	p.guessing, p.hashComments = f.mayGuess(), f.Format.Comments
	e := &evidence{file: f, prose: p, data: line{at: startOfText}, top: line{start: f.afterByteOrderMark(), at: startOfText}}
	for afterComment := false; !f.Strict; {
		e.data = f.lineAfter(e.data)
		if afterComment = e.isComment(e.data, afterComment); !afterComment && !e.isTitle(&e.data) {
			break
		}
		if e.data.next > maxTitles {
			return nil, fault.At(e.data.at, "more than 1 MiB of titles above the first board")
		}
		if e.above = e.data; !afterComment {
			e.titles = append(e.titles, e.data)
		}
		if len(e.titles) == 0 || len(e.titles) == 1 && e.titles[0].Kind == syntax.Rule && !afterComment {
			e.top = line{start: e.data.next, at: e.data.at}
		}
	}
	// A label on a line of its own belongs to the first board.
	if last := len(e.titles) - 1; last >= 0 && e.titles[last].Kind == syntax.Label && len(e.data.text) > 0 && e.data.Kind != syntax.Label {
		e.data, e.titles = e.titles[last], e.titles[:last]
	}
	e.Parser = e.tokensFrom(e.data, &p)
	return e, nil
}

// isTitle also notes what kind of text opens the line.
func (e *evidence) isTitle(l *line) bool {
	if len(l.text) == 0 || slices.ContainsFunc(bytes.FieldsFunc(l.text, syntax.IsSeparator), isTooLong) {
		return false // the scanner has the error for such a token
	}
	var size int
	if l.Text, size = e.prose.readWhole(l.text); size == 0 {
		l.Text = syntax.Text{}
		return false
	}
	isLabelled := e.prose.labelSize(l.text) > 0
	rest := bytes.TrimFunc(l.text[size:], syntax.IsSeparator)
	switch l.Kind { //nolint:exhaustive // the others are titles
	case syntax.Label:
		return l.Role != syntax.Goal && (len(rest) == 0 || e.prose.isComment(rest))
	case syntax.MissingValue:
		return isLabelled
	}
	return true
}

func isTooLong(word []byte) bool { return len(word) > syntax.MaxSize }

// isComment also takes a line of only # beside a comment, unless it is the first cell of a column.
func (e *evidence) isComment(l line, afterComment bool) bool {
	onlyHashes := func(l line) bool { return len(l.text) > 0 && len(bytes.Trim(l.text, "# \t")) == 0 }
	if !onlyHashes(l) || e.prose.hashComments {
		text, _ := e.prose.readWhole(l.text)
		return e.prose.isComment(l.text) && text.Role != syntax.Goal
	}
	isCell := func(l line) bool { return len(bytes.TrimSpace(l.text)) <= 2 && bytes.ContainsAny(l.text, digits) }
	below := e.lineAfter(l)
	if afterComment {
		return len(bytes.TrimSpace(l.text)) > 1 || !isCell(below) || !isCell(e.lineAfter(below))
	}
	for n := 0; n < 8 && onlyHashes(below); n++ {
		below = e.lineAfter(below)
	}
	return e.prose.isComment(below.text)
}

// lineAfter returns the next line, or its first megabyte. Its text is empty at the end.
func (f *file) lineAfter(above line) line {
	isSpace := func(r rune) bool { return syntax.IsSeparator(r) && r != '/' }
	first := len(f.text) - len(bytes.TrimLeftFunc(f.text[above.next:], isSpace))
	l := line{start: above.next + bytes.LastIndexAny(f.text[above.next:first], "\r\n") + 1, at: above.at, next: f.lineEndFrom(first)}
	l.at.Line += syntax.LineEnds(f.text[above.next:l.start])
	l.text = f.text[first:min(l.next, first+judgedBytes)]
	return l
}

// lineEndFrom returns the offset of the next line end, or that of a megabyte on.
func (f *file) lineEndFrom(first int) int {
	limit := first + maxTitles + 1
	if size := bytes.IndexAny(f.text[first:min(limit, len(f.text))], "\r\n"); size >= 0 {
		return first + size
	}
	f.starved = f.starved || !f.ended && len(f.text) < limit
	return min(limit, len(f.text))
}

func (f *file) tokenizing(p *prose) syntax.Options {
	if f.Strict {
		return syntax.Options{Strict: true}
	}
	return syntax.Options{HashComments: p.hashComments, ReadText: p.read, EveryLine: p.opening != nil, EmptyBlank: p.emptyBlank, Blank: p.blank}
}

func (f *file) tokensFrom(l line, p *prose) syntax.Parser {
	tokens, next := new(syntax.Tokenizer), l.start
	tokens.Reset(f.tokenizing(p), l.at, int64(l.start))
	text, isCut := sampleFrom(f.text, l.start)
	tokens.More = func() {
		if next < len(text) && tokens.TooLong == nil {
			next += tokens.Take(text[next:])
			return
		}
		if tokens.TooLong == nil && !isCut {
			f.reachEnd()
		}
		tokens.Close(!isCut)
	}
	g := syntax.Grammar{Shape: f.Shape, Blank: p.blank, Paired: f.Paired || f.Format.Paired, Serial: f.Format.Serial && !f.Strict, Strict: f.Strict}
	return syntax.Parser{Grammar: g, Queue: &tokens.Queue}
}

// pastText returns the first token from i on that is not a line of text.
func pastText(r syntax.Parser, i int) int {
	for r.Peek(i).Text.Kind != syntax.NoText && i < sampleTokens {
		i++
	}
	return i
}

func (e *evidence) opensWithDelimiter() bool {
	return len(e.data.text) > 0 && strings.IndexByte(delimiters, e.text[e.data.start]) >= 0
}
