// Package rank numbers boards densely, and says what a move does to the number.
//
// Read a board's tiles in order, skipping the blank. Digit i of that order's
// Lehmer code counts the later tiles that are smaller than tile i; read in the
// factorial base, the digits give its rank. Ranks 2k and 2k+1 differ by a swap
// of the last two tiles, and for a given blank only one parity is solvable, so
// half the rank numbers the solvable orders.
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
	// WordOrders is the number of orders in a word.
	WordOrders = 60
	wordTiles  = 5
)

// Factorial returns n!, for n up to MaxCells.
func Factorial(n int) int { return factorials[n] }

var factorials = [...]int{1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, 39916800, 479001600}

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
	unused, rest := uint64(0xfedcba9876543210), uint32(rank) // a tile to a nibble
	for i := range tiles {
		weight := uint32(factorials[len(tiles)-1-i])
		digit := rest / weight
		rest %= weight
		below := uint64(1)<<(4*digit) - 1
		tiles[i] = uint8(unused >> (4 * digit) & 15)
		unused = unused&below | unused>>4&^below
		odd ^= int(digit & 1)
	}
	return odd
}

// ArrangeSlot fills tiles with the order that has a given slot and parity.
func ArrangeSlot(tiles []uint8, slot, odd int) {
	if Arrange(tiles, 2*(slot/64*WordOrders+slot%64)) != odd {
		n := len(tiles)
		tiles[n-2], tiles[n-1] = tiles[n-1], tiles[n-2]
	}
}
