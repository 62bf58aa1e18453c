package sniff

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"sync"

	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
)

// This file has the candidates that are JSON.

// documentWindow is how much of a document is searched for its list, and for a goal beside that.
const documentWindow = 1 << 20

func jsonLines(e *evidence) *attempt {
	text := e.text[e.top.start:]
	_, second, _ := bytes.Cut(bytes.TrimLeft(text[:min(len(text), maxTitles)], rows.JSONSpace), []byte("\n"))
	isNamed := e.Format.Rows == format.JSONRows
	if hasKeys := bytes.Contains(e.data.text, []byte(`":`)); !isNamed && !opensObject(text) && (!hasKeys || !opensObject(second)) {
		return nil
	}
	t := e.newTable(rows.Dialect{Format: format.JSONRows, LineEnd: e.lineEnd()}, e.text, e.top, e.ended)
	if !isNamed && len(t.names) == 0 {
		return nil
	}
	return t.attempt(true)
}

var objectPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*\{\s*"([^"\\\n]|\\.)*"\s*:`) })

// opensObject reports whether a text opens as a JSON object does: with a quoted key and a colon.
func opensObject(text []byte) bool { return opensWith(text, '{') && objectPattern().Match(text) }

func opensWith(text []byte, bracket byte) bool {
	text = bytes.TrimLeft(text, rows.JSONSpace)
	return len(text) > 0 && text[0] == bracket
}

// window returns the start of the JSON.
func (e *evidence) window() []byte {
	text := e.text[e.top.start:]
	return text[:min(len(text), documentWindow)]
}

// listDocument is a list of boards or objects, by itself or in an object.
func listDocument(e *evidence) *attempt {
	switch text := e.window(); {
	case opensObject(text):
		return e.listInObject()
	case !opensWith(text, '['):
		return nil
	}
	t, err := e.sampleDocument(&rows.Document{Nesting: rows.InList}, e.text[e.top.start:])
	holdsObjects := opensObject(bytes.TrimLeft(e.window(), rows.JSONSpace)[1:])
	if holdsObjects || t.convincing && (e.Format.InList || e.Column != "" || e.isShortJSON()) {
		return t.documentAttempt(err)
	}
	return nil
}

// isShortJSON reports whether the text is one value, is valid as far as it goes, and ends within the window.
// A list that is not is left to the reader of streams, which knows Python's lists, and is faster.
func (e *evidence) isShortJSON() bool {
	decoder := json.NewDecoder(bytes.NewReader(e.window()))
	err := decoder.Decode(new(json.RawMessage))
	isFollowed := len(bytes.Trim(e.window()[decoder.InputOffset():], rows.JSONSpace+"`")) > 0
	isCut := errors.Is(err, io.ErrUnexpectedEOF) && len(e.window()) < documentWindow
	if isCut {
		e.reachEnd()
	}
	return err == nil && !isFollowed || isCut
}

// closers returns how many brackets must close a stream whose first board leaves some open.
func (l *layout) closers() uint8 {
	opened, first := l.Peek(0).Openers, l.firstBoard()
	hasSquareBracket := opened > 0 && bytes.IndexByte(l.text[l.data.start:l.Peek(0).Offset], '[') >= 0
	if !l.mayGuess() || !hasSquareBracket || first.Flaw != syntax.NoFlaw {
		return 0
	}
	second := l.Peek(first.Next)
	isInList := second.Closers+1 == opened && second.Openers == second.Closers
	if isLeftOpen := second.Class == syntax.End && second.Closers < opened; isInList || isLeftOpen {
		return opened
	}
	return 0
}

// objectDocument is one object after another, on any lines, or one bare board.
func objectDocument(e *evidence) *attempt {
	if !e.Format.InList && !opensObject(e.window()) {
		return nil
	}
	t, err := e.sampleDocument(&rows.Document{Nesting: rows.TopLevel}, e.text[e.top.start:])
	return t.documentAttempt(err)
}

// sampleDocument returns the first rows, and what is wrong with the text after them.
func (e *evidence) sampleDocument(d *rows.Document, text []byte) (*table, error) {
	marked, err := d.Sample(text, headRows+sampleRows)
	if errors.Is(err, io.EOF) || errors.Is(err, rows.ErrCutShort) {
		e.reachEnd()
	}
	return e.newTable(rows.Dialect{Format: format.JSONRows, LineEnd: '\n', Document: d}, marked, line{at: e.top.at}, true), err
}

func (t *table) documentAttempt(cause error) *attempt {
	if model := t.textOf(t.model()); opensWith(model, '{') {
		t.dialect.Document.KeyIndent = string(model[1 : len(model)-len(bytes.TrimLeft(model[1:], rows.JSONSpace))])
	}
	a := t.attempt(true)
	if a == nil {
		return nil
	}
	a.plan.Start, a.plan.Rows.Head = t.evidence.top.start, slices.Clone(t.text[:t.evidence.top.start])
	// A goal may yet follow the list.
	a.ready = a.ready && (errors.Is(cause, io.EOF) || t.dialect.Document.Nesting != rows.InObjectList)
	return a
}
