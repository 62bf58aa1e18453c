package sniff

import (
	"bytes"

	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// This file decides what the text above and between the first boards means.

// reclaimTitles reads as data any titles that are cells with a label or a comment,
// if that reads the file better. They then leave the head.
func (f *file) reclaimTitles(h *head, below *attempt) *attempt {
	first := len(h.lines)
	for first > 0 && len(h.lines)-first < 4*puzzle.MaxSide && (h.lines[first-1].isComment || h.lines[first-1].hidesCells() || isLabel(h.lines[first-1].text)) {
		first--
	}
	for i := first; i < len(h.lines); i++ {
		if !h.lines[i].hidesCells() {
			continue
		}
		a := f.read(h.lines[i], below.spelling)
		isLoneNumber := a.EndsLine(0)
		if a.size.by == noEvidence || isLoneNumber && a.Width(a.Peek(0)) < a.Shape.Cols && below.size.by != noEvidence || isLoneNumber && a.counted && below.size.by != noEvidence {
			continue
		}
		t := a.trial()
		withinTitles := t.advance() && a.Peek(t.next-1).Offset < int64(h.data.start)
		if below.size.by == noEvidence || withinTitles || a.reach() > below.reach() {
			h.lines = h.lines[:i]
			return a
		}
	}
	return below
}

func isLabel(text []byte) bool { return syntax.LabelSize(text) == len(bytes.TrimSpace(text)) }

// labelsGoal reports whether the second board is labelled or titled as a goal. It
// waits for that board only if the first is called a start.
func (a *attempt) labelsGoal(titles []line) bool {
	f := a.file
	if a.Paired || f.Strict || a.size.by == noEvidence {
		return false
	}
	above := a.from.text[:syntax.LabelSize(a.from.text)]
	if len(above) == 0 && len(titles) > 0 {
		above = titles[len(titles)-1].text
	}
	above = bytes.ToLower(above)
	more := f.peek
	if !bytes.Contains(above, []byte("start")) && !bytes.Contains(above, []byte("initial")) {
		arrived := f.prefix.Arrived()
		more = func(int) []byte { return arrived }
	}
	spelling := a.spelling
	spelling.Titles = true
	again := f.newAttempt(a.from, spelling, more)
	read := readAs(syntax.Parser{Grammar: a.Grammar, Queue: again.Queue}, a.Shape, a.boardStart())
	if read.Flaw != syntax.NoFlaw {
		return false
	}
	second := again.Peek(read.Next)
	goalComesFirst := syntax.LabelOf(above) == syntax.GoalLabel && !bytes.Contains(above, []byte("start"))
	if goalComesFirst && second.Label == syntax.OtherLabel && f.startIsLabelled(again, read) {
		a.err = f.fault(a.Peek(0).Position, 1, "the goal comes before its start; put it after, or give it with --goal")
	}
	return second.Label == syntax.GoalLabel && second.Class != syntax.End
}

// startIsLabelled reports whether the text between a board and the next calls that a start.
func (f *file) startIsLabelled(a *attempt, read syntax.Reading) bool {
	between := bytes.ToLower(f.peek(0)[a.Peek(read.Next-1).Offset:a.Peek(read.Next).Offset])
	return bytes.Contains(between, []byte("start")) || bytes.Contains(between, []byte("initial"))
}

// checkTitles refuses a title that holds a board of the file's own size.
func (a *attempt) checkTitles(titles []line) error {
	if a.err != nil {
		return a.err
	}
	for _, title := range titles {
		if cells := a.Shape.Cells(); cells < 9 && a.size.by != noEvidence && syntax.HoldsBoard(title.text, cells, cells) {
			return a.file.fault(title.at, 0, "this line holds a board among other text; put the board on a line of its own, or start the line with //")
		}
	}
	return nil
}
