package fastpath

import (
	"encoding/binary"
	"slices"
	"strings"

	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/simd"
)

const (
	// maxDigitRecord lets a byte hold any offset in a record.
	maxDigitRecord = 240
	// joinedMark is set by the lexer on a cell that continues a token.
	joinedMark = 0x80
	// noTile is a bit that no board of the lexer's has in its set of tiles.
	noTile = 63
)

// digitTemplate is for boards of one byte a cell: the cells lie at fixed offsets,
// with fixed bytes everywhere else. The top bit of a cell is fixed too.
type digitTemplate struct {
	size   int
	cells  []uint8 // offsets
	words  []fixedWord
	tileOf [256]uint8
	groups groupKernel
}

// fixedWord covers eight bytes of a record.
type fixedWord struct{ literal, fixed uint64 }

// groupKernel converts whole groups of records, and returns how many it did
// before the first with a fault.
type groupKernel func(dst, src []byte, stride, groups int) int

// layout is a digitTemplate byte by byte, for making kernels.
type layout struct {
	literal, fixed []byte
	cells          []uint8
	blanks         string
}

// kernelSet is the inner loops of this package.
type kernelSet struct {
	newGroupKernel func(*digitTemplate, layout) groupKernel
	compactDigits  func(dst, text []byte) (cells int, lineEnds int64)
	dropTens       tensKernel // or nil: without vectors, reading cell by cell is faster
}

var kernels = simd.Table[kernelSet]{simd.Portable: {newScalarKernel, compactPortably, nil}}

func learnDigits(sample Sample, kernel simd.Kernel) *digitTemplate {
	isWide := func(cell syntax.Cell) bool { return cell.Size > 1 }
	if len(sample.Text) > maxDigitRecord || len(sample.Cells) > 10 || slices.ContainsFunc(sample.Cells, isWide) {
		return nil
	}
	cells := make([]uint8, len(sample.Cells))
	for c, cell := range sample.Cells {
		cells[c] = uint8(cell.Offset)
	}
	// Beside anything but a separator, as in 0.0, one blank cannot stand for another.
	blanks := sample.blank()
	isUsual := strings.IndexByte(syntax.Blanks, blanks[0]) >= 0
	if !sample.OneBlank && isUsual && sample.onlyParts(func(c byte) bool { return c >= 0x80 }) {
		blanks = syntax.Blanks
	}
	if blanks[0] >= joinedMark || blanks == "-" {
		return nil
	}
	return newDigitTemplate(sample.Text, cells, blanks, kernel)
}

func newDigitTemplate(record []byte, cells []uint8, blanks string, kernel simd.Kernel) *digitTemplate {
	t := &digitTemplate{size: len(record), cells: cells}
	literal, fixed := t.fixAround(record, joinedMark)
	for marked := range t.tileOf {
		switch c := byte(marked) &^ joinedMark; {
		case strings.IndexByte(blanks, c) >= 0:
			t.tileOf[marked] = 0
		case '1' <= c && c <= '9':
			t.tileOf[marked] = c - '0'
		default:
			t.tileOf[marked] = noTile
		}
	}
	t.groups = kernels.For(kernel).newGroupKernel(t, layout{literal, fixed, cells, blanks})
	return t
}

// fixAround makes the words that hold a text to a record, but for the bits of its cells outside a mask.
func (t *digitTemplate) fixAround(record []byte, cellMask byte) (literal, fixed []byte) {
	literal, fixed = make([]byte, len(record)+8), make([]byte, len(record)+8)
	for i, c := range record {
		literal[i], fixed[i] = c, 0xff
	}
	for _, at := range t.cells {
		// XOR with such a literal makes a digit its tile.
		literal[at], fixed[at] = record[at]&cellMask|'0', cellMask
	}
	for at := 0; at < len(record); at += 8 {
		t.words = append(t.words, fixedWord{binary.LittleEndian.Uint64(literal[at:]), binary.LittleEndian.Uint64(fixed[at:])})
	}
	return literal[:len(record)], fixed[:len(record)]
}

func (t *digitTemplate) Size() int { return t.size }

func (t *digitTemplate) Read(lane, text []byte) bool {
	if len(text) != t.size {
		return false
	}
	record := (*[256 + 8]byte)(text[:256+8])
	var seen, differences uint64
	for c, at := range t.cells {
		tile := t.tileOf[record[at]]
		lane[c*puzzle.Lanes] = tile
		seen |= 1 << (tile % 64)
	}
	for i, word := range t.words {
		differences |= (binary.LittleEndian.Uint64(record[uint8(8*i):]) ^ word.literal) & word.fixed
	}
	return differences == 0 && seen == 1<<len(t.cells)-1
}

func (t *digitTemplate) Gather(dst, src []byte, stride, n int) int {
	dst, src = dst[:puzzle.GroupBytes(n, len(t.cells))], withSlack(src, max(0, n-1)*stride+t.size)
	done := puzzle.Lanes * t.groups(dst, src, stride, n/puzzle.Lanes)
	return gatherOneByOne(t, len(t.cells), dst, src, stride, done, n)
}
