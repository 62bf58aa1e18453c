package sniff

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"batch/internal/fault"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

// sampleTokens is how many tokens show the size of a damaged file.
const sampleTokens = 200

// diagnose chooses among plans that were all vetoed. It returns one whose layout is
// certain enough for its error to be the true cause, or else a refusal that blames the layout.
func (e *evidence) diagnose(vetoed []*attempt) *attempt {
	var best *attempt
	var bestFit fit
	for _, a := range vetoed {
		if a.layout == nil {
			if a.stated || a.good > 0 && a.plan.Rows.Width > 1 {
				return a
			}
			continue
		}
		if own := a.fit(); own.isPlausible && (best == nil || own.beats(bestFit)) {
			best, bestFit = a, own
		}
	}
	// A token may be too long in any layout.
	isPastLimit := best != nil && best.fault != nil && best.fault.LostSync && best.fault.Board == 0
	switch {
	case e.Peek(e.firstCell(false)).Class == syntax.End && e.data.Kind != syntax.MissingValue && e.mayBeStream() && len(e.data.text) == 0:
		return &attempt{refusal: e.noBoards()}
	case best == nil:
		return e.notUnderstood(e.data)
	case e.mayGuess() && !bestFit.isCertain && !isPastLimit:
		return e.notUnderstood(e.lineOf(best))
	}
	best.ready = best.ready && (best.good > 0 || !e.mayGuess() || bestFit.strays == 0)
	return best
}

// fit is how well the first cells of a stream suit a layout.
type fit struct {
	shape       puzzle.Shape
	isPlausible bool
	opensBadly  bool // the very first token is wrong
	isBorneOut  bool // by good boards
	isCertain   bool
	strays      int // cells that are no tiles, or one too many of theirs
	misfit      int // twice those, and the tiles that are lacking
	good        int
}

func (f fit) beats(other fit) bool {
	switch {
	case f.shape == other.shape: // one has a count, which changes no tally but by chance
		return f.good > other.good || f.good == other.good && other.opensBadly && !f.opensBadly
	case f.isBorneOut != other.isBorneOut:
		return f.isBorneOut
	}
	return cmp.Or(other.misfit-f.misfit, f.good-other.good) > 0
}

// fit counts each tile. In boards of the right size, all come equally often, wherever a cell was lost.
func (a *attempt) fit() fit {
	l := a.layout
	r, cells := l.WithShape(l.shape), l.shape.Cells()
	var counts [syntax.NotATile + 1]int
	total, strays, words := 0, 0, 0
	for i := l.first; i < l.first+sampleTokens && r.Peek(i).Class != syntax.End; i++ {
		t := r.Peek(i)
		if t.Text.Kind != syntax.NoText {
			continue
		}
		if t.Size > 2 && IsWordy(t.Bytes()) {
			words, strays = words+1, strays+1
			continue
		}
		width := r.Width(t)
		if isWhole := width == 1 || width == l.shape.Cols || width == cells; !isWhole {
			strays++
		}
		for char := range width {
			counts[r.Tile(t, char)]++
		}
		total += width
	}
	boards, lacking, foreign := max(1, (total+cells/2)/cells), 0, 0
	for tile, count := range counts {
		if tile >= cells {
			strays, foreign = strays+count, foreign+count
		} else {
			strays += max(0, count-boards)
			lacking += max(0, boards-count)
		}
	}

	f := fit{shape: l.shape, strays: strays, misfit: 2*strays + lacking, good: a.good * cells}
	f.isPlausible = l.shape.IsSquare() || l.shownBy >= byMarks || total >= cells
	f.isBorneOut = a.good > 1 && f.good >= 2*threeByThree.Cells() || a.good > 0 && l.shownBy >= byMarks
	first, firstLine := l.firstBoard(), r.LineFrom(l.first, 2*cells)
	f.opensBadly = first.Flaw != syntax.NoFlaw && first.Token == l.first
	hasOtherFields := a.good == 0 && words >= boards || l.prose.opening != nil && words > 0
	isRegular := firstLine.Cells == cells || firstLine.Cells == l.shape.Cols
	f.isCertain = f.isBorneOut || !hasOtherFields && (strays <= max(2, total/6) || isRegular && (a.good > 0 || first.Flaw == syntax.Twice) || a.good > 0 && foreign == 0)
	if l.counted && a.good > 0 && l.countsUp() {
		f.isCertain = false
	}
	return f
}

// countsUp reports whether the count is 1, and 2 stands above the next board, as serial numbers would.
func (l *layout) countsUp() bool {
	next := l.firstBoard().Next
	return l.Peek(0).Value == 1 && l.Peek(next).Value == 2 && l.EndsLine(next) && l.mayGuess() && !l.isParted
}

// lineOf returns the line at which a plan failed.
func (e *evidence) lineOf(a *attempt) line {
	l := e.data
	for a.fault != nil && a.good > 0 && l.at.Line < a.fault.Line && len(l.text) > 0 {
		l = e.lineAfter(l)
	}
	return l
}

func (e *evidence) notUnderstood(l line) *attempt {
	text := e.text[l.start:l.next]
	message := fmt.Sprintf("the layout is not understood, from the line %s on", quote.Cut(string(text), int64(len(text))))
	return &attempt{refusal: fault.At(l.at, message).Lacking(fault.Layout)}
}

func (e *evidence) noBoards() *fault.Input {
	switch {
	case len(e.titles) == 0:
		return fault.At(startOfText, "no boards")
	case bytes.IndexByte(e.titles[0].text, 0) >= 0:
		return fault.At(startOfText, "no boards; this looks like binary data, or UTF-16 without a byte order mark")
	case slices.ContainsFunc(e.titles, func(l line) bool { return count(l.text, syntax.Digit) >= 4 }):
		return fault.At(startOfText, "no boards, only titles").Lacking(fault.LayoutOfTitles)
	}
	return fault.At(startOfText, "no boards, only titles")
}
