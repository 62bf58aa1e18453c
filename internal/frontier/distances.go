package frontier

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
	slices := d.Words[int(state/64)*d.Bits:][:d.Bits]
	for k := len(slices) - 1; k >= 0; k-- {
		half = 2*half + slices[k]>>(state%64)&1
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
	*dst = [8]uint64{}
	for k, slice := range d.Words[word*d.Bits:][:d.Bits] {
		for i := range dst {
			dst[i] |= bitsToBytes(uint8(slice)) << (k & 7)
			slice >>= 8
		}
	}
}

// bitsToBytes moves bit j to the low bit of byte j.
func bitsToBytes(eight uint8) uint64 {
	const eachByte, diagonal = 0x0101010101010101, 0x8040201008040201
	copies := uint64(eight) * eachByte
	ownBit := copies & diagonal
	carriedToTop := ownBit + 0x7f*eachByte
	return carriedToTop >> 7 & eachByte
}
