package check

import (
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"batch/internal/format"
	"batch/internal/puzzle"
)

// reply reads one answer that has a line or a field to itself, piece by piece, and
// replays any path as it goes. It takes any letter case, words (UP, left), any
// separators, repeat counts (r2 d3), and any format's word for unsolvable.
//
// An answer is a series of terms, each a run of letters or a run of digits.
type reply struct {
	wantsPath  bool
	notation   format.Notation
	neighbours [][puzzle.Moves]int8
	board      puzzle.Board
	room       [puzzle.MaxCells]uint8
	blank      int
	shortest   []byte // the path to compare with, or nil

	moves     int64
	illegalAt int64 // the first such move, or 0
	badTile   int64 // that it names
	differs   bool  // from shortest
	last      puzzle.Move

	numbers    int // that are no tiles and no counts
	number     int64
	words      []byte // that are no moves, each with a space after it
	unreadable bool
	hasMarks   bool // something other than white space, brackets, quotes and commas

	term     termKind
	letters  []byte // of the term, until they are too many for a word
	value    int64  // of the term
	attached bool   // the term follows a move directly
	minus    bool   // or a minus sign
	previous rune
	partial  []byte // of a character
}

type termKind uint8

const (
	noTerm termKind = iota
	letterTerm
	moveTerm // letters that are too many for a word
	digitTerm
	fractionTerm
)

const longestWord = len("unsolvable")

func (r *reply) start(b puzzle.Board, neighbours [][puzzle.Moves]int8, shortest []byte) {
	*r = reply{
		wantsPath: r.wantsPath, notation: r.notation, neighbours: neighbours, blank: b.Blank(), shortest: shortest,
		words: r.words[:0], letters: r.letters[:0], partial: r.partial[:0],
	}
	r.board = append(r.room[:0], b...)
}

// hopeless reports whether nothing that follows can make the answer right.
func (r *reply) hopeless() bool {
	return r.unreadable || r.illegalAt > 0 || r.moves > maxPath || r.numbers > 1
}

func (r *reply) feed(text []byte) {
	for _, c := range text {
		if c < utf8.RuneSelf && len(r.partial) == 0 {
			r.take(rune(c))
			continue
		}
		r.partial = append(r.partial, c)
		if utf8.FullRune(r.partial) {
			char, _ := utf8.DecodeRune(r.partial)
			r.partial = r.partial[:0]
			r.take(char)
		}
	}
}

func (r *reply) take(c rune) {
	switch small := c | 0x20; {
	case 'a' <= small && small <= 'z':
		r.takeLetter(byte(small))
	case '0' <= c && c <= '9':
		r.takeDigit(int64(c - '0'))
	case c == '.' && r.term == digitTerm && !r.wantsPath:
		r.term = fractionTerm
	default:
		r.endTerm()
		isPlain := unicode.IsSpace(c) || unicode.In(c, unicode.Ps, unicode.Pe, unicode.Pi, unicode.Pf, unicode.Cf) || c == ',' || c == '"' || c == '\'' || c == '`'
		r.hasMarks = r.hasMarks || !isPlain
		r.unreadable = r.unreadable || !isPlain && (c == utf8.RuneError || !unicode.IsPunct(c) && !unicode.IsSymbol(c))
	}
	r.previous = c
}

func (r *reply) takeLetter(letter byte) {
	switch {
	case r.term == moveTerm:
		r.playLetter(letter)
		return
	case r.term != letterTerm:
		r.endTerm()
		r.term = letterTerm
	}
	r.letters = append(r.letters, letter)
	if len(r.letters) > longestWord {
		r.playLetters()
		r.term = moveTerm
	}
}

func (r *reply) takeDigit(digit int64) {
	switch r.term {
	case fractionTerm:
		r.unreadable = r.unreadable || digit != 0
		return
	case digitTerm:
	default:
		before := r.moves
		followsLetters := r.term == moveTerm
		if r.term == letterTerm {
			r.endTerm()
			followsLetters = r.moves > before
		}
		r.term, r.value, r.attached, r.minus = digitTerm, 0, followsLetters, r.previous == '-'
	}
	r.value = min(10*r.value+digit, 1<<50)
}

func (r *reply) endTerm() {
	switch r.term {
	case letterTerm:
		r.endWord()
	case digitTerm, fractionTerm:
		r.endNumber()
	}
	r.term, r.letters = noTerm, r.letters[:0]
}

func (r *reply) endWord() {
	for move := range puzzle.Moves {
		if string(r.letters) == move.String() {
			r.play(move)
			return
		}
	}
	isMove := func(letter byte) bool { _, ok := puzzle.MoveOf(letter); return ok }
	switch {
	case !slices.ContainsFunc(r.letters, func(letter byte) bool { return !isMove(letter) }):
		r.playLetters()
	case len(r.words) > 64:
		r.unreadable = true
	default:
		r.words = append(append(r.words, r.letters...), ' ')
	}
}

func (r *reply) endNumber() {
	isFirstTerm := r.moves == 0 && r.numbers == 0
	switch {
	case r.attached:
		r.unreadable = r.unreadable || r.value == 0
		r.repeatLast(r.value - 1)
	case string(r.words) == "case " && isFirstTerm:
		r.words = r.words[:0] // the label of a judge's answer
	case r.minus && isFirstTerm:
		r.numbers, r.number = 1, -r.value
	case r.wantsPath && r.notation == format.Numbers:
		r.playTile(r.value)
	default:
		r.numbers, r.number = r.numbers+1, r.value
	}
}

func (r *reply) repeatLast(times int64) {
	// No board is so wide that more could be legal.
	played := min(times, puzzle.MaxSide)
	for range played {
		r.play(r.last)
	}
	r.moves += times - played
}

func (r *reply) playLetters() {
	for _, letter := range r.letters {
		r.playLetter(letter)
	}
	r.letters = r.letters[:0]
}

func (r *reply) playLetter(letter byte) {
	if move, ok := puzzle.MoveOf(letter); ok {
		r.play(move)
	} else {
		r.unreadable = true
	}
}

// play makes a move as the notation names it.
func (r *reply) play(named puzzle.Move) {
	r.last = named
	r.unreadable = r.unreadable || !r.wantsPath || r.notation == format.Numbers
	r.slide(r.notation.Direction(named))
}

func (r *reply) playTile(tile int64) {
	for move, cell := range r.neighbours[r.blank] {
		if cell != puzzle.NoCell && int64(r.board[cell]) == tile {
			r.slide(puzzle.Move(move))
			return
		}
	}
	r.moves++
	if r.illegalAt == 0 {
		r.illegalAt, r.badTile = r.moves, tile
	}
}

func (r *reply) slide(move puzzle.Move) {
	r.differs = r.differs || r.moves >= int64(len(r.shortest)) || r.shortest[r.moves] != move.Letter()
	r.moves++
	switch to := int(r.neighbours[r.blank][move]); {
	case r.illegalAt > 0:
	case to == puzzle.NoCell:
		r.illegalAt = r.moves
	default:
		r.board.Slide(r.blank, to)
		r.blank = to
	}
}

// replyKind is what a whole answer is.
type replyKind uint8

const (
	unreadableReply replyKind = iota
	emptyReply
	pathReply
	numberReply
	unsolvableReply
)

func (r *reply) end() replyKind {
	r.endTerm()
	switch words := string(r.words); {
	case r.unreadable || len(r.partial) > 0 || r.numbers > 1:
	case r.moves > 0 && words == "" && r.numbers == 0:
		return pathReply
	case r.moves > 0:
	case r.numbers == 1 && r.number == -1 && words == "":
		return unsolvableReply
	case r.numbers == 1 && !r.wantsPath && (words == "" || words == "moves " || words == "move "):
		return numberReply
	case r.numbers == 1:
	case words == "" && !r.hasMarks:
		return emptyReply
	case words == "impossible " || words == "unsolvable " || words == "this puzzle is not solvable " || words == "not solvable ":
		return unsolvableReply
	}
	return unreadableReply
}

func (r *reply) whyIllegal() string {
	if r.notation == format.Numbers {
		return fmt.Sprintf("move %d names tile %d, which is not beside the blank", r.illegalAt, r.badTile)
	}
	return leavesBoard(r.illegalAt)
}
