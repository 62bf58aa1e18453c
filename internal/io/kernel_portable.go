package io

import (
	"encoding/binary"

	"batch/internal/puzzle"
)

// window holds a group of records, and is so long that the portable kernel's
// masked offsets need no bounds checks.
type window [groupSpan + 256 + 8]byte

const groupSpan = puzzle.Lanes * maxPlanned

// gatherGroups is the portable twin of the AVX2 kernels: it converts whole groups
// of 3x3 records up to the first with a fault. Each of its loops is a function,
// so that it fits in registers.
func (t *template) gatherGroups(dst, src []byte, n int) (done int) {
	room := groupRoom{tileOf: t.tileOf}
	for lane := range room.starts {
		room.starts[lane] = uint16(lane * t.size)
	}
	for ; done+puzzle.Lanes <= n && len(src)-done*t.size >= len(window{}); done += puzzle.Lanes {
		records := (*window)(src[done*t.size:])
		for i, word := range t.words {
			if differences(records, uint(8*i), uint8(t.size), word.literal)&word.fixed != 0 {
				return done
			}
		}
		if t.gatherFive(&room, records); !t.gatherFour(&room, records) {
			return done
		}
		copy(dst[9*done:], room.cells[:])
	}
	return done
}

// groupRoom keeps all that the portable kernel needs behind one register.
type groupRoom struct {
	tileOf [256]uint32
	cells  [9 * puzzle.Lanes]byte
	seen   [puzzle.Lanes]uint32
	starts [puzzle.Lanes]uint16 // of the records
}

func (g *groupRoom) take(record *[256]byte, at uint8, cell, lane int) uint32 {
	tile := g.tileOf[record[at]]
	g.cells[cell*puzzle.Lanes+lane] = uint8(tile)
	return tile
}

func (g *groupRoom) record(src *window, lane int) *[256]byte {
	return (*[256]byte)(src[g.starts[lane]%groupSpan:][:256:256])
}

func (t *template) gatherFive(g *groupRoom, src *window) {
	a, b, c, d, e := t.cells[0], t.cells[1], t.cells[2], t.cells[3], t.cells[4]
	_, _ = g.seen[0], src[0]
	for lane := range puzzle.Lanes {
		r := g.record(src, lane)
		g.seen[lane] = g.take(r, a, 0, lane) | g.take(r, b, 1, lane) | g.take(r, c, 2, lane) | g.take(r, d, 3, lane) | g.take(r, e, 4, lane)
	}
}

func (t *template) gatherFour(g *groupRoom, src *window) bool {
	a, b, c, d := t.cells[5], t.cells[6], t.cells[7], t.cells[8]
	_, _ = g.seen[0], src[0]
	// Nine cells that set the nine bits of a board can set no other.
	all := ^uint32(0)
	for lane := range puzzle.Lanes {
		r := g.record(src, lane)
		all &= g.take(r, a, 5, lane) | g.take(r, b, 6, lane) | g.take(r, c, 7, lane) | g.take(r, d, 8, lane) | g.seen[lane]
	}
	return all>>8 == 1<<9-1
}

// differences returns the bits in which any of a group's words, size bytes apart, differ from literal.
//
//go:noinline
func differences(src *window, at uint, size uint8, literal uint64) (bits uint64) {
	one, two, three := uint(size), uint(2*size), uint(3*size)
	for range puzzle.Lanes / 4 {
		four := (*[256 + 8]byte)(src[at%groupSpan:][: 256+8 : 256+8])
		bits |= (binary.LittleEndian.Uint64(four[:]) ^ literal) | (binary.LittleEndian.Uint64(four[one:one+8:one+8]) ^ literal) |
			(binary.LittleEndian.Uint64(four[two:two+8:two+8]) ^ literal) | (binary.LittleEndian.Uint64(four[three:three+8:three+8]) ^ literal)
		at += 4 * one
	}
	return bits
}
