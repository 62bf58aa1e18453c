package reply

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// label returns the one that the text opens with, its closing sign included, or nil.
func (c *cursor) label() []byte {
	text := c.ahead()
	end := bytes.IndexFunc(text, func(char rune) bool { return char == ':' || char == '：' || char == '=' || char == '\n' })
	if end < 0 || text[end] == '\n' {
		return nil
	}
	isArrow := bytes.HasPrefix(text[end:], []byte("=>")) || bytes.HasPrefix(text[end:], []byte("==>"))
	if isArrow || !bytes.ContainsFunc(text[:end], unicode.IsLetter) {
		return nil
	}
	_, size := utf8.DecodeRune(text[end:])
	return text[:end+size]
}

// changesTheAnswer reports whether a label holds a move, a word for unsolvable or a bound.
func changesTheAnswer(label []byte) bool {
	if bytes.ContainsAny(label, "<>≤≥≦≧⩽⩾≠≈~") || endsInOperator(label) || holdsMinusOne(label) {
		return true
	}
	var room [64]byte
	pair := room[:0] // the word before, and then the word in hand
	for word := range bytes.FieldsFuncSeq(label, partsWords) {
		start := len(pair)
		for _, c := range bytes.Trim(word, "'’") {
			pair = append(pair, lower(c))
		}
		if isMove(pair[start:]) || isClaimOrBound(pair[start:]) || isClaimOrBound(pair) {
			return true
		}
		pair = append(pair[:0], pair[start:]...)
	}
	return false
}

// endsInOperator finds != and its kin.
func endsInOperator(label []byte) bool {
	name, endsInEquals := bytes.CutSuffix(label, []byte("="))
	name = bytes.TrimSpace(name)
	return endsInEquals && bytes.ContainsAny(name[len(name)-1:], "!/+-^")
}

// holdsMinusOne tells the word for unsolvable from the dash in Case-1.
func holdsMinusOne(label []byte) bool {
	for word := range bytes.FieldsFuncSeq(label, func(char rune) bool { return markOf(char) != 0 }) {
		if at := (cursor{unread: word}); at.isAtNegative() {
			return true
		}
	}
	return false
}

// partsWords leaves apostrophes in, or I'd and we'll would hold moves.
func partsWords(char rune) bool { return !unicode.IsLetter(char) && char != '\'' && char != '’' }

func isMove(word []byte) bool {
	switch string(word) {
	case "up", "down", "left", "right":
		return true
	}
	return len(word) > 0 && len(bytes.Trim(word, "dlru")) == 0
}

// isClaimOrBound takes a word, or two run together.
func isClaimOrBound(words []byte) bool {
	switch string(words) {
	case "unsolvable", "impossible", "notsolvable", "nosolution",
		"atleast", "atmost", "than", "bound", "lower", "lowerbound", "upper", "upperbound", "max", "maximum", "over", "under", "within":
		return true
	}
	return false
}
