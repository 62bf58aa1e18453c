package reply

import (
	"unicode"
	"unicode/utf8"

	"batch/internal/puzzle"
)

const (
	// LookAhead is how much of a reply must be at hand. A label or a number is no longer.
	LookAhead = 4 << 10
	// MaxBlankSpace is the most bytes of white space, or of other marks, in a row.
	MaxBlankSpace = 16 << 20
)

// cursor is a place in a reply.
type cursor struct {
	unread []byte
	more   func(unread []byte) []byte // or nil
}

func (c *cursor) atEnd() bool { return len(c.unread) == 0 }

// ahead returns the same text however the reply has been cut into pieces.
func (c *cursor) ahead() []byte { return c.unread[:min(len(c.unread), LookAhead)] }

func (c *cursor) skip(size int) {
	c.unread = c.unread[size:]
	if c.more != nil && len(c.unread) < LookAhead {
		c.unread = c.more(c.unread)
	}
}

func (c *cursor) skipRune() {
	_, size := utf8.DecodeRune(c.unread)
	c.skip(size)
}

// byteAt returns 0 past the end.
func (c *cursor) byteAt(i int) byte {
	if i < len(c.unread) {
		return c.unread[i]
	}
	return 0
}

func (c *cursor) startsWith(prefix string) bool {
	return len(c.unread) >= len(prefix) && string(c.unread[:len(prefix)]) == prefix
}

func (c *cursor) skipPrefix(prefix string) bool {
	found := c.startsWith(prefix)
	if found {
		c.skip(len(prefix))
	}
	return found
}

// Lower returns the small form of an ASCII capital, and any other byte as it is.
func Lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c - 'A' + 'a'
	}
	return c
}

func isLetter(c byte) bool { return 'a' <= Lower(c) && Lower(c) <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func (c *cursor) isAtLetter() bool { return isLetter(c.byteAt(0)) }
func (c *cursor) isAtDigit() bool  { return isDigit(c.byteAt(0)) }

// isAtTerm reports whether a word or a number starts here, so that no sign need be looked for.
func (c *cursor) isAtTerm() bool { return c.isAtLetter() || c.isAtDigit() }

func (c *cursor) isAtNegative() bool {
	sign, size := utf8.DecodeRune(c.unread)
	return (sign == '-' || sign == '−') && isDigit(c.byteAt(size))
}

func (c *cursor) moveLetter() (puzzle.Move, bool) { return puzzle.MoveOf(Lower(c.byteAt(0))) }

// skipWord passes over a whole word, in any letter case.
func (c *cursor) skipWord(word string) bool {
	for i := range len(word) {
		if Lower(c.byteAt(i)) != word[i] {
			return false
		}
	}
	if isLetter(c.byteAt(len(word))) {
		return false
	}
	c.skip(len(word))
	return true
}

// marks is a set of the kinds of character that mean nothing.
type marks uint8

const (
	space marks = 1 << iota
	comma
	star
	wrapper // a quote, a bracket, or what cannot be seen
)

func markOf(char rune) marks {
	switch char {
	case ' ':
		return space
	case ',', ';', '，', '、':
		return comma
	case '*', '_':
		return star
	case '"', '\'', '`', '(', ')', '[', ']', '{', '}':
		return wrapper
	}
	switch {
	case '!' <= char && char <= '~':
		return 0
	case unicode.IsSpace(char):
		return space
	case unicode.In(char, unicode.Ps, unicode.Pe, unicode.Pi, unicode.Pf, unicode.Cf):
		return wrapper
	}
	return 0
}

func (c *cursor) skipMarks() (seen marks) {
	for skipped := 0; skipped <= MaxBlankSpace && !c.atEnd(); {
		char, size := utf8.DecodeRune(c.unread)
		mark := markOf(char)
		if mark == 0 {
			break
		}
		seen |= mark
		skipped += size
		c.skip(size)
	}
	return seen
}

// skipClosing passes over marks, and one full stop among them.
func (c *cursor) skipClosing() marks {
	seen := c.skipMarks()
	if c.isAtTerm() {
		return seen
	}
	isDecimalPoint := c.byteAt(0) == '.' && isDigit(c.byteAt(1))
	if !isDecimalPoint && (c.skipPrefix(".") || c.skipPrefix("。")) {
		seen |= c.skipMarks()
	}
	return seen
}

// skipDashes passes over any that come next, and over the marks among them.
func (c *cursor) skipDashes() (seen marks) {
	for {
		char, size := utf8.DecodeRune(c.unread)
		if !unicode.Is(unicode.Pd, char) {
			return seen
		}
		c.skip(size)
		seen |= c.skipMarks()
	}
}

// skipArrow passes over one to the right, or a bar or a slash. Dashes have taken the tail of ->.
func (c *cursor) skipArrow() bool {
	if c.isAtTerm() {
		return false
	}
	for _, arrow := range [...]string{">", "=>", "==>", "→", "⇒", "⟶", "⟹", "➔", "➜", "➡\ufe0f", "➡", "|", "/"} {
		if c.skipPrefix(arrow) {
			return true
		}
	}
	return false
}
