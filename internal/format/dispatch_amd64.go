package format

import (
	"sync"

	"batch/internal/sys/simd"
)

// These are spell for a multiple of 16 answers, which 16 more must follow. The
// short one is for words that let four answers fit in 16 bytes.

//go:noescape
func spellShortAVX2(dst []byte, moves []uint8, quads *quadTable) int

//go:noescape
func spellLongAVX2(dst []byte, moves []uint8, quads *quadTable) int

func init() { spellKernels[simd.AVX2] = newQuadSpeller }

// quad spells four answers at once.
type quad struct {
	shuffle [spellSlack]byte // places their digits
	length  uint8
	_       [15]byte
	literal [64]byte // the rest of their text
}

// quadTable is indexed by two bits for each of the four answers.
type quadTable [256]quad

// The kinds of answer. The others are Unsolved.
const (
	twoDigits = 0
	oneDigit  = 3
)

func newQuadSpeller(unsolvable string) bulkSpeller {
	const step = 16 // answers, and the bytes of the short kernel's store
	table := sync.OnceValue(func() *quadTable { return newQuadTable(unsolvable) })
	kernel := spellLongAVX2
	if 4*(len(unsolvable)+1) <= step {
		kernel = spellShortAVX2
	}
	return func(dst []byte, moves []uint8) (taken, written int) {
		taken = (len(moves)/step - 1) * step // the kernel reads one step ahead
		return taken, kernel(dst, moves[:taken], table())
	}
}

func newQuadTable(unsolvable string) *quadTable {
	const pickNothing = 0x80
	table := new(quadTable)
	for kinds := range table {
		q, n := &table[kinds], 0
		for i := range q.shuffle {
			q.shuffle[i] = pickNothing
		}
		for answer := range byte(4) {
			tens, units := 2*answer, 2*answer+1
			switch kinds >> (2 * answer) & 3 {
			case twoDigits:
				n += copy(q.shuffle[n:], []byte{tens, units})
			case oneDigit:
				n += copy(q.shuffle[n:], []byte{units})
			default:
				n += copy(q.literal[n:], unsolvable)
			}
			n += copy(q.literal[n:], "\n")
		}
		q.length = uint8(n)
	}
	return table
}
