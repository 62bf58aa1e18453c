package syntax

import (
	"bytes"
	"slices"
	"unicode"
)

// numpyType ends NumPy's repr of some arrays, and is taken for a comment.
const numpyType = "dtype="

var spreadsheetErrors = []string{"#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"}

// IsSpreadsheetError reports whether text starts with a value such as #N/A.
func IsSpreadsheetError(text []byte) bool {
	return slices.ContainsFunc(spreadsheetErrors, func(value string) bool {
		return len(text) >= len(value) && bytes.EqualFold(text[:len(value)], []byte(value))
	})
}

// OpensComment reports whether text starts with // or #, and a word comes next.
func OpensComment(text []byte) bool {
	hasMark := bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("#")) && !IsSpreadsheetError(text)
	if !hasMark {
		return bytes.HasPrefix(text, []byte(numpyType))
	}
	rest := bytes.TrimLeft(text, string(text[:1]))
	return startsWithWord(bytes.TrimLeft(rest, " \t"))
}

// startsWithWord is false for anything that may be cells with a typo in them, such as "?4" or "O 8".
func startsWithWord(text []byte) bool {
	if len(text) == 0 || ClassOf[text[0]] == Digit || text[0] == '#' {
		return false
	}
	isProse := func(r rune) bool { return ClassOfRune(r) == Junk && r > ' ' && r != 'O' && r != 'o' }
	firstToken := text
	if end := bytes.IndexFunc(text, IsSeparator); end >= 0 {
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
		if mayOpen && OpensComment(line[i:min(len(line), i+LookAhead)]) {
			return line[:i]
		}
	}
	return line
}
