package sniff

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"batch/internal/io/rows"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// prose is one way to tell text from cells. Its method read is the tokenizer's TextReader.
type prose struct {
	blank      string
	emptyBlank byte           // the delimiter, if an empty field is the blank
	opening    *regexp.Regexp // a label that has no colon, or nil
	header     string         // that a grid with an index has, without its first delimiter
	size       puzzle.Shape   // that the opening states
	// labelsCells says that a label and one number are never a line of text.
	labelsCells bool

	// These follow from the first board.
	shape       puzzle.Shape
	packedRows  bool        // each row is one token
	ruled       bool        // boards take several lines, so dashes cannot stand for one
	labelled    bool        // it has a label
	goalHeading syntax.Form // of the text before each goal, if its words alone do not name one

	guessing     bool // no format is named
	hashComments bool
}

// read applies the first rule that fits a line, which starts at its first character that is no separator.
func (p *prose) read(line []byte) (text syntax.Text, size int) {
	if len(line) == syntax.LookAhead { // there may be more
		if size = p.labelSize(line); size > 0 {
			text = describe(syntax.Label, line[:size])
		}
		return text, size
	}
	return p.readWhole(line)
}

func (p *prose) readWhole(line []byte) (text syntax.Text, size int) {
	if p.isComment(line) {
		if p.guessing && isGoalHeading(line) {
			return describe(syntax.Label, line), len(line)
		}
		return text, 0
	}
	if p.header != "" && string(line) == p.header {
		return describe(syntax.Title, line), len(line)
	}
	body := syntax.WithoutComment(line)
	if p.hashComments {
		body, _, _ = bytes.Cut(body, []byte("#"))
	}
	size = p.labelSize(body)
	label, rest := body[:size], bytes.TrimFunc(body[size:], syntax.IsSeparator)
	holdsGoal := size > 0 && namesGoal(string(label)) && mayBeGoal(rest)
	switch {
	case string(bytes.Trim(rest, ", ")) == p.blank && p.blank != "":
	case isMissing(rest), size > 0 && isMissing(label) && IsWordy(rest):
		return describe(syntax.MissingValue, label), len(line)
	case size == 0 && p.isRule(rest, body):
		return describe(syntax.Rule, body), len(line)
	case size == 0 && p.isTitle(body):
		return p.describeTitle(body), len(line)
	case size > 0 && p.isNumber(body[size:]) && !holdsGoal:
		return describe(syntax.LabelledNumber, label), len(line)
	case size > 0 && p.isTitle(rest):
		text = describe(syntax.Title, label)
		text.Role = syntax.NoRole // its value is no board
		return text, len(line)
	}
	if text = describe(syntax.Label, label); text.Form == p.goalHeading {
		text.Role = syntax.Goal
	}
	return text, size
}

// isGoalHeading tells "## Goal" in Markdown from a remark such as "# target: 31" or "# final".
func isGoalHeading(comment []byte) bool {
	text := string(bytes.TrimRight(comment, ": \t"))
	isHeading := text[0] == '#' && !strings.ContainsAny(text, ":=")
	return isHeading && roleOf(text) == syntax.Goal && hasWord(text, plainGoalWords) && differentTiles(comment) < 3
}

func describe(kind syntax.TextKind, text []byte) syntax.Text {
	return syntax.Text{Kind: kind, Role: roleOf(string(text)), Form: formOf(text)}
}

// describeTitle makes a label of a title that names a start or a goal.
func (p *prose) describeTitle(title []byte) syntax.Text {
	text := describe(syntax.Title, title)
	switch {
	case text.Form == p.goalHeading:
		text.Kind, text.Role = syntax.Label, syntax.Goal
	case slices.Equal(wordsOf(string(title)), []string{"end"}):
		text.Role = syntax.Closes
	case text.Role == syntax.Goal, text.Role == syntax.Start:
		text.Kind = syntax.Label
	}
	return text
}

func (p *prose) isComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte("//")) || syntax.OpensComment(line) || p.hashComments && bytes.HasPrefix(line, []byte("#"))
}

// labelSize returns the size of the labels that open a line, such as "Case 1:" and "b = array", or 0.
func (p *prose) labelSize(line []byte) (size int) {
	if p.opening != nil {
		if match := p.opening.FindSubmatchIndex(line); match != nil && !isMissing(bytes.Trim(line[:match[3]], "- ")) {
			return match[3]
		}
	}
	for {
		rest := bytes.TrimLeftFunc(line[size:], syntax.IsSeparator)
		end := bytes.IndexAny(rest, ":=") + 1
		if call := bytes.Index(rest, []byte("([")); call > 0 && (end == 0 || call < end) {
			end = call
		}
		// A serial number may look like a small board, but a label never hides a large one.
		if end == 0 || startsWithCells(rest[:end]) || count(rest[:end], syntax.Digit) >= rows.SureCells-1 && differentTiles(withoutDates(rest[:end])) >= rows.SureCells {
			return size
		}
		size = len(line) - len(rest) + end
	}
}

// startsWithCells reports whether the first word of a text is nothing but cells.
func startsWithCells(text []byte) bool {
	i := bytes.IndexFunc(text, func(r rune) bool { return syntax.ClassOfRune(r) > syntax.BlankSign })
	return i < 0 || i > 0 && (text[i] == '-' || bytes.IndexFunc(text[i:], syntax.IsSeparator) == 0)
}

// count counts the characters of a text whose class is at most the given one.
func count(text []byte, upTo syntax.Class) (n int) {
	for _, c := range text {
		if syntax.ClassOf[c] <= upTo {
			n++
		}
	}
	return n
}

// isRule reports whether a line is a code fence or a ruled line, given it with and without its outer separators.
func (p *prose) isRule(inner, line []byte) bool {
	if language, isFence := bytes.CutPrefix(inner, []byte("```")); isFence {
		return !bytes.ContainsFunc(language, func(r rune) bool { return r != '`' && !unicode.IsLetter(r) })
	}
	isRuled := len(inner) > 0 && len(bytes.Trim(line, "-=~*+:|─ \t")) == 0 && bytes.ContainsAny(line, "-=~*─")
	partsTable := bytes.ContainsAny(line, "|+") && !bytes.Contains(line, []byte(" - ")) // that is a missing value
	return isRuled && (partsTable || p.ruled && len(inner) >= 3)
}

// isTitle reports whether a text is mostly words, and can be neither a board nor a row with a typo in it.
func (p *prose) isTitle(text []byte) bool {
	if !IsWordy(text) && !bytes.ContainsAny(text, "-/.") {
		return false
	}
	if text = withoutDates(text); p.blank != "" {
		text = bytes.Replace(text, []byte(p.blank), []byte("0"), 1)
	}
	text = withoutPoints(text)
	words := bytes.FieldsFunc(text, syntax.IsSeparator)
	cells := len(slices.DeleteFunc(slices.Clone(words), func(word []byte) bool { return !startsWithCells(word) }))
	mayBeRow := 2*cells > len(words) && (startsWithCells(text) || isMissing(words[0]))
	mayBeCell := len(words) == 1 && bytes.ContainsAny(text, digits) && !bytes.ContainsFunc(text, unicode.IsLetter)
	return IsWordy(text) && !mayBeRow && !mayBeCell && !resembles(text, p.shape)
}

// isNumber reports whether the text after a label is one number that can be neither a row nor a damaged board.
func (p *prose) isNumber(text []byte) bool {
	number := bytes.TrimSpace(text)
	if p.labelsCells || len(number) == 0 || len(bytes.Trim(number, digits+".-")) > 0 || !bytes.ContainsAny(number, digits) {
		return false
	}
	shape := cmp.Or(p.shape, threeByThree)
	mayBeRow := p.packedRows && len(number) == shape.Cols
	shortest := max(3, min(shape.Cells(), threeByThree.Cells())-2)
	mayBeBoard := len(number) >= shortest && tilesIn(number, shape.Cells()) >= shortest-1
	mayBeCutShort := p.labelled && holdsOnlyCells(number) && tilesIn(number, shape.Cells()) > threeByThree.Cells()/2
	return !mayBeRow && !mayBeBoard && !mayBeCutShort
}
