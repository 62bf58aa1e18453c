// Package rank numbers boards densely, and says what a move does to the number.
//
// Read a board's tiles in order, skipping the blank. Digit i of that order's
// Lehmer code counts the later tiles that are smaller than tile i; read in the
// factorial base, the digits give its rank. Ranks 2k and 2k+1 differ by a swap
// of the last two tiles, and for a given blank only one parity is solvable, so
// half the rank numbers the solvable orders.
//
// For example, 3 1 2 has the digits 2 0 0, so its rank is 2*2! + 0*1! + 0*0! = 4.
// The sum of the digits is even, and so is the order.
//
// The 60 orders of one parity of the last five tiles fill one 64-bit word, with
// four bits to spare. An order's slot is its word times 64 plus its bit, and a
// board's index is its blank's cell times the slots of a plane, plus its slot.
//
// A sideways move keeps the order and changes only the plane. A vertical move
// carries one tile past its neighbours in the order and changes only their
// digits: see Shift.
package rank

import "math/bits"

const (
	// MaxCells is the largest board that has an index.
	MaxCells = 12
	// MaxTiles is the longest order that can be ranked and shifted.
	MaxTiles = 15
	// WordOrders is the number of orders in a word.
	WordOrders = 60
	wordTiles  = 5
)

// Factorial returns n!, for n up to MaxTiles+1.
func Factorial(n int) int { return factorials[n] }

var factorials = [...]int{
	1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, 39916800, 479001600,
	6227020800, 87178291200, 1307674368000, 20922789888000,
}

// Words returns the size of a bitmap of the orders of n tiles that share a parity.
func Words(n int) int { return (factorials[n]/2 + WordOrders - 1) / WordOrders }

// Slot returns the place in such a bitmap of the order with a given rank.
func Slot(rank int) int { return rank/2/WordOrders*64 + rank/2%WordOrders }

// Order returns the rank and the parity of distinct tiles below 16.
func Order(tiles []uint8) (rank, odd int) {
	later := uint16(0)
	for i := len(tiles) - 1; i >= 0; i-- {
		bit := uint16(1) << (tiles[i] & 15)
		digit := bits.OnesCount16(later & (bit - 1))
		rank += digit * factorials[len(tiles)-1-i]
		odd ^= digit & 1
		later |= bit
	}
	return rank, odd
}

// Arrange fills tiles with the order of 0, 1, 2... that has a given rank, and
// returns its parity.
func Arrange(tiles []uint8, rank int) (odd int) {
	unused := nibbles(0xfedcba9876543210)
	for i := range tiles {
		weight := factorials[len(tiles)-1-i]
		digit := rank / weight
		rank %= weight
		tiles[i] = unused.at(digit)
		unused = unused.without(digit)
		odd ^= digit & 1
	}
	return odd
}

// nibbles is a list of tiles, four bits each, with the first lowest.
type nibbles uint64

func (n nibbles) at(i int) uint8 { return uint8(n >> (4 * i) & 15) }

func (n nibbles) without(i int) nibbles {
	before := nibbles(1)<<(4*i) - 1
	return n&before | n>>4&^before
}

// ArrangeSlot fills tiles with the order that has a given slot and parity.
func ArrangeSlot(tiles []uint8, slot, odd int) {
	if Arrange(tiles, 2*(slot/64*WordOrders+slot%64)) != odd {
		n := len(tiles)
		tiles[n-2], tiles[n-1] = tiles[n-1], tiles[n-2]
	}
}
