package syntax

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Separators lists the ASCII characters that part tokens.
	Separators = " \t\v\f\r\n,;|/()[]{}\"'"
	// Blanks lists the spellings of the blank.
	Blanks = "0#xX_"
	// ByteOrderMark is a separator that takes no column.
	ByteOrderMark = '\ufeff'
	// NotATile is above every tile.
	NotATile = 127
	ctrlZ    = 0x1a
)

// Class says what a character can be. The classes of a token's characters are
// ordered, so that the largest describes the whole token.
type Class uint8

// The classes.
const (
	Digit Class = iota
	BlankSign
	Junk
	End // of the input: a class of tokens only
	Separator
)

// ClassOf and TileOf describe each ASCII character.
var ClassOf, TileOf = charTables() //nolint:revive // one pass fills both

func charTables() (classes [256]Class, tiles [256]uint8) {
	for c := range classes {
		classes[c], tiles[c] = Junk, NotATile
	}
	for _, c := range []byte(Separators) {
		classes[c] = Separator
	}
	for _, c := range []byte(Blanks) {
		classes[c], tiles[c] = BlankSign, 0
	}
	for tile := range uint8(10) {
		classes['0'+tile], tiles['0'+tile] = Digit, tile
	}
	return classes, tiles
}

// IsCell reports whether a character can be part of a cell.
func IsCell(c byte) bool { return ClassOf[c] <= BlankSign }

// ClassOfRune also knows what word processors and web pages put between cells,
// and the byte order mark of each of several joined files.
func ClassOfRune(r rune) Class {
	switch {
	case r < utf8.RuneSelf:
		return ClassOf[r]
	case unicode.Is(unicode.Zs, r), strings.ContainsRune("\ufeff\u200b‘’“”，；、", r):
		return Separator
	}
	return Junk
}

// IsSeparator reports whether a character parts tokens.
func IsSeparator(r rune) bool { return ClassOfRune(r) == Separator }

// hexTile reads a hexadecimal digit, or any spelling of the blank.
func hexTile(c byte) uint8 {
	const lowerCase = 0x20
	if letter := c | lowerCase; 'a' <= letter && letter <= 'f' {
		return letter - 'a' + 10
	}
	return TileOf[c]
}

// IsHex reports whether a word is sixteen hexadecimal digits.
func IsHex(word []byte) bool {
	return len(word) == 16 && !slices.ContainsFunc(word, func(c byte) bool { return hexTile(c) == NotATile })
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// LineEnds counts each LF, and each CR that does not begin CR LF or CR CR LF.
func LineEnds(text []byte) (n int64) {
	if bytes.IndexByte(text, '\r') < 0 {
		return int64(bytes.Count(text, []byte{'\n'}))
	}
	for i, c := range text {
		rest := text[i+1:]
		beginsLonger := bytes.HasPrefix(rest, []byte("\n")) || bytes.HasPrefix(rest, []byte("\r\n"))
		if c == '\n' || c == '\r' && !beginsLonger {
			n++
		}
	}
	return n
}

// Columns counts the characters of a text.
func Columns(text []byte) int64 {
	if isASCII(text) {
		return int64(len(text))
	}
	return int64(utf8.RuneCount(text) - bytes.Count(text, []byte(string(ByteOrderMark))))
}

func isASCII(text []byte) bool {
	const topBits = 0x8080808080808080
	all := uint64(0)
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return all&topBits == 0
}
