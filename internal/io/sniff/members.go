package sniff

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"batch/internal/fault"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

// This file finds the list of boards in a JSON object, and accounts for what stands beside it.

// member is a key of an object and its value, which is nil if it does not end within the window.
type member struct {
	key   string
	value json.RawMessage
}

// members returns those of the first object, and reports whether another value follows it.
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

// leaves returns the member itself, or if it is an object all within it, under paths such as meta.goal.
func (m member) leaves(depth int) (all []member) {
	var object map[string]json.RawMessage
	if depth == rows.MaxDepth || !opensWith(m.value, '{') || json.Unmarshal(m.value, &object) != nil {
		return []member{m}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		all = append(all, member{m.key + "." + key, object[key]}.leaves(depth+1)...)
	}
	return all
}

func (m member) isGoal() bool { return namesGoal(m.key) && mayBeGoal(m.value) }

func (e *evidence) isBoard(value []byte) bool {
	if len(value) > syntax.MaxSize || bytes.IndexByte(value, '{') >= 0 {
		return false
	}
	field := NewField(syntax.Grammar{Shape: e.file.Shape, Blank: e.prose.blank})
	return field.Parse(value, startOfText).Board != nil
}

func (e *evidence) holdsList(m member) bool {
	list, text := &rows.Document{Nesting: rows.InList}, m.value
	if m.value == nil {
		list, text = &rows.Document{Nesting: rows.InObjectList, List: m.key}, e.text[e.top.start:]
	} else if !opensWith(m.value, '[') || !resembles(m.value, puzzle.Square(puzzle.MinSide)) || e.isBoard(m.value) {
		return false
	}
	t, _ := e.sampleDocument(list, text)
	return t.convincing && !namesGoal(m.key)
}

// sortMembers returns the lists of boards, the single boards and the goals.
func (e *evidence) sortMembers(all []member) (lists, boards, goals []member) {
	for _, m := range all {
		if e.holdsList(m) {
			lists = append(lists, m)
			continue
		}
		for _, leaf := range m.leaves(1) {
			isColumn := e.Column != "" && (leaf.key == e.Column || strings.HasPrefix(e.Column, leaf.key+".."))
			isDamaged := namesStart(leaf.key) && resembles(leaf.value, e.file.Shape)
			switch {
			case leaf.key == e.GoalColumn || e.GoalColumn == "" && leaf.isGoal():
				goals = append(goals, leaf)
			case isColumn || e.Column == "" && (isDamaged || e.isBoard(leaf.value)):
				boards = append(boards, leaf)
			}
		}
	}
	return lists, boards, goals
}

func (e *evidence) listInObject() *attempt {
	all, isFollowed := e.members()
	lists, boards, goals := e.sortMembers(all)
	chosen := slices.IndexFunc(lists, func(m member) bool { return m.key == e.Column })
	// Beside a board, a list is likely its solution.
	isRow := len(boards) > 0 && (isFollowed || e.Column != "" || namesStart(boards[0].key))
	switch {
	case len(lists) == 0 || isRow:
		return nil
	case chosen < 0 && len(lists)+len(boards) > 1:
		message := "the key " + quote.Text(lists[0].key) + " and another each hold boards"
		return &attempt{refusal: fault.At(e.top.at, message).Lacking(fault.BoardField), stated: true, isConclusive: true}
	}
	document := &rows.Document{Nesting: rows.InObjectList, List: lists[max(chosen, 0)].key}
	t, err := e.sampleDocument(document, e.text[e.top.start:])
	if chosen >= 0 {
		t.boardColumn = ""
	}
	if len(goals) > 0 {
		t.goalColumn, document.Single = "", true
		t.fixedGoal = rows.Column{Count: 1, Name: quote.Text(goals[0].key), Fixed: t.dialect.Unquote(goals[0].value)}
	}
	document.Check = besideList(t.fixedGoal, t.dialect, e.IgnoreGoals, chosen >= 0)
	return t.documentAttempt(err)
}

// besideList checks what stands beside a list of boards, wherever in the document that is. The user may have named the list.
func besideList(goal rows.Column, dialect rows.Dialect, ignoresGoals, isNamed bool) func(string, []byte) error {
	return func(key string, value []byte) error {
		for _, m := range (member{key, value}).leaves(1) {
			name := quote.Text(m.key)
			isUsed := name == goal.Name && bytes.Equal(dialect.Unquote(m.value), goal.Fixed)
			mayHoldBoards := (opensWith(m.value, '[') || namesStart(m.key)) && resembles(m.value, puzzle.Shape{})
			switch {
			case m.isGoal() && !isUsed && !ignoresGoals:
				return fault.Message{Text: "the goal in the key " + name + " was not used for the boards; put one goal before the list", Lacks: fault.GoalInPlace}
			case mayHoldBoards && !namesGoal(m.key) && !isUsed && !isNamed:
				return fault.Message{Text: "the key " + name + " seems to hold boards too", Lacks: fault.BoardField}
			}
		}
		return nil
	}
}
