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
// offsets, and fixed bytes everywhere else.
type template struct {
	size   int
	cells  []templateCell
	words  []templateWord
	tileOf [256]uint32 // the tile, and above it a bit that stands for the tile
	plan   *gatherPlan // for the AVX2 kernels, if they apply
}

type templateCell struct{ at, mark uint8 }

// templateWord covers eight bytes of a record.
type templateWord struct{ literal, fixed uint64 }

// gatherPlan is a template in rows of 32 bytes, as asmgen/io.go lays them out.
type gatherPlan [736]byte

const (
	planLiterals = 0
	planFixed    = 4
	planPick     = 8
	planMarks    = 12
	planBlanks   = 21
	planCapitalX = 22
	maxPlanned   = 64 // bytes of a record
)

// set writes column i%16 of a row, or of a later row for i beyond 15, in both lanes.
func (p *gatherPlan) set(row, i int, value byte) {
	at := (row+i/16)*32 + i%16
	p[at], p[at+16] = value, value
}

// newTemplate learns the layout of a record of characters, whose blank may be any of blanks.
func newTemplate(record []byte, cells []templateCell, blanks string, kernel simd.Kernel) *template {
	t := &template{size: len(record), cells: cells}
	literal, fixed := make([]byte, len(record)+8), make([]byte, len(record)+8)
	for i, c := range record {
		literal[i], fixed[i] = c, 0xff
	}
	for _, cell := range cells {
		fixed[cell.at] = 0
	}
	for at := 0; at < len(record) && len(cells) < len(record); at += 8 {
		t.words = append(t.words, templateWord{binary.LittleEndian.Uint64(literal[at:]), binary.LittleEndian.Uint64(fixed[at:])})
	}
	for c, tile := range tileOf {
		if tile == 0 && strings.IndexByte(blanks, byte(c)) < 0 {
			tile = notATile
		}
		t.tileOf[c] = uint32(tile) | 1<<(8+min(tile, 15))
	}
	if kernel == simd.AVX2 && len(cells) == 9 && len(record) <= maxPlanned {
		t.plan = newGatherPlan(record, fixed, cells, blanks)
	}
	return t
}

func newGatherPlan(record, fixed []byte, cells []templateCell, blanks string) *gatherPlan {
	p := new(gatherPlan)
	for i, c := range record {
		p.set(planLiterals, i, c)
		p.set(planFixed, i, fixed[i])
	}
	for i := range maxPlanned {
		p.set(planPick, i, 0x80) // picks nothing
	}
	for i := range 16 {
		p.set(planBlanks, i, 1-byte(i)&1) // no character with this low nibble
		p.set(planCapitalX, i, blanks[0])
		for c, cell := range cells {
			p.set(planMarks+c, i, cell.mark)
		}
	}
	for c, cell := range cells {
		p.set(planPick+int(cell.at)/16, c, cell.at%16)
	}
	// Blanks are looked up by their low nibble, which only x and X share.
	for _, blank := range []byte(blanks) {
		if blank != 'X' {
			p.set(planBlanks, int(blank&15), blank)
			continue
		}
		for i := range 16 {
			p.set(planCapitalX, i, blank)
		}
	}
	return p
}

// gather converts up to n records of src to cell-major boards, and returns how
// many it did before the first that differs from the template or is no board.
// src must have slack after the last.
func (t *template) gather(dst, src []byte, n int) (done int) {
	dst, src = dst[:puzzle.GroupBytes(n, len(t.cells))], src[:n*t.size+slack]
	if t.plan != nil {
		kernel := [...]func([]uint8, []byte, int, int, *[736]byte) int{gather16AVX2, gather32AVX2, gather48AVX2, gather64AVX2}
		done = puzzle.Lanes * kernel[(t.size-1)/16](dst, src, t.size, n/puzzle.Lanes, (*[736]byte)(t.plan))
	}
	if len(t.cells) == 9 {
		done = t.gatherNines(dst, src, done, min(n, (len(src)-256-8)/t.size))
	}
	boards := puzzle.Boards{Cells: len(t.cells), Data: dst}
	for ; done < n; done++ {
		record, lane, seen := src[done*t.size:], boards.Lane(done), uint64(0)
		for c, cell := range t.cells {
			tile := uint8(t.tileOf[record[cell.at]^cell.mark])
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

// gatherNines is gather's loop unrolled for 3x3, for records with any byte offset in reach.
func (t *template) gatherNines(dst, src []byte, done, n int) int {
	const lanes = puzzle.Lanes
	cells, tiles := (*[9]templateCell)(t.cells), &t.tileOf
	for ; done < n; done++ {
		record := (*[256 + 8]byte)(src[done*t.size:][: 256+8 : 256+8])
		lane := (*[8*lanes + 1]byte)(dst[uint(done)/lanes*lanes*9+uint(done)%lanes:])
		differs := uint64(0)
		for i, word := range t.words {
			differs |= (binary.LittleEndian.Uint64(record[uint8(8*i):][:8]) ^ word.literal) & word.fixed
		}
		take := func(c int) uint32 {
			tile := tiles[record[cells[c].at]^cells[c].mark]
			lane[c*lanes] = uint8(tile)
			return tile
		}
		seen := take(0) | take(1) | take(2) | take(3) | take(4) | take(5) | take(6) | take(7) | take(8)
		if differs != 0 || seen>>8 != 1<<9-1 {
			break
		}
	}
	return done
}
