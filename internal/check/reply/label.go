package reply

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// label returns the one that the text opens with, its closing sign included, or nil.
func (c *cursor) label() []byte {
	text := c.ahead()
	end := labelEnd(text)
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

// labelEnd returns the place of the first colon, equals sign or line end, or -1. Most replies have none.
func labelEnd(text []byte) int {
	const wideColon = "："
	for i, c := range text {
		isWideColon := c == wideColon[0] && bytes.HasPrefix(text[i:], []byte(wideColon))
		if c == ':' || c == '=' || c == '\n' || isWideColon {
			return i
		}
	}
	return -1
}

// changesTheAnswer reports whether a label holds a move, a word for unsolvable or a bound.
func changesTheAnswer(label []byte, ofPath bool) bool {
	if bytes.ContainsAny(label, "<>＜＞≤≥≦≧⩽⩾≠≈~←↑→↓") || endsInOperator(label) || holdsMinusOne(label) {
		return true
	}
	last := ""
	for word := range strings.FieldsFuncSeq(spacedAndLower(label), partsWords) {
		word = strings.Trim(word, "'’")
		if isMove(word) || isClaimOrBound(word) || isClaimOrBound(last+word) {
			return true
		}
		last = word
	}
	// These say nothing against the answer in "Below is the answer:" or "The path is below:".
	return last == "not" || !ofPath && (last == "above" || last == "below")
}

// spacedAndLower makes "lower bound" of lowerBound.
func spacedAndLower(label []byte) string {
	text := make([]byte, 0, 2*len(label))
	for i, c := range label {
		startsWord := i > 0 && c != Lower(c) && 'a' <= label[i-1] && label[i-1] <= 'z'
		if startsWord {
			text = append(text, ' ')
		}
		text = append(text, Lower(c))
	}
	return string(text)
}

// endsInOperator finds != and its kin.
func endsInOperator(label []byte) bool {
	name, endsInEquals := bytes.CutSuffix(label, []byte("="))
	sign, _ := utf8.DecodeLastRune(bytes.TrimSpace(name))
	return endsInEquals && strings.ContainsRune("!！/+-^", sign)
}

// holdsMinusOne tells the word for unsolvable from the dash in Case-1.
func holdsMinusOne(label []byte) bool {
	if !bytes.ContainsRune(label, '-') && !bytes.ContainsRune(label, '−') {
		return false
	}
	for word := range bytes.FieldsFuncSeq(label, func(char rune) bool { return markOf(char) != 0 }) {
		if at := (cursor{unread: word}); at.isAtNegative() {
			return true
		}
	}
	return false
}

// partsWords leaves apostrophes in, or I'd and we'll would hold moves.
func partsWords(char rune) bool { return !unicode.IsLetter(char) && char != '\'' && char != '’' }

func isMove(word string) bool {
	switch word {
	case "up", "down", "left", "right":
		return true
	}
	return word != "" && strings.Trim(word, "dlru") == ""
}

// isClaimOrBound takes a word, or two run together.
func isClaimOrBound(words string) bool {
	switch words {
	case "unsolvable", "impossible", "notsolvable", "isn'tsolvable", "nosolution", "cannot", "can't",
		"atleast", "atmost", "than", "ormore", "orless", "orfewer", "exceeds", "over", "under", "within",
		"bound", "bounds", "lower", "lowerbound", "upper", "upperbound", "max", "maximum":
		return true
	}
	return false
}
