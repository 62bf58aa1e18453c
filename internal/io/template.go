package io

import (
	"encoding/binary"
	"strings"

	"batch/internal/puzzle"
	"batch/internal/simd"
)

const (
	// slack is how far past a record the kernels may read.
	slack = 16
	// maxRecord bounds a template, so that a byte can hold any offset in it.
	maxRecord = 240
	// joinedMark is set by the lexer on a cell that continues a token.
	joinedMark = 0x80
)

// template converts records that all have one layout: the cells at fixed
// offsets, and fixed bytes everywhere else. The top bit of a cell is fixed too.
type template struct {
	size   int
	cells  []uint8 // offsets
	words  []templateWord
	tileOf [256]uint32 // the tile, and above it a bit that stands for the tile
	plan   *gatherPlan // for the AVX2 kernels, if they apply
}

// templateWord covers eight bytes of a record.
type templateWord struct{ literal, fixed uint64 }

// gatherPlan is a template in rows of 32 bytes, as asmgen/io.go lays them out.
type gatherPlan = [17 * 32]byte

const (
	planLiterals = 0
	planFixed    = 4
	planPick     = 8
	planBlanks   = 12
	maxPlanned   = 64 // bytes of a record
)

// newTemplate learns the layout of a record, whose blank may be spelled as any of blanks.
func newTemplate(record []byte, cells []uint8, blanks string, kernel simd.Kernel) *template {
	t := &template{size: len(record), cells: cells}
	literal, fixed := make([]byte, len(record)+8), make([]byte, len(record)+8)
	for i, c := range record {
		literal[i], fixed[i] = c, 0xff
	}
	for _, at := range cells {
		// XOR with such a literal makes a digit its tile.
		literal[at], fixed[at] = record[at]&joinedMark|'0', joinedMark
	}
	for at := 0; at < len(record); at += 8 {
		t.words = append(t.words, templateWord{binary.LittleEndian.Uint64(literal[at:]), binary.LittleEndian.Uint64(fixed[at:])})
	}
	for c := range t.tileOf {
		tile := tileOf[c&^joinedMark]
		if tile == 0 && strings.IndexByte(blanks, byte(c&^joinedMark)) < 0 {
			tile = notATile
		}
		t.tileOf[c] = uint32(tile) | 1<<(8+min(tile, 15))
	}
	if kernel == simd.AVX2 && len(cells) == 9 && len(record) <= maxPlanned {
		t.plan = newGatherPlan(literal[:len(record)], fixed, cells, blanks)
	}
	return t
}

func newGatherPlan(literal, fixed, cells []byte, blanks string) *gatherPlan {
	p := new(gatherPlan)
	// set writes column i%16, in both lanes, of the row i/16 after the given one.
	set := func(row, i int, value byte) {
		at := (row+i/16)*32 + i%16
		p[at], p[at+16] = value, value
	}
	for i, c := range literal {
		set(planLiterals, i, c)
		set(planFixed, i, fixed[i])
	}
	for i := range maxPlanned {
		set(planPick, i, 0x80) // picks nothing
	}
	for c, at := range cells {
		set(planPick+int(at)/16, c, at%16)
	}
	// A row for each spelling holds the XOR of all cells of a board with that blank.
	const allTiles = 1 ^ 2 ^ 3 ^ 4 ^ 5 ^ 6 ^ 7 ^ 8
	for i := range 16 * len(blankSpellings) {
		set(planBlanks, i, blanks[i/16%len(blanks)]^'0'^allTiles)
	}
	return p
}

// gather converts up to n records of src to cell-major boards, and returns how
// many it did before the first that differs from the template or is no board.
// src must have slack after the last.
func (t *template) gather(dst, src []byte, n int) (done int) {
	dst, src = dst[:puzzle.GroupBytes(n, len(t.cells))], src[:n*t.size+slack]
	if t.plan != nil {
		kernel := [...]func([]uint8, []byte, int, int, *gatherPlan) int{gather16AVX2, gather32AVX2, gather48AVX2, gather64AVX2}
		done = puzzle.Lanes * kernel[(t.size-1)/16](dst, src, t.size, n/puzzle.Lanes, t.plan)
	} else if len(t.cells) == 9 && t.size <= maxPlanned {
		done = t.gatherGroups(dst, src, n)
	}
	boards := puzzle.Boards{Cells: len(t.cells), Data: dst}
	for ; done < n; done++ {
		record, lane, seen := src[done*t.size:], boards.Lane(done), uint64(0)
		for c, at := range t.cells {
			tile := uint8(t.tileOf[record[at]])
			lane[c*puzzle.Lanes] = tile
			seen |= 1 << (tile & 63)
		}
		for i, word := range t.words {
			if (binary.LittleEndian.Uint64(record[8*i:])^word.literal)&word.fixed != 0 {
				return done
			}
		}
		if seen != 1<<len(t.cells)-1 {
			return done
		}
	}
	return done
}
