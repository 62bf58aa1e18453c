package sniff

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"

	"batch/internal/fault"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

// blankSigns may stand for the blank, as may the number of cells.
var blankSigns = []string{".", "*", "b", "B", "-1", "null", "None", "-"}

// openings are labels without a colon, each in the first group of its pattern.
var openings = []string{
	`^(\d+[.)])(\s|$)`, // 1. 413726058
	`^([-*+•]\s+)\S`,   // - 413726058
	`^(\d+)\s+[\[(]`,   // 0 [4, 1, 3, 7, 2, 6, 0, 5, 8]
	`^((\pL{2}[\pL_-]*[ \t,;]+)+)[\[("]*([0-9#xX_]{4}|[0-9#xX_]+[ ,/]+[0-9#xX_])`, // Very hard 413726058
}

// inEachSpelling yields the plain evidence, and then that of each other way in which its lines may be meant.
func (e *evidence) inEachSpelling(yield func(*evidence) bool) {
	if !yield(e) || e.isFutile() {
		return
	}
	for _, p := range e.otherSpellings() {
		if other, err := e.gather(p); err == nil && !yield(other) {
			return
		}
	}
}

func (e *evidence) otherSpellings() (all []prose) {
	if slices.ContainsFunc(e.titles, func(l line) bool { return l.Kind == syntax.LabelledNumber }) {
		all = append(all, prose{blank: e.file.Blank, labelsCells: true})
	}
	if e.file.Strict {
		return all
	}
	// A row with an unknown blank may have passed for a title.
	from := e.data.start
	if len(e.titles) > 0 {
		from = e.titles[max(0, len(e.titles)-puzzle.MaxSide)].start
	}
	start := e.text[from:max(from, int(e.Peek(sampleTokens).Offset))]
	if e.file.Blank == "" && (e.mayGuess() || e.mayBeTable()) {
		for _, blank := range blankGuesses(start) {
			all = append(all, prose{blank: blank})
		}
	}
	if !e.mayGuess() {
		return all
	}
	for _, delimiter := range []byte(",;\t") {
		if e.file.Blank == "" && bytes.IndexByte(e.text[e.data.start:e.data.next], delimiter) >= 0 {
			all = append(all, prose{emptyBlank: delimiter})
		}
	}
	return append(all, e.labelledSpellings()...)
}

// labelledSpellings lists the openings that the first line of data has, or the title above it.
func (e *evidence) labelledSpellings() (all []prose) {
	if size, _, found := bytes.Cut(e.data.text, []byte(")")); found {
		if shape, err := puzzle.ParseShape(string(size)); err == nil && bytes.ContainsAny(size, "xX") {
			all = append(all, prose{blank: e.file.Blank, size: shape, opening: regexp.MustCompile(`^(` + regexp.QuoteMeta(string(size)) + `\))`)})
		}
	}
	if e.opensWithDelimiter() && isNumbering(bytes.FieldsFunc(e.data.text, isDelimiter)) {
		all = append(all, prose{blank: e.file.Blank, header: string(e.data.text), opening: regexp.MustCompile(`^(\d+)[,;\t]`)})
	}
	for _, pattern := range openings {
		opening := regexp.MustCompile(pattern)
		opens := func(l line) bool { return opening.Match(l.text) }
		if opens(e.data) || slices.ContainsFunc(e.titles, opens) {
			all = append(all, prose{blank: e.file.Blank, opening: opening, labelsCells: true})
		}
	}
	return all
}

// blankGuesses lists those that a text holds.
func blankGuesses(text []byte) []string {
	all := slices.Clone(blankSigns)
	for cells := 4; cells <= puzzle.MaxCells; cells++ {
		if len(puzzle.ShapesOf(cells)) > 0 {
			all = append(all, strconv.Itoa(cells))
		}
	}
	return slices.DeleteFunc(all, func(guess string) bool { return !bytes.Contains(text, []byte(guess)) })
}

func (e *evidence) guessesBlank() bool { return e.prose.blank != e.file.Blank }

func (e *evidence) guessesNumber() bool {
	return e.guessesBlank() && syntax.ClassOf[e.prose.blank[0]] == syntax.Digit
}

// suits reports whether the blank may be that of a board: a guessed number must be that of its cells.
func (e *evidence) suits(cells int) bool {
	return !e.guessesNumber() || e.prose.blank == strconv.Itoa(cells)
}

// needsSecondBoard reports whether one board cannot bear out the blank: 1 2 3 4 may as well be the start of a larger one.
func (e *evidence) needsSecondBoard(cells int) bool {
	return e.guessesNumber() && cells < threeByThree.Cells() && !e.file.Shape.Known()
}

// blankNotes tells of a blank that was guessed.
func (e *evidence) blankNotes(line int64) []fault.Message {
	switch {
	case e.prose.emptyBlank != 0:
		return []fault.Message{e.note(line, fault.Nothing, "taking an empty cell for the blank")}
	case e.guessesBlank():
		return []fault.Message{e.note(line, fault.SureBlank, "taking "+quote.Text(e.prose.blank)+" for the blank")}
	}
	return nil
}
