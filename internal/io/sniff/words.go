package sniff

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// This file says what a piece of text is about.

var (
	plainGoalWords = []string{"goal", "target"}
	goalWords      = []string{"goal", "target", "final", "end"}
	startWords     = []string{"start", "starting", "initial"}
	fillerWords    = strings.Fields("the a an our its is are be to for of all each every and state states board boards grid configuration config position layout arrangement matrix tiles tile cell cells no str string list array flat np const let var int")
	serialWords    = []string{"puzzle", "puzzles", "case", "test", "problem", "instance"}
	missingWords   = []string{"nan", "na", "n/a", "<na>", "null", "none", "nil", "undefined", "error", "missing", "unknown", "invalid", "not available", "-", "--", "?"}
)

// wordsOf returns the words of a text in lower case, as those of goalState_2 are goal and state.
func wordsOf(text string) (words []string) {
	var word []rune
	for _, r := range text + " " {
		startsWord := unicode.IsUpper(r) && len(word) > 0 && unicode.IsLower(word[len(word)-1])
		if len(word) > 0 && (startsWord || !unicode.IsLetter(r)) {
			words, word = append(words, strings.ToLower(string(word))), word[:0]
		}
		if unicode.IsLetter(r) {
			word = append(word, r)
		}
	}
	return words
}

// roleOf says what a label, a title or a field's name calls its board. It names a
// goal or a start only if it is about nothing else.
func roleOf(text string) syntax.Role {
	lower := strings.ToLower(text)
	has := func(word string) bool { return strings.Contains(lower, word) }
	if !slices.ContainsFunc(goalWords, has) && !slices.ContainsFunc(startWords, has) {
		return syntax.NoRole
	}
	var goal, start, serial, other bool
	words := wordsOf(text)
	for _, word := range words {
		stem := strings.TrimSuffix(strings.TrimSuffix(word, "state"), "s")
		switch {
		case slices.Contains(goalWords, stem):
			goal = true
		case slices.Contains(startWords, stem):
			start = true
		case slices.Contains(serialWords, word):
			serial = true
		case !slices.Contains(fillerWords, word):
			other = true
		}
	}
	isPlain := slices.ContainsFunc(plainGoalWords, has)
	// The final puzzle is the last one, and "(target 31)" is a remark.
	isAside := serial && (!isPlain || strings.Contains(text, "(")) || slices.Contains(words, "of") && !isPlain
	switch {
	case goal && !start && !other && !isAside:
		return syntax.Goal
	case start && !goal && !other:
		return syntax.Start
	case goal:
		return syntax.MentionsGoal
	}
	return syntax.NoRole
}

func hasWord(text string, among []string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(among, word) })
}

// lastKey returns that of a JSON path such as meta.goal.
func lastKey(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

func namesGoal(name string) bool {
	return roleOf(name) == syntax.Goal || strings.Contains(name, ".") && roleOf(lastKey(name)) == syntax.Goal
}

func namesStart(name string) bool {
	return roleOf(name) == syntax.Start || slices.Contains([]string{"board", "puzzle", "state", "grid", "tiles"}, strings.ToLower(lastKey(name)))
}

// isMissing reports whether a text stands for a value that is not there, or for a row of those.
func isMissing(text []byte) bool {
	first, _, _ := bytes.Cut(text, []byte(","))
	first = bytes.Trim(first, " \t\"'[]():.")
	isWord := func(word string) bool { return len(first) == len(word) && strings.EqualFold(string(first), word) }
	return syntax.IsSpreadsheetError(first) || slices.ContainsFunc(missingWords, isWord) && !bytes.ContainsAny(text, digits)
}

const digits = "0123456789"

// IsWordy reports whether at least half of a text's characters, separators aside, cannot be cells.
func IsWordy(text []byte) bool {
	cells, others := 0, 0
	for _, r := range string(text) {
		switch syntax.ClassOfRune(r) { //nolint:exhaustive // the rest are cells
		case syntax.Separator:
		case syntax.Junk:
			others++
		default:
			cells++
		}
	}
	return others > 0 && others >= cells
}

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	const year, dayAndMonth, time = `(19|20)\d\d`, `\d\d?[-/.]\d\d?`, `([ T]\d\d?:\d\d[:.\d]*)?`
	return regexp.MustCompile(`\b(` + year + `[-/.]` + dayAndMonth + `|` + dayAndMonth + `[-/.]` + year + `)` + time + `\b`)
})

// withoutDates puts a word in the place of each date.
func withoutDates(text []byte) []byte {
	hasYear := bytes.Contains(text, []byte("19")) || bytes.Contains(text, []byte("20"))
	if !hasYear || !bytes.ContainsAny(text, "-/.") {
		return text
	}
	return datePattern().ReplaceAll(text, []byte("date"))
}

var pointPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d)\.0*(\D|$)`) })

// withoutPoints spells 4. and 4.0 as 4.
func withoutPoints(text []byte) []byte {
	if bytes.IndexByte(text, '.') < 0 {
		return text
	}
	return pointPattern().ReplaceAll(text, []byte("$1$2"))
}

// resembles reports whether a text may hold a board of a size, perhaps with one cell
// wrong or lost. An unknown size is taken for 3x3 or more.
func resembles(text []byte, shape puzzle.Shape) bool {
	enough := 8
	if shape.Known() {
		enough = min(enough, max(4, shape.Cells()-1))
	}
	return differentTiles(withoutDates(text)) >= enough
}

func holdsOnlyCells(text []byte) bool {
	return !bytes.ContainsFunc(withoutDates(text), func(r rune) bool { return syntax.ClassOfRune(r) == syntax.Junk })
}

// tilesIn counts the different digits of a number that are tiles of a board with so many cells.
func tilesIn(number []byte, cells int) int {
	var tiles puzzle.TileSet
	for _, c := range number {
		if tile := syntax.TileOf[c]; int(tile) < cells {
			tiles.Add(tile)
		}
	}
	return tiles.Len()
}

// mayBeGoal reports whether a value that is named as a goal is meant for a board: it may
// be small, cut short, or rounded by a spreadsheet to 1.23805E+08.
func mayBeGoal(text []byte) bool {
	hasEnough := count(text, syntax.BlankSign) >= puzzle.MinSide*puzzle.MinSide
	return hasEnough && (holdsOnlyCells(text) || bytes.Contains(text, []byte("E+"))) || resembles(text, puzzle.Shape{})
}

// differentTiles returns the most that any run of cells in a text has. One stray character does not end a run.
func differentTiles(text []byte) (most int) {
	if slices.ContainsFunc(bytes.FieldsFunc(text, syntax.IsSeparator), syntax.IsHex) {
		return len("0123456789abcdef")
	}
	var before run
	for phrase := range strings.SplitSeq(strings.Map(markJunk, string(withoutPoints(text))), "?") {
		own := runOf(phrase)
		before.characters.AddAll(own.characters)
		before.numbers.AddAll(own.numbers)
		most = max(most, before.characters.Len(), before.numbers.Len())
		before = own
	}
	return most
}

func markJunk(r rune) rune {
	switch {
	case r == '-' || syntax.IsSeparator(r):
		return ' '
	case syntax.ClassOfRune(r) == syntax.Junk:
		return '?'
	}
	return r
}

// run holds the tiles of some words, read both ways.
type run struct{ characters, numbers puzzle.TileSet }

func runOf(phrase string) (r run) {
	for word := range strings.FieldsSeq(phrase) {
		number := uint8(0)
		for _, c := range []byte(word) {
			r.characters.Add(syntax.TileOf[c])
			number = 10*number + syntax.TileOf[c]
		}
		if len(word) <= 2 {
			r.numbers.Add(number)
		}
	}
	return r
}

// formOf is FNV-1a over a text in which each number counts as 0.
func formOf(text []byte) syntax.Form {
	const offset, prime = 2166136261, 16777619
	form, inNumber := syntax.Form(offset), false
	for _, c := range bytes.Trim(text, " \t,;") {
		isDigit := syntax.ClassOf[c] == syntax.Digit
		if isDigit {
			c = '0'
		}
		if !isDigit || !inNumber {
			form = (form ^ syntax.Form(c)) * prime
		}
		inNumber = isDigit
	}
	return form
}
