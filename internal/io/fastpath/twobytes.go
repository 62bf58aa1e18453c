package fastpath

import (
	"encoding/binary"
	"slices"

	"batch/internal/puzzle"
)

// A long file of short 3x3 records repays a table for each two bytes of a record.
// Such a look-up converts up to two cells, and checks any fixed byte beside them:
//
//	"12" "3\n" "45" "6\n" "78" "#\n" and the last two bytes, "\n\n"
//
// Only valid pairs have an entry. It is that of scalarGroup for the pair's cells, or
// else a bit of its own, so a wrong byte always leaves some bit of the record unset.

const (
	shortPairs, longPairs = 6, 9
	maxPairedRecord       = 2*longPairs + 2
	// pairsRepaid is the groups after which the tables are made.
	pairsRepaid = 1 << 10
	// firstMark is the lowest of the bits for pairs without a cell, just above the ninth tile's byte.
	firstMark = 40
)

type twoByteTables struct {
	// The last is for the record's last two bytes. The padding keeps them in different cache sets.
	entries [longPairs + 1][1<<16 + 40]uint64
	last    uint8 // offset
	long    bool
	all     uint64 // the bits of a valid record, but for its tiles
}

// newTwoByteTables returns nil if a template does not suit.
func newTwoByteTables(t *digitTemplate, l layout, g *scalarGroup) *twoByteTables {
	size := len(l.literal)
	if len(t.cells) != cellsInPass || size > maxPairedRecord {
		return nil
	}
	p := &twoByteTables{last: uint8(size - 2), long: size > 2*shortPairs+2, all: (1<<cellsInPass - 1) << seenShift}
	// entriesAt returns the entry of each byte that may stand at an offset.
	entriesAt := func(at int) map[byte]uint64 {
		valid, place := map[byte]uint64{}, slices.Index(t.cells, uint8(at))
		for c := range 256 {
			switch matches := (byte(c)^l.literal[at])&l.fixed[at] == 0; {
			case matches && place < 0:
				valid[byte(c)] = 0
			case matches && g.entries[place][c] != 0:
				valid[byte(c)] = g.entries[place][c]
			}
		}
		return valid
	}
	mark := uint64(1) << firstMark
	fill := func(table, at int, firstIsCovered bool) {
		own := uint64(0)
		if hasCell := slices.Contains(t.cells, uint8(at+1)) || !firstIsCovered && slices.Contains(t.cells, uint8(at)); !hasCell {
			own, mark = mark, 2*mark
			p.all |= own
		}
		seconds := entriesAt(at + 1)
		for first, entry := range entriesAt(at) {
			if firstIsCovered {
				entry = 0 // or it would hide a fault of the pair before
			}
			for second, other := range seconds {
				p.entries[table][uint16(second)<<8|uint16(first)] = entry | other | own
			}
		}
	}
	for at := 0; at < size-2; at += 2 {
		fill(at/2, at, false)
	}
	fill(longPairs, size-2, size%2 == 1)
	return p
}

// pack is scalarGroup.pack, for records whose fixed bytes have not been checked.
func (p *twoByteTables) pack(g *scalarGroup, w *groupWindow) {
	last, long, e, order := uint(p.last), p.long, &p.entries, binary.LittleEndian
	_, _ = g.ninth[0], w[0] // checks for nil once
	for lane := range puzzle.Lanes {
		start := uint(g.starts[lane]) % groupSpan
		r := (*[256 + 2]byte)(w[start : start+256+2 : start+256+2])
		packed := e[0][order.Uint16(r[0:])] | e[1][order.Uint16(r[2:])] | e[2][order.Uint16(r[4:])] | e[3][order.Uint16(r[6:])]
		packed |= e[4][order.Uint16(r[8:])] | e[5][order.Uint16(r[10:])] | e[longPairs][order.Uint16(r[last:last+2:last+2])]
		if long {
			packed |= e[6][order.Uint16(r[12:])] | e[7][order.Uint16(r[14:])] | e[8][order.Uint16(r[16:])]
		}
		g.packed[lane], g.ninth[lane] = packed, uint8(packed>>32)
	}
}

// convert reports whether every record of a group matches, and is a board.
func (p *twoByteTables) convert(dst []byte, w *groupWindow, g *scalarGroup) bool {
	p.pack(g, w)
	return g.unpack((*[cellsInPass * puzzle.Lanes]uint8)(dst))&p.all == p.all
}
