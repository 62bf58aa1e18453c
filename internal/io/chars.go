package io

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
)

const (
	asciiSeparators = " \t\v\f\r\n,;|/()[]{}\"'"
	blankSpellings  = "0#xX_"
	byteOrderMark   = '\ufeff'
	ctrlZ           = 0x1a
	notATile        = 63
)

// class says what a character can be. The classes of a token's characters are
// ordered, so that the largest describes the whole token.
type class uint8

const (
	digit class = iota
	blankSign
	junk
	end // of the input: a class of tokens only
	separator
)

var classOf, tileOf = charTables()

func charTables() (classes [256]class, tiles [256]uint8) {
	for c := range classes {
		classes[c], tiles[c] = junk, notATile
	}
	for _, c := range []byte(asciiSeparators) {
		classes[c] = separator
	}
	for _, c := range []byte(blankSpellings) {
		classes[c], tiles[c] = blankSign, 0
	}
	for tile := range uint8(10) {
		classes['0'+tile], tiles['0'+tile] = digit, tile
	}
	return classes, tiles
}

// classOfRune also knows what word processors and web pages put between cells,
// and the byte order mark of each of several joined files.
func classOfRune(r rune) class {
	switch {
	case r < 0x80:
		return classOf[r]
	case unicode.Is(unicode.Zs, r), strings.ContainsRune("\ufeff\u200b‘’“”，；、", r):
		return separator
	}
	return junk
}

func isASCII(text []byte) bool {
	all := uint64(0)
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return all&0x8080808080808080 == 0
}

// lineEnds counts each LF, and each CR that does not begin CR LF or CR CR LF.
func lineEnds(text []byte) (n int64) {
	if bytes.IndexByte(text, '\r') < 0 {
		return int64(bytes.Count(text, []byte{'\n'}))
	}
	for i, c := range text {
		rest := text[i+1:]
		if c == '\n' || c == '\r' && !bytes.HasPrefix(rest, []byte("\n")) && !bytes.HasPrefix(rest, []byte("\r\n")) {
			n++
		}
	}
	return n
}
