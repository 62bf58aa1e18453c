package gen

import (
	"math/bits"

	"batch/internal/puzzle"
)

// Everything in this file is frozen: a change would change what seeds give.

// random is one board's stream of numbers: SplitMix64's mixer, iterated.
type random uint64

const golden = 0x9e3779b97f4a7c15

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func streamOf(seed uint64, board int64) random {
	return random(mix(seed+golden) + uint64(board)*golden)
}

func (r *random) next() uint64 {
	*r = random(mix(uint64(*r) + golden))
	return uint64(*r)
}

// fair returns a number whose product with n has an exactly uniform high word (Lemire).
func (r *random) fair(n uint64) uint64 {
	for {
		if x := r.next(); x*n >= n || x*n >= -n%n {
			return x
		}
	}
}

func (r *random) below(n uint64) uint64 {
	high, _ := bits.Mul64(r.fair(n), n)
	return high
}

// choiceBatch is the choices of a shuffle that one number makes: those before end.
type choiceBatch struct {
	end     int
	product uint64
}

func choiceBatches(cells int) (batches []choiceBatch) {
	for i := 1; i < cells; {
		product := uint64(1)
		for ; i < cells && product < 1<<40; i++ {
			product *= uint64(i + 1)
		}
		batches = append(batches, choiceBatch{i, product})
	}
	return batches
}

// shuffle fills b with a uniformly random board, by inside-out Fisher-Yates.
func (r *random) shuffle(b puzzle.Board, batches []choiceBatch) {
	b[0] = 0
	i := 1
	for _, batch := range batches {
		for x := r.fair(batch.product); i < batch.end; i++ {
			var j uint64
			j, x = bits.Mul64(x, uint64(i+1))
			b[i] = b[j]
			b[j] = uint8(i)
		}
	}
}

// scramble makes random moves, none of which undoes the one before.
func (r *random) scramble(b puzzle.Board, shape puzzle.Shape, moves int64) {
	blank, back := b.Blank(), -1
	for range moves {
		var choices [puzzle.Moves]int
		n := 0
		for move := range puzzle.Moves {
			if to, ok := shape.Step(blank, move); ok && to != back {
				choices[n] = to
				n++
			}
		}
		to := choices[r.below(uint64(n))]
		b.Slide(blank, to)
		blank, back = to, blank
	}
}
