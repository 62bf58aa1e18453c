package rank

import (
	"encoding/binary"

	"batch/internal/puzzle"
	"batch/internal/simd"
)

// Indexes writes the index of every board. dst needs room for whole groups.
func (r *Ranker) Indexes(dst []uint32, boards *puzzle.Boards) {
	size := boards.Cells * puzzle.Lanes
	groups := (boards.Len + puzzle.Lanes - 1) / puzzle.Lanes
	data := boards.Data[:groups*size]
	dst = dst[:groups*puzzle.Lanes]
	if r.kernel == simd.AVX2 && boards.Cells == 9 {
		indexesAVX2(dst, data, (*[9]uint8)(r.Source), &r.names)
		return
	}
	for i := 0; i < boards.Len; i += 8 {
		r.indexEight((*[8]uint32)(dst[i:]), data[i/puzzle.Lanes*size+i%puzzle.Lanes:])
	}
}

const eachByte = 0x0101010101010101

// indexEight is the portable kernel: a word holds one cell of eight boards.
func (r *Ranker) indexEight(dst *[8]uint32, lanes []uint8) {
	var space [MaxCells]uint64
	cells := space[:len(r.Source)]
	for i, source := range r.Source {
		row := lanes[int(source)*puzzle.Lanes:][:8]
		cells[i] = binary.LittleEndian.Uint64(row) & (15 * eachByte)
		if r.renames {
			cells[i] = rename(row, &r.names)
		}
	}

	// Close the gap that the blank leaves, noting its cell and the parity it calls for.
	tiles := cells[:len(cells)-1]
	var passed, blank, odd uint64
	for i := range tiles {
		passed |= (0x10*eachByte - cells[i]) >> 4 & eachByte
		tiles[i] ^= (cells[i] ^ cells[i+1]) & (passed * 15)
		blank += passed ^ eachByte
	}
	for i := range 8 {
		odd |= uint64(r.oddAt>>(blank>>(8*i)&15)&1) << (8 * i)
	}

	// Sum the digits in four words of two 32-bit lanes each.
	const pair = 0xff000000ff
	plane := uint64(r.plane)
	s0, s1, s2, s3 := blank&pair*plane, blank>>8&pair*plane, blank>>16&pair*plane, blank>>24&pair*plane
	for i, tile := range tiles[:len(tiles)-1] {
		tile |= 0x10 * eachByte
		digit := uint64(0)
		for _, later := range tiles[i+1:] {
			digit += (tile - later) & (0x10 * eachByte)
		}
		digit >>= 4
		odd ^= digit
		weight := slotWeights[len(tiles)-1-i]
		s0 += digit & pair * weight
		s1 += digit >> 8 & pair * weight
		s2 += digit >> 16 & pair * weight
		s3 += digit >> 24 & pair * weight
	}
	unsolvable := uint64(r.Unsolvable()) * (1<<32 + 1)
	for i, sum := range [...]uint64{s0, s1, s2, s3} {
		sum ^= (sum ^ unsolvable) & (odd & (1<<32 + 1) * (1<<32 - 1))
		dst[i], dst[i+4] = uint32(sum), uint32(sum>>32)
		odd >>= 8
	}
}

// slotWeights[k] is Slot(k!): the worth of a digit with k tiles after it.
var slotWeights = [MaxCells]uint64{0, 0, 1, 3, 12, 64, 6 * 64, 42 * 64, 336 * 64, 3024 * 64, 30240 * 64}

func rename(row []uint8, names *[16]uint8) uint64 {
	_ = row[7]
	return uint64(names[row[0]&15]) | uint64(names[row[1]&15])<<8 |
		uint64(names[row[2]&15])<<16 | uint64(names[row[3]&15])<<24 |
		uint64(names[row[4]&15])<<32 | uint64(names[row[5]&15])<<40 |
		uint64(names[row[6]&15])<<48 | uint64(names[row[7]&15])<<56
}
