package frontier

import "slices"

// Code says how much of each distance a search records.
type Code struct {
	Bits int  // of half the distance
	Wrap bool // keep the low bits of a distance that does not fit, rather than fail
}

// CountOnly records no distances: the search only counts each level.
var CountOnly = Code{Wrap: true}

func (c Code) holds(depth int) bool { return c.Wrap || depth/2 < 1<<c.Bits }

// Distances holds half of each state's distance, rounded down; the state's side
// of the graph gives the rest. It is bit-sliced: bit k of state s is bit s%64 of
// Words[s/64*Bits+k], so one atomic Or writes a bit of up to 64 distances and a
// look-up reads adjacent words. A state that was never reached reads as 0.
type Distances struct {
	Bits  int
	Words []uint64
}

// Half returns half the distance of a state.
func (d Distances) Half(state uint32) uint8 {
	half := uint64(0)
	planes := d.Words[int(state/64)*d.Bits:][:d.Bits]
	for k := len(planes) - 1; k >= 0; k-- {
		half = 2*half + planes[k]>>(state%64)&1
	}
	return uint8(half)
}

// Touch brings the words of a state into the processor's cache. Its result only keeps the loads alive.
func (d Distances) Touch(state uint32) uint8 {
	first := int(state/64) * d.Bits
	return uint8(d.Words[first] + d.Words[first+d.Bits-1])
}

// Below returns the states of a bitmap word for which Half is less than limit.
func (d Distances) Below(word, limit int) uint64 {
	if limit>>d.Bits != 0 {
		return ^uint64(0)
	}
	below := uint64(0)
	for k, slice := range d.Words[word*d.Bits:][:d.Bits] {
		if limit>>k&1 != 0 {
			below |= ^slice
		} else {
			below &= ^slice
		}
	}
	return below
}

// Unpack writes Half of the 64 states of a bitmap word, eight to a word of dst
// with the first in the low byte.
func (d Distances) Unpack(dst *[8]uint64, word int) {
	planes := d.Words[word*d.Bits:][:d.Bits]
	var d0, d1, d2, d3, d4, d5, d6, d7 uint64
	for _, plane := range slices.Backward(planes) {
		next := func(sum uint64) uint64 {
			sum = 2*sum + bitsToBytes[uint8(plane)]
			plane >>= 8
			return sum
		}
		d0, d1, d2, d3, d4, d5, d6, d7 = next(d0), next(d1), next(d2), next(d3), next(d4), next(d5), next(d6), next(d7)
	}
	*dst = [8]uint64{d0, d1, d2, d3, d4, d5, d6, d7}
}

// bitsToBytes moves bit j of its index to the low bit of byte j.
var bitsToBytes = func() (table [256]uint64) {
	for eight := 1; eight < len(table); eight++ {
		table[eight] = table[eight/2]<<8 | uint64(eight%2)
	}
	return table
}()
