package fastpath

import (
	"encoding/binary"
	"slices"
	"sync"

	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// numberTemplate is for boards whose cells have one byte or two. Each cell starts
// where the gap after the one before ends.
type numberTemplate struct {
	size       int
	start, end uint // of the cells
	edges      []edge
	gaps       []gap // after each cell; the last is empty
	tiles      *pairTable
	all        puzzle.TileSet
}

// gap is up to eight fixed bytes.
type gap struct {
	literal, mask uint64
	size          uint
}

func newGap(text []byte) (g gap, fits bool) {
	var literal, mask [8]byte
	for i := range copy(literal[:], text) {
		mask[i] = 0xff
	}
	return gap{binary.LittleEndian.Uint64(literal[:]), binary.LittleEndian.Uint64(mask[:]), uint(len(text))}, len(text) <= len(literal)
}

func (g *gap) differences(text []byte) uint64 {
	return binary.LittleEndian.Uint64(text)&g.mask ^ g.literal
}

// edge is some of the text before the first cell or after the last, whose place is fixed.
type edge struct {
	gap
	at uint
}

func appendEdges(edges []edge, text []byte, at uint) []edge {
	for piece := range slices.Chunk(text, 8) {
		g, _ := newGap(piece)
		edges = append(edges, edge{g, at})
		at += g.size
	}
	return edges
}

// pairTable tells, by the first two bytes of a cell, its tile and whether it has both.
type pairTable [1 << 16]uint8

const twoBytes = 0x80

var pairTables sync.Map // by the spelling of the blank

func pairTableFor(blank string) *pairTable {
	if known, ok := pairTables.Load(blank); ok {
		table, _ := known.(*pairTable)
		return table
	}
	table := new(pairTable)
	for pair := range table {
		text := string([]byte{byte(pair), byte(pair >> 8)})
		first, second := syntax.TileOf[text[0]], syntax.TileOf[text[1]]
		startsNumber := '1' <= text[0] && text[0] <= '9'
		switch {
		case text == blank:
			table[pair] = twoBytes
		case startsNumber && syntax.ClassOf[text[1]] == syntax.Digit:
			table[pair] = 10*first + second | twoBytes
		case text[:1] == blank:
			table[pair] = 0
		case startsNumber:
			table[pair] = first
		default:
			table[pair] = syntax.NotATile
		}
	}
	pairTables.Store(blank, table)
	return table
}

func learnNumbers(sample Sample) *numberTemplate {
	cells := len(sample.Cells)
	before, after := sample.gap(0), sample.gap(cells)
	t := &numberTemplate{size: len(sample.Text), start: uint(len(before)), end: uint(len(sample.Text) - len(after)), gaps: make([]gap, cells)}
	t.edges = appendEdges(appendEdges(nil, before, 0), after, t.end)
	for c := range cells - 1 {
		var fits bool
		if t.gaps[c], fits = newGap(sample.gap(c + 1)); !fits || t.gaps[c].size == 0 {
			return nil
		}
	}
	for tile := range cells {
		t.all.Add(uint8(tile))
	}
	if len(sample.blank()) > 2 {
		return nil
	}
	// A dash parts only cells that are digits or signs of the blank.
	if !syntax.IsCell(sample.blank()[0]) && !sample.onlyParts(func(c byte) bool { return c >= 0x80 }) {
		return nil
	}
	t.tiles = pairTableFor(sample.blank())
	return t
}

func (t *numberTemplate) Size() int { return t.size }

// numberWindow is so long that offsets within a record need no bounds checks.
type numberWindow [2*MaxRecord + 16]byte

func (w *numberWindow) from(at uint) []byte { return w[at%(2*MaxRecord):][:16] }

func (t *numberTemplate) Read(lane, text []byte) bool {
	if len(text) != t.size {
		return false
	}
	record := (*numberWindow)(text[:len(numberWindow{})])
	at, differences := t.start, uint64(0)
	for i := range t.edges {
		differences |= t.edges[i].differences(record.from(t.edges[i].at))
	}
	var seen puzzle.TileSet
	for c := range t.gaps {
		entry := t.tiles[binary.LittleEndian.Uint16(record.from(at))]
		at += 1 + uint(entry/twoBytes)
		differences |= t.gaps[c].differences(record.from(at))
		at += t.gaps[c].size
		lane[c*puzzle.Lanes] = entry % twoBytes
		seen.Add(entry % twoBytes)
	}
	return differences == 0 && seen == t.all && at == t.end
}

func (t *numberTemplate) Gather(dst, src []byte, stride, n int) int {
	return gatherOneByOne(t, len(t.gaps), dst, src, stride, 0, n)
}
