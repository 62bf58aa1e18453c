package fastpath

import "encoding/binary"

// Word-wide arithmetic treats a 64-bit word as eight bytes side by side.
const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// NotDigits has the top bit of each byte that is no decimal digit.
func NotDigits(word uint64) uint64 {
	values := word ^ '0'*eachByte
	tenOrMore := values&^topBits + (0x80-10)*eachByte
	return (tenOrMore | values) & topBits
}

// allDigits reports whether the first n bytes of a text with slack are digits.
func allDigits(text []byte, n int) bool {
	for at := 0; at < n; at += 8 {
		beyond := uint(8 * max(0, at+8-n))
		if NotDigits(binary.LittleEndian.Uint64(text[at:at+8]))<<beyond != 0 {
			return false
		}
	}
	return true
}
