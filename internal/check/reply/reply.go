// Package reply reads an answer that has a line or a field to itself, as a solver or
// a language model prints it. Every character must have a place in this grammar:
//
//	reply  = [label] [claim | number | path] [stop]
//	label  = any text with a letter, on one line, up to the first ":" or "="
//	claim  = "unsolvable" | "impossible" | "not solvable" | ... | "-1" [unit]
//	number = [unit] whole [unit]                               2.0 moves
//	path   = [whole [unit]] ["- "] move {[stop] [link] move}   5 U -> L -> D2 -> R
//	move   = ("u" | "up" | ...) [count], or a tile's number
//	link   = dashes, or an arrow to the right
//
// Marks may stand between any two parts: white space, commas, quotes, brackets and
// Markdown's stars. A path is replayed as it is read, so memory is flat.
package reply

import (
	"batch/internal/format"
	"batch/internal/puzzle"
)

// Kind is what a whole reply is.
type Kind uint8

// The kinds.
const (
	Unreadable Kind = iota
	Empty
	Path
	Number
	Unsolvable
)

// Reader reads one reply after another.
type Reader struct {
	WantsPath bool // and not a number
	Notation  format.Notation

	// Replay follows the latest path. It must be started before each Read.
	Replay
	// Number is the latest reply's, or the length that its path opens with, if HasNumber is set.
	Number    int64
	HasNumber bool

	text cursor
}

// Read reads a reply. If that goes on past text, more must return what is unread, with more after it.
func (r *Reader) Read(text []byte, more func(unread []byte) []byte) Kind {
	r.text, r.HasNumber = cursor{unread: text, more: more}, false
	opening := r.text.skipMarks()
	label := r.text.label()
	if label != nil {
		if changesTheAnswer(label, r.WantsPath) {
			return Unreadable
		}
		r.text.skip(len(label))
		r.text.skipMarks()
	}
	if r.text.atEnd() {
		// Stars around nothing stand in place of something.
		if label == nil && opening&star != 0 {
			return Unreadable
		}
		return Empty
	}
	kind := r.readAnswer()
	r.text.skipClosing()
	if !r.text.atEnd() {
		return Unreadable
	}
	return kind
}

func (r *Reader) readAnswer() Kind {
	switch {
	case r.text.skipWord("unsolvable"), r.text.skipWord("impossible"):
		return Unsolvable
	case r.text.skipWord("this"):
		return r.finishClaim("puzzle", "is", "not", "solvable")
	case r.text.skipWord("not"):
		return r.finishClaim("solvable")
	case !r.WantsPath:
		r.skipUnit()
		return r.readNumber()
	case r.text.isAtNegative():
		return r.readNumber()
	}
	return r.readPath()
}

func (r *Reader) finishClaim(words ...string) Kind {
	for _, word := range words {
		r.text.skipMarks()
		if !r.text.skipWord(word) {
			return Unreadable
		}
	}
	return Unsolvable
}

// skipUnit passes over any unit and the marks around it, and returns the last of those.
func (r *Reader) skipUnit() marks {
	before := r.text.skipMarks()
	for _, unit := range [...]string{"moves", "move(s)", "move", "steps", "step(s)", "step"} {
		if r.text.skipWord(unit) {
			return r.text.skipMarks()
		}
	}
	return before
}

func (r *Reader) readNumber() Kind {
	isNegative := r.text.isAtNegative()
	if isNegative {
		r.text.skipRune()
	}
	if r.Number, r.HasNumber = r.text.takeWhole(); isNegative {
		r.Number = -r.Number
	}
	r.skipUnit()
	switch {
	case r.HasNumber && r.Number == -1:
		return Unsolvable
	case r.HasNumber && !r.WantsPath:
		return Number
	}
	return Unreadable
}

func (r *Reader) readPath() Kind {
	if r.Notation != format.Numbers && r.text.isAtDigit() {
		r.Number, r.HasNumber = r.text.takeWhole()
		after := r.skipUnit() | r.text.skipClosing()
		switch {
		case r.HasNumber && r.Number == 0 && r.text.atEnd():
			return Path
		case !r.HasNumber || after&(space|comma) == 0:
			return Unreadable // 2u and 2(ur) may be meant to repeat
		}
	}
	if r.text.skipPrefix("- ") { // of a Markdown list
		r.text.skipMarks()
	}
	for r.readMoves() {
		between := r.text.skipClosing()
		if r.text.atEnd() {
			return Path
		}
		if !r.text.isAtTerm() && !r.skipLink(between) {
			break
		}
	}
	return Unreadable
}

// skipLink passes over what parts two moves, after some marks. It fails on a sign that belongs
// to an item of a list: after a comma, an arrow is a move and a dash before a digit is a minus.
func (r *Reader) skipLink(between marks) bool {
	if between&comma != 0 && r.text.isAtNegative() {
		return false
	}
	between |= r.text.skipDashes()
	if !r.text.skipArrow() {
		return true
	}
	between |= r.text.skipMarks()
	return between&comma == 0
}

// readMoves plays a tile, or a word or a run of letters with any count after it.
func (r *Reader) readMoves() bool {
	if r.Notation == format.Numbers {
		tile, isWhole := r.text.takeWhole()
		if isWhole {
			r.slideTile(tile)
		}
		return isWhole
	}
	last, found := r.playWord()
	if !found {
		last, found = r.playLetters()
	}
	if !found || !r.text.isAtDigit() {
		return found && !r.text.isAtLetter()
	}
	count := r.text.takeCount()
	r.repeat(last, count-1)
	return count > 0
}

func (r *Reader) playWord() (move puzzle.Move, found bool) {
	named, isMove := r.text.moveLetter()
	if !isMove || !r.text.skipWord(named.String()) {
		return 0, false
	}
	move = r.Notation.Direction(named)
	r.slide(move)
	return move, true
}

func (r *Reader) playLetters() (last puzzle.Move, found bool) {
	for {
		named, isMove := r.text.moveLetter()
		if !isMove {
			return last, found
		}
		last, found = r.Notation.Direction(named), true
		r.slide(last)
		r.text.skip(1)
	}
}
