//go:build amd64 || arm64

package format

import "sync"

// quad spells four answers at once.
type quad struct {
	shuffle [spellSlack]byte // places their digits
	length  uint8
	_       [15]byte
	literal [64]byte // the rest of their text
}

// quadTable is indexed by two bits for each of the four answers.
type quadTable [256]quad

// The kinds of answer.
const (
	twoDigits = 0
	unsolved  = 1
	oneDigit  = 3
)

// quadKernel is spell for a multiple of 16 answers, which 16 more must follow.
type quadKernel func(dst []byte, moves []uint8, quads *quadTable) int

// newQuadSpeller takes the short kernel for a word that lets four answers fit in 16 bytes.
func newQuadSpeller(unsolvable string, short, long quadKernel) bulkSpeller {
	const step = 16 // answers, and the bytes of the short kernel's store
	table := sync.OnceValue(func() *quadTable { return newQuadTable(unsolvable) })
	kernel := long
	if 4*(len(unsolvable)+1) <= step {
		kernel = short
	}
	return func(dst []byte, moves []uint8) (taken, written int) {
		taken = (len(moves)/step - 1) * step // a kernel may read one step ahead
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
			case unsolved:
				n += copy(q.literal[n:], unsolvable)
			}
			n += copy(q.literal[n:], "\n")
		}
		q.length = uint8(n)
	}
	return table
}
