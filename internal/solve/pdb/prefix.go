package pdb

import (
	"math"
	"math/bits"
	"sync/atomic"

	"batch/internal/puzzle"
)

// prefix is the first keptMoves moves of a path, two bits each and the first
// highest. So a lower one is earlier in the alphabet.
type prefix uint64

// noPath is no path's prefix: it would go up keptMoves times.
const noPath = prefix(math.MaxUint64)

func (p prefix) move(i int) puzzle.Move { return puzzle.Move(p >> (2 * (keptMoves - 1 - i)) & 3) }

// prefixOf takes a state's path, which has its first move lowest.
func prefixOf(path uint64) prefix {
	const lowBits = 0x5555555555555555 // of each move
	mirrored := bits.Reverse64(path)
	return prefix(mirrored&lowBits<<1 | mirrored>>1&lowBits)
}

// undoing returns the prefix that undoes a path of so many moves, given its last ones with the very last highest.
func undoing(last uint64, moves int) prefix {
	reversed, unused := ^last, uint64(math.MaxUint64)>>(2*moves)
	return prefix(reversed &^ unused)
}

// earliest is the lowest prefix that workers have found. It is stored inverted, so that it starts as noPath.
type earliest struct{ inverted atomic.Uint64 }

func (e *earliest) get() prefix { return prefix(^e.inverted.Load()) }

func (e *earliest) lowerTo(p prefix) {
	for now := e.get(); p < now; now = e.get() {
		e.inverted.CompareAndSwap(uint64(^now), uint64(^p))
	}
}
