package sniff

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/quote"
)

// This file has the candidates that are JSON.

const (
	// documentWindow is how much of a document is searched for its list, and for a goal beside that.
	documentWindow = 1 << 20
	jsonSpace      = " \t\r\n"
)

func jsonLines(e *evidence) *attempt {
	text := e.text[e.top.start:]
	_, second, _ := bytes.Cut(bytes.TrimLeft(text[:min(len(text), maxTitles)], jsonSpace), []byte("\n"))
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
	text = bytes.TrimLeft(text, jsonSpace)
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
	t, err := e.sampleDocument(&rows.Document{Nesting: rows.InList})
	isList := t.convincing
	holdsObjects := opensObject(bytes.TrimLeft(e.window(), jsonSpace)[1:])
	if holdsObjects || isList && (e.Format.InList || e.Column != "" || e.isShortJSON()) {
		return t.documentAttempt(err)
	}
	return nil
}

// isShortJSON reports whether the first value is valid as far as it goes, and ends within the window.
// A list that is not is left to the reader of streams, which knows Python's lists, and is faster.
func (e *evidence) isShortJSON() bool {
	err := json.NewDecoder(bytes.NewReader(e.window())).Decode(new(json.RawMessage))
	isCut := errors.Is(err, io.ErrUnexpectedEOF) && len(e.window()) < documentWindow
	if isCut {
		e.reachEnd()
	}
	return err == nil || isCut
}

// closers returns how many brackets must close a stream that opens as a list of boards does.
func (l *layout) closers() uint8 {
	opened, first := l.Peek(0).Openers, l.firstBoard()
	if !l.mayGuess() || opened == 0 || first.Flaw != syntax.NoFlaw || !opensWith(l.text[l.data.start:], '[') {
		return 0
	}
	if second := l.Peek(first.Next); second.Class == syntax.End || second.Closers+1 != opened || second.Openers != second.Closers {
		return 0
	}
	return opened
}

// objectDocument is one object after another, on any lines, or one bare board.
func objectDocument(e *evidence) *attempt {
	if !e.Format.InList && !opensObject(e.window()) {
		return nil
	}
	t, err := e.sampleDocument(&rows.Document{Nesting: rows.TopLevel})
	return t.documentAttempt(err)
}

// member is one of an object's. Its value is nil if that does not end within the window.
type member struct {
	key   string
	value json.RawMessage
}

// members lists those of the first object, and reports whether another value follows it.
func (e *evidence) members() (all []member, isFollowed bool) {
	decoder := json.NewDecoder(bytes.NewReader(e.window()))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		if key, err = decoder.Token(); err == nil {
			m := member{}
			m.key, _ = key.(string)
			err = decoder.Decode(&m.value)
			all = append(all, m)
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	isFollowed = err == nil && decoder.More()
	if !isFollowed && len(e.window()) < documentWindow {
		e.reachEnd()
	}
	return all, isFollowed
}

func (e *evidence) listInObject() *attempt {
	all, isFollowed := e.members()
	var lists []*table
	var failures []error
	var boards, goals []member
	for _, m := range all {
		isBoard := e.isBoard(m.value)
		if !isBoard && (m.value == nil || opensWith(m.value, '[')) && !namesGoal(m.key) {
			t, err := e.sampleDocument(&rows.Document{Nesting: rows.InObjectList, List: m.key})
			if t.convincing {
				lists, failures = append(lists, t), append(failures, err)
				continue
			}
		}
		if m.key == e.GoalColumn || e.GoalColumn == "" && namesGoal(m.key) && resembles(m.value, e.file.Shape) || namesGoal(m.key) && isBoard {
			goals = append(goals, m)
		} else if column, _, _ := strings.Cut(e.Column, "."); isBoard && column == "" || column == m.key {
			boards = append(boards, m)
		}
	}

	chosen := slices.IndexFunc(lists, func(t *table) bool { return t.dialect.Document.List == e.Column })
	isRow := len(boards) > 0 && (isFollowed || e.Column != "" || namesStart(boards[0].key))
	switch {
	case len(lists) == 0 || isRow:
		return nil
	case chosen < 0 && len(lists)+len(boards) > 1:
		message := "the key " + quote.Text(lists[0].dialect.Document.List) + " and another each hold boards; choose one with --column"
		return &attempt{refusal: e.fault(lists[0].top.at, 0, message), stated: true, isConclusive: true}
	}
	t := lists[max(chosen, 0)]
	if chosen >= 0 {
		t.boardColumn = ""
	}
	if len(goals) > 0 {
		t.goalColumn = ""
		t.fixedGoal = rows.Column{Count: 1, Name: quote.Text(goals[0].key), Fixed: t.dialect.Unquote(goals[0].value)}
		t.dialect.Document.Single = true
	}
	t.dialect.Document.Check = t.checkMember(chosen >= 0)
	return t.documentAttempt(failures[max(chosen, 0)])
}

func (e *evidence) isBoard(value []byte) bool {
	if len(value) > syntax.MaxSize || bytes.IndexByte(value, '{') >= 0 {
		return false
	}
	field := NewField(syntax.Grammar{Blank: e.prose.blank})
	return field.Parse(value, startOfText).Board != nil
}

// checkMember returns the check for what stands beside the list, wherever in the document that is.
func (t *table) checkMember(listIsNamed bool) func(key string, value []byte) string {
	dialect, fixed, ignoresGoals := t.dialect, t.fixedGoal, t.IgnoreGoals
	return func(key string, value []byte) string {
		mayBeSmallGoal := namesGoal(key) && opensWith(value, '[') && resembles(value, puzzle.Square(2))
		switch {
		case quote.Text(key) == fixed.Name && bytes.Equal(dialect.Unquote(value), fixed.Fixed):
		case !resembles(value, puzzle.Shape{}) && !mayBeSmallGoal:
		case namesGoal(key) && !ignoresGoals:
			return "the goal in the key " + quote.Text(key) + " was not used for the boards; put one goal before the list, or give it with --goal"
		case !namesGoal(key) && !listIsNamed && opensWith(value, '['):
			return "the key " + quote.Text(key) + " seems to hold boards too; choose a list with --column"
		}
		return ""
	}
}

// sampleDocument returns the first rows, and what is wrong with the text after them.
func (e *evidence) sampleDocument(d *rows.Document) (*table, error) {
	marked, err := d.Sample(e.text[e.top.start:], headRows+sampleRows)
	if errors.Is(err, io.EOF) || errors.Is(err, rows.ErrCutShort) {
		e.reachEnd()
	}
	return e.newTable(rows.Dialect{Format: format.JSONRows, LineEnd: '\n', Document: d}, marked, line{at: e.top.at}, true), err
}

func (t *table) documentAttempt(cause error) *attempt {
	if model := t.textOf(t.model()); opensWith(model, '{') {
		t.dialect.Document.KeyIndent = string(model[1 : len(model)-len(bytes.TrimLeft(model[1:], jsonSpace))])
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
