package syntax

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"batch/internal/puzzle"
)

// This file tells the text around boards from their cells.

// lookAhead is how far along a line a comment or a label is looked for.
const lookAhead = 256

// restOfLine returns the text up to the line end or the look-ahead, and whether all of that has arrived.
func restOfLine(data []byte, atEnd bool) (line []byte, complete bool) {
	line = data[:min(len(data), lookAhead)]
	for i, c := range line {
		if isLineEnd(c) {
			return line[:i], true
		}
	}
	return line, atEnd || len(line) == lookAhead
}

// OpensComment reports whether text starts with // or #, and a word comes next.
func OpensComment(text []byte) bool {
	var rest []byte
	switch {
	case bytes.HasPrefix(text, []byte("//")):
		rest = bytes.TrimLeft(text, "/")
	case bytes.HasPrefix(text, []byte("#")):
		rest = bytes.TrimLeft(text, "#")
	default:
		return false
	}
	return startsWithWord(bytes.TrimLeft(rest, " \t"))
}

// startsWithWord is false for anything that may be cells with a slip in them, such as "?4" or "O 8".
func startsWithWord(text []byte) bool {
	if len(text) == 0 || ClassOf[text[0]] == Digit || text[0] == '#' {
		return false
	}
	isProse := func(r rune) bool { return ClassOfRune(r) == Junk && r > ' ' && r != 'O' && r != 'o' }
	firstToken := text
	if end := bytes.IndexFunc(text, func(r rune) bool { return ClassOfRune(r) == Separator }); end >= 0 {
		firstToken = text[:end]
	}
	if !bytes.ContainsFunc(firstToken, isProse) {
		return false
	}
	onlyOne := bytes.IndexFunc(text, isProse) == bytes.LastIndexFunc(text, isProse)
	isTinyWord := bytes.ContainsFunc(firstToken, unicode.IsLetter) && len(firstToken) > 1 && !bytes.ContainsAny(firstToken, "0123456789")
	return !onlyOne || isTinyWord || !bytes.ContainsAny(text, "0123456789") && bytes.ContainsFunc(firstToken, unicode.IsLetter)
}

// WithoutComment returns a line up to any comment that follows its first character.
func WithoutComment(line []byte) []byte {
	for i := 1; i < len(line); i++ {
		mayOpen := line[i] == '/' || line[i] == '#' && ClassOf[line[i-1]] == Separator
		if mayOpen && OpensComment(line[i:min(len(line), i+lookAhead)]) {
			return line[:i]
		}
	}
	return line
}

// LabelSize returns the size of the label that opens a line, such as "Case 1:", or 0.
func LabelSize(line []byte) int {
	line = WithoutComment(line[:min(len(line), lookAhead)])
	size := bytes.IndexAny(line, ":=") + 1
	if size == 0 || startsWithCells(line) {
		return 0
	}
	// A serial number may happen to be a small board, but a label never hides a large one.
	smallest := 9
	if !bytes.ContainsFunc(line[:size], unicode.IsLetter) {
		smallest = 6
	}
	if HoldsBoard(line[:size], smallest, puzzle.MaxCells) {
		return 0
	}
	return size
}

// startsWithCells reports whether a line's first token is nothing but cells.
func startsWithCells(line []byte) bool {
	i := slices.IndexFunc(line, func(c byte) bool { return !IsCell(c) })
	if i < 0 {
		return true
	}
	next, _ := utf8.DecodeRune(line[i:])
	return i > 0 && (ClassOfRune(next) == Separator || next == '-')
}

// LabelOf says what a label or a title calls the board after it.
func LabelOf(text []byte) Label {
	if lower := bytes.ToLower(text); bytes.Contains(lower, []byte("goal")) || bytes.Contains(lower, []byte("target")) {
		return GoalLabel
	}
	return OtherLabel
}

// IsWordy reports whether at least half of a line's characters, separators aside, cannot be cells.
func IsWordy(line []byte) bool {
	cells, others := 0, 0
	for _, r := range string(line) {
		switch ClassOfRune(r) {
		case Separator:
		case Junk:
			others++
		default:
			cells++
		}
	}
	return others > 0 && others >= cells
}

// HoldsBoard reports whether a valid board of fewest to most cells stands anywhere in a text.
func HoldsBoard(text []byte, fewest, most int) bool {
	for _, phrase := range bytes.FieldsFunc(text, endsPhrase) {
		words := bytes.FieldsFunc(phrase, func(r rune) bool { return r == '-' || ClassOfRune(r) == Separator })
		for first := range words {
			if startsWithBoard(words[first:], fewest, most, true) || startsWithBoard(words[first:], fewest, most, false) {
				return true
			}
		}
	}
	return slices.ContainsFunc(bytes.FieldsFunc(text, notAlphanumeric), func(word []byte) bool {
		_, isBoard := HexBoard(word)
		return isBoard && fewest <= hexCells && hexCells <= most
	}) || holdsFloats(text, fewest, most)
}

func holdsFloats(text []byte, fewest, most int) bool {
	return bytes.Contains(text, []byte(".0")) && HoldsBoard(bytes.ReplaceAll(bytes.ReplaceAll(text, []byte(".0"), nil), []byte("."), []byte("?")), fewest, most)
}

func endsPhrase(r rune) bool { return r != '-' && ClassOfRune(r) == Junk }

func notAlphanumeric(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// startsWithBoard reads each character as a cell if packed is set, and otherwise each word.
func startsWithBoard(words [][]byte, fewest, most int, packed bool) bool {
	var seen puzzle.TileSet
	cells, largest := 0, uint8(0)
	take := func(tile uint8) bool {
		fresh := tile < puzzle.MaxCells && !seen.Has(tile)
		seen.Add(tile)
		cells, largest = cells+1, max(largest, tile)
		return fresh
	}
	for _, word := range words {
		if packed && slices.ContainsFunc(word, func(c byte) bool { return !take(TileOf[c]) }) || !packed && !take(smallNumber(word)) {
			return false
		}
		if int(largest) == cells-1 && fewest <= cells && cells <= most && len(puzzle.ShapesOf(cells)) > 0 {
			return true
		}
	}
	return false
}

func smallNumber(word []byte) uint8 {
	switch {
	case len(word) == 1:
		return TileOf[word[0]]
	case len(word) == 2 && allDigits(word):
		return 10*TileOf[word[0]] + TileOf[word[1]]
	}
	return NotATile
}

const hexCells = 16

// HexTile reads a hexadecimal digit, or any spelling of the blank.
func HexTile(c byte) uint8 {
	const lowerCase = 0x20
	if letter := c | lowerCase; 'a' <= letter && letter <= 'f' {
		return letter - 'a' + 10
	}
	return TileOf[c]
}

// HexBoard reports whether a word is sixteen hexadecimal digits, and whether those are a valid board.
func HexBoard(word []byte) (isHex, isBoard bool) {
	if len(word) != hexCells {
		return false, false
	}
	var seen puzzle.TileSet
	for _, c := range word {
		if HexTile(c) == NotATile {
			return false, false
		}
		seen.Add(HexTile(c))
	}
	return true, seen.Len() == hexCells
}
