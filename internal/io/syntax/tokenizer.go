package syntax

import (
	"bytes"
	"unicode/utf8"

	"batch/internal/fault"
)

// Options says what a text may hold beside cells and separators.
type Options struct {
	Strict       bool // nothing: no comments, labels, dashes or floats; gaps are kept
	HashComments bool // every # starts a comment
	// ReadText, if set, is asked about each line that does not open with cells, or with EveryLine about all.
	ReadText  TextReader
	EveryLine bool
	// EmptyBlank, if set, is a delimiter: an empty field among cells is then the blank.
	EmptyBlank byte
	// Blank is the file's own. If it is a dot, 4. is no float; if a dash, that parts no cells.
	Blank string
}

// Tokenizer is pushed text, and queues its tokens.
type Tokenizer struct {
	Queue
	Options
	Position fault.Position // of the next character
	Offset   int64          // of the next byte
	// ProseEnd is the offset after the last comment or label.
	ProseEnd int64
	// TooLong is the start of a token past MaxSize, at which the tokenizer has stopped.
	TooLong *Token
	Rules   Skipped

	label     Token // that waits in lead
	delimited bool  // a delimiter has come since the last token or line end
	current   Token
	inToken   bool
	lead      Lead
	lastEnd   fault.Position
	returns   uint8 // CRs just before the next character, up to 2
	inComment bool
	endMark   *fault.Position // of a Ctrl-Z, which is junk if anything follows it
	held      []byte          // cannot be read until more has arrived
}

// Reset starts on a text at a position.
func (t *Tokenizer) Reset(o Options, at fault.Position, offset int64) {
	*t = Tokenizer{Options: o, Position: at, Offset: offset, Queue: Queue{tokens: t.tokens[:0]}, held: t.held[:0]}
}

// Take reads a little from the start of data, and returns how many bytes it used.
// That may be none, if it read some that it had held back.
func (t *Tokenizer) Take(data []byte) int {
	if len(t.held) == 0 {
		if n := t.step(data, false); n > 0 {
			return n
		}
		t.held = append(t.held, data...)
		return len(data)
	}
	held := len(t.held)
	t.held = append(t.held, data[:min(len(data), LookAhead)]...)
	n := t.step(t.held, false)
	if n == 0 {
		return len(t.held) - held
	}
	t.held = t.held[:copy(t.held, t.held[min(n, held):held])]
	return max(0, n-held)
}

// Close queues the end. If the input is not whole, a token that its end cut is dropped.
func (t *Tokenizer) Close(whole bool) {
	for rest := t.held; len(rest) > 0 && t.TooLong == nil; {
		rest = rest[t.step(rest, true):]
	}
	t.held = t.held[:0]
	if whole && t.inToken && t.TooLong == nil {
		t.finish()
	}
	if whole && t.TooLong == nil {
		t.endField('\n')
		t.pushEmptyLabel()
	}
	end := Token{Position: fault.Position{Line: max(t.lastEnd.Line, 1), Column: max(t.lastEnd.Column, 1)}, Offset: t.Offset, Class: End, Lead: t.lead}
	end.Breaks = 1
	t.close(end)
}

// ReadAll queues every token of a text, and its end.
func (t *Tokenizer) ReadAll(text []byte) {
	for len(text) > 0 && t.TooLong == nil {
		text = text[t.step(text, true):]
	}
	t.Close(true)
}

// step reads one character, or one label. It returns 0 if it must see more of data first.
func (t *Tokenizer) step(data []byte, atEnd bool) int {
	r, size := rune(data[0]), 1
	if r >= utf8.RuneSelf {
		if !atEnd && !utf8.FullRune(data) {
			return 0
		}
		r, size = utf8.DecodeRune(data)
	}
	class := ClassOfRune(r)
	if !t.inComment && t.mayOpenProse(data, class) {
		line, complete := restOfLine(data, atEnd)
		if !complete {
			return 0
		}
		if skipped := t.openProse(line); skipped > 0 {
			return skipped
		}
	}
	if r == '-' && t.inToken && t.current.Class <= BlankSign && !t.Strict && t.Blank != "-" {
		if len(data) == 1 && !atEnd {
			return 0
		}
		if len(data) > 1 && IsCell(data[1]) {
			class = Separator
		}
	}

	switch {
	case class == Separator || t.inComment:
		t.separate(data[:size], r)
	case r == ctrlZ:
		if t.endMark == nil {
			mark := t.Position
			t.endMark = &mark
		}
		t.separate(data[:size], r)
	default:
		t.add(data[:size], class)
	}
	t.Offset += int64(size)
	return size
}

func (t *Tokenizer) atLineStart() bool { return !t.inToken && t.Position.Line > t.lastEnd.Line }

// mayOpenProse rules out most characters without looking along their line.
func (t *Tokenizer) mayOpenProse(data []byte, class Class) bool {
	switch c := data[0]; {
	case t.Strict:
		return false
	case c == '/':
		return len(data) == 1 || data[1] == '/'
	case c == '#' && (t.HashComments || !t.inToken), c == numpyType[0] && !t.inToken:
		return true
	case class == Separator || c == ctrlZ || !t.atLineStart():
		return false
	case t.EveryLine && t.label.Line != t.Position.Line:
		return true
	}
	for _, c := range data[:min(len(data), LookAhead)] {
		if !IsCell(c) {
			return ClassOf[c] != Separator
		}
	}
	return true
}

// openProse starts a comment, or takes some other text and returns its size.
func (t *Tokenizer) openProse(line []byte) (size int) {
	atStart := t.atLineStart()
	if atStart && t.ReadText != nil {
		if text, size := t.ReadText(line); size > 0 {
			t.takeText(text, line[:size])
			return size
		}
	}
	switch {
	case line[0] == '#' && t.HashComments, atStart && bytes.HasPrefix(line, []byte("//")):
		t.inComment = true
	case OpensComment(line):
		t.inComment = true
		if line[0] == '#' && !atStart && t.Len() > 0 {
			t.tokens[len(t.tokens)-1].BeforeHash = true
		}
	}
	return 0
}

// takeText passes over a rule, keeps a label for the next token, and queues any other text.
func (t *Tokenizer) takeText(text Text, written []byte) {
	if text.Kind != Rule {
		t.pushEmptyLabel()
	}
	token := textToken(t.Position, t.Offset, written)
	token.Text, token.Breaks = text, t.Breaks()
	switch text.Kind { //nolint:exhaustive // the others take a whole line
	case Rule:
		t.Rules.Add(token.Skipped())
	case Label:
		t.label, t.lead.Label = token, text
	default:
		t.pushText(&token)
	}
	t.Position.Column += Columns(written)
	t.Offset += int64(len(written))
	t.ProseEnd, t.returns, t.delimited = t.Offset, 0, false
}

// pushEmptyLabel queues a label that still waits, now that no cells can come for it.
func (t *Tokenizer) pushEmptyLabel() {
	if t.lead.Label.Kind != NoText {
		t.label.Text.Kind, t.lead.Label = EmptyLabel, Text{}
		t.pushText(&t.label)
	}
}

func (t *Tokenizer) pushText(token *Token) {
	t.push(token)
	t.lastEnd = token.At(int(token.Chars))
}

func (t *Tokenizer) add(char []byte, c Class) {
	if t.delimited && t.atLineStart() {
		t.pushBlank() // for the line's first field
	}
	if !t.inToken {
		t.begin()
	}
	t.current.add(char, c)
	t.Position.Column++
	if t.current.Size > MaxSize {
		t.TooLong = &t.current
	}
}

func (t *Tokenizer) begin() {
	if mark := t.endMark; mark != nil {
		t.endMark = nil
		t.current = Token{Position: *mark, Lead: Lead{Breaks: t.breaksTo(mark.Line)}}
		t.current.add([]byte{ctrlZ}, Junk)
		t.finish()
	}
	t.lead.Breaks = t.Breaks()
	t.current = Token{Position: t.Position, Offset: t.Offset, Lead: t.lead}
	t.inToken, t.returns, t.lead = true, 0, Lead{}
}

// Breaks counts the line ends since the last token, up to 2.
func (t *Tokenizer) Breaks() uint8 { return t.breaksTo(t.Position.Line) }

func (t *Tokenizer) breaksTo(line int64) uint8 { return uint8(min(line-t.lastEnd.Line, 2)) }

func (t *Tokenizer) finish() {
	t.lastEnd = t.current.At(int(t.current.Chars))
	endsInBlank := t.Blank == "." && bytes.HasSuffix(t.current.Bytes(), []byte("."))
	if t.current.Class == Junk && !t.Strict && !endsInBlank {
		t.current.respellFloat()
	}
	t.push(&t.current)
	t.inToken, t.delimited = false, false
}

// endField queues a blank for an empty field that a character ends, unless its line has no cells so far.
func (t *Tokenizer) endField(c byte) {
	if t.EmptyBlank == 0 || c != t.EmptyBlank && !isLineEnd(c) {
		return
	}
	if t.delimited && !t.atLineStart() {
		t.pushBlank()
	}
	t.delimited = c == t.EmptyBlank
}

func (t *Tokenizer) pushBlank() {
	t.begin()
	t.current.add([]byte{'0'}, Digit)
	t.finish()
}

// separate takes a character that is no part of a token.
func (t *Tokenizer) separate(char []byte, r rune) {
	if t.inToken {
		t.finish()
	}
	if t.inComment {
		t.ProseEnd = t.Offset + int64(len(char))
	} else {
		t.endField(char[0])
		t.noteLead(char, r)
	}
	switch r {
	case '\r':
		t.startLine(t.Position.Line + 1)
		t.returns = min(t.returns+1, 2)
		return
	case '\n':
		// CRs were counted as they came, but up to two belong to this LF.
		t.startLine(t.Position.Line + 1 - int64(t.returns))
	case ByteOrderMark:
	default:
		t.Position.Column++
	}
	t.returns = 0
}

func (t *Tokenizer) startLine(line int64) {
	t.Position, t.inComment = fault.LineStart(line), false
	if t.endMark == nil {
		t.lineEnded = true
	}
}

func (t *Tokenizer) noteLead(char []byte, r rune) {
	lead := &t.lead
	switch r {
	case '(', '[', '{':
		lead.Openers = min(lead.Openers+1, 3)
	case ')', ']', '}':
		lead.Closers = min(lead.Closers+1, 3)
	case '/':
		lead.Slash = true
	}
	if t.Strict {
		if lead.Gap.size == 0 {
			lead.Gap.Start = t.Position
		}
		lead.Gap.size += uint8(copy(lead.Gap.text[lead.Gap.size:], char))
	}
}

// Idle reports whether nothing is queued or begun, and no label waits for its token.
func (t *Tokenizer) Idle() bool {
	return t.Len() == 0 && !t.inToken && !t.inComment && len(t.held) == 0 && t.endMark == nil && t.lead.Label.Kind == NoText
}

// Gap returns the separators since the last token, if the syntax is strict.
func (t *Tokenizer) Gap() string { return t.lead.Gap.String() }

// Jump moves past text that a fast path has read. It ends in a cell, and has so many line ends.
func (t *Tokenizer) Jump(text []byte, lineEnds int64) {
	t.Offset += int64(len(text))
	if lineEnds > 0 {
		t.Position = fault.LineStart(t.Position.Line + lineEnds)
		lastLine := len(text)
		for !isLineEnd(text[lastLine-1]) {
			lastLine--
		}
		text = text[lastLine:]
	}
	t.Position.Column += Columns(text)
	t.lastEnd, t.returns, t.lead = t.Position, 0, Lead{}
}
