package fastpath

import (
	"slices"
	"sync"

	"batch/internal/puzzle"
	"batch/internal/sys/simd"
)

// On a board of 11 to 16 cells, every tile of two digits starts with 1. Dropping that
// digit and marking the next leaves one byte a cell, at fixed offsets:
//
//	"7 11 0 10\n" becomes "7 1* 0 0*\n", where * is the top bit.
//
// Only a dropped digit makes a mark, and a board has one for each tile above 9. So a
// text that matches once it is shortened had exactly the sample's length.

const (
	tensMark  = 0x80
	lastASCII = 0x7f
)

// tensKernel shortens n texts of a given size, which start stride bytes apart, and writes
// them maxScalarStride apart. It drops each 1 that exactly one more digit follows. It reads and writes past their ends.
type tensKernel func(dst, src []byte, stride, size, n int)

// twoDigitTemplate is a numberTemplate with a kernel for whole groups.
type twoDigitTemplate struct {
	*numberTemplate
	dropTens tensKernel
	groups   groupKernel // of the shortened texts
}

// withTwoDigitKernel returns the template as it is if no kernel suits its sample.
func withTwoDigitKernel(t *numberTemplate, sample Sample, kernel simd.Kernel) Template {
	blank, cells := sample.blank(), len(sample.Cells)
	isWide := func(c byte) bool { return c >= lastASCII }
	if kernels.For(kernel).dropTens == nil || cells <= 10 || cells > maxScalarCells || t.size > maxScalarStride || len(blank) > 1 || slices.ContainsFunc(sample.Text, isWide) {
		return t
	}
	var text []byte
	offsets := make([]uint8, cells)
	for cell := range offsets {
		text = append(text, sample.gap(cell)...)
		offsets[cell] = uint8(len(text))
		text = append(text, 0)
	}
	short := &digitTemplate{cells: offsets}
	short.fixAround(append(text, sample.gap(cells)...), 0)
	for c := range short.tileOf {
		short.tileOf[c] = noTile
	}
	for tile := 1; tile < cells; tile++ {
		short.tileOf['0'+tile%10+tile/10*tensMark] = uint8(tile)
	}
	short.tileOf[blank[0]] = 0
	return &twoDigitTemplate{t, kernels.For(kernel).dropTens, newScalarKernel(short, layout{})}
}

// mostGroups are shortened at a time, and stay in the first-level cache.
const mostGroups = 4

type shortText [mostGroups*groupSpan + len(groupWindow{})]byte

var shortTexts = sync.Pool{New: func() any { return new(shortText) }}

func (t *twoDigitTemplate) Gather(dst, src []byte, stride, n int) int {
	cells, done := len(t.gaps), 0
	src = withSlack(src, max(0, n-1)*stride+t.size)
	if n >= puzzle.Lanes {
		room, _ := shortTexts.Get().(*shortText)
		defer shortTexts.Put(room)
		short := room[:]
		for whole := true; whole && n-done >= puzzle.Lanes; {
			groups := min(mostGroups, (n-done)/puzzle.Lanes)
			t.dropTens(short, src[done*stride:], stride, t.size, groups*puzzle.Lanes)
			valid := t.groups(dst[done*cells:], short, maxScalarStride, groups)
			done, whole = done+valid*puzzle.Lanes, valid == groups
		}
	}
	return gatherOneByOne(t.numberTemplate, cells, dst, src, stride, done, n)
}
