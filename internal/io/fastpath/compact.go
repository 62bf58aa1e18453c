package fastpath

import (
	"math/bits"
	"sync"

	"batch/internal/io/syntax"
)

// The portable loops first mark the bytes of tokens in a word, and then visit its
// bits. Stepping the output on by a table's entry instead would make every store's
// address wait for a load, which is several times slower on some processors.

// inToken is 1 for each byte that is no separator.
var inToken = func() (table [256]uint8) {
	for c := range table {
		if syntax.ClassOf[c] != syntax.Separator {
			table[c] = 1
		}
	}
	return table
}()

// tokenBits has bit i set if byte i is in a token, for the first 64 bytes of text.
func tokenBits(text []byte) (mask uint64) {
	text = text[:min(len(text), 64)]
	i := len(text)
	for ; i%8 != 0; i-- {
		mask = 2*mask + uint64(inToken[text[i-1]])
	}
	for ; i >= 8; i -= 8 {
		c := (*[8]byte)(text[i-8 : i])
		low := inToken[c[0]] + 2*inToken[c[1]] + 4*(inToken[c[2]]+2*inToken[c[3]])
		high := inToken[c[4]] + 2*inToken[c[5]] + 4*(inToken[c[6]]+2*inToken[c[7]])
		mask = mask<<8 | uint64(low+16*high)
	}
	return mask
}

func withoutLowest(mask uint64) uint64 { return mask & (mask - 1) }

func compactPortably(dst, text []byte) (cells int, lineEnds int64) {
	return compactDigits(dst, text, 0), syntax.LineEnds(text)
}

// compactDigits keeps each byte that is no separator, and marks those that follow
// another. before is inToken of the byte before text.
func compactDigits(dst, text []byte, before uint64) (n int) {
	for at := 0; at < len(text); at += 64 {
		kept := tokenBits(text[at:])
		follows := kept<<1 | before
		before = kept >> 63
		for ; kept != 0; kept = withoutLowest(kept) {
			i := bits.TrailingZeros64(kept) & 63
			dst[n] = min(text[at+i], joinedMark-1) | uint8(follows>>i)*joinedMark
			n++
		}
	}
	return n
}

// numberTiles gives the tile of a token of up to two bytes, or noTile, by its last
// byte and, in the low half, the byte before.
var numberTiles = sync.OnceValue(func() *[1 << 16]uint8 {
	table := new([1 << 16]uint8)
	for pair := range table {
		first, last := uint8(pair), uint8(pair>>8)
		switch {
		case syntax.ClassOf[first] == syntax.Separator:
			table[pair] = min(syntax.TileOf[last], noTile)
		case syntax.ClassOf[first] == syntax.Digit && syntax.ClassOf[last] == syntax.Digit:
			table[pair] = min(10*syntax.TileOf[first]+syntax.TileOf[last], noTile)
		default:
			table[pair] = noTile
		}
	}
	return table
})

// compactNumbers writes the tile of each token, or noTile.
func compactNumbers(dst, text []byte) (n int, lineEnds int64) {
	tiles, before, kept := numberTiles(), uint64(0), tokenBits(text)
	for at := 0; at < len(text); at += 64 {
		next := tokenBits(text[min(at+64, len(text)):])
		followed := kept>>1 | next<<63
		afterOne, afterTwo := kept<<1|before>>63, kept<<2|before>>62
		ends, tooLong := kept&^followed, afterOne&afterTwo
		if at == 0 && ends&1 != 0 { // no byte comes before it
			dst[0] = min(syntax.TileOf[text[0]], noTile)
			n, ends = 1, withoutLowest(ends)
		}
		for ; ends != 0; ends = withoutLowest(ends) {
			i := bits.TrailingZeros64(ends) & 63
			pair := uint16(text[at+i-1]) | uint16(text[at+i])<<8
			dst[n] = tiles[pair] | uint8(tooLong>>i)&1*noTile
			n++
		}
		before, kept = kept, next
	}
	return n, syntax.LineEnds(text)
}
