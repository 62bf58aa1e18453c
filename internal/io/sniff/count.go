package sniff

import (
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// countings lists whether the first token is a count or a side, the likelier first.
func (e *evidence) countings() []bool {
	first := e.Peek(0)
	switch {
	case e.Format.Header == format.Side || e.file.Strict:
		return []bool{e.Format.Header != format.NoHeader}
	case first.Class != syntax.Digit || first.Openers > 1:
		return []bool{false}
	}
	isLikely := e.Format.Header == format.Count || e.mayGuess() && e.EndsLine(0) && e.Peek(1).Breaks > 1
	return []bool{isLikely, !isLikely}
}

// allowsCounting reports whether the first number may be what the layout takes it for,
// by the first rule that fits. Where both readings are allowed, the acceptance test decides.
func (l *layout) allowsCounting() bool {
	if len(l.countings()) == 1 {
		return true
	}
	r, first, isExpected := l.WithShape(l.shape), *l.Peek(0), l.Format.Header == format.Count
	cells, own, startsBoard := l.shape.Cells(), r.Width(&first), isValid(r, l.shape, 0)
	below := r.LineFrom(pastText(r, 1), max(own+1, cells))
	mayBeBoard := startsBoard && own == cells || !isExpected && r.NearlyBoard(&first)
	switch {
	case !r.EndsLine(0):
		// One board and a 1 after it would read as well as a count of 1 and one board.
		isAmbiguous := startsBoard && first.Value == 1 && !isExpected
		return !l.counted || below.Cells >= cells && !r.Serial && !isAmbiguous
	case below.Cells == 0 && first.Value == 0:
		return l.counted == (isExpected || l.knowsLineEnd())
	case mayBeBoard && (below.Cells == 0 || below.Cells >= own):
		// No format that has a count spells a board as a number.
		return l.counted == (l.judge(l.shape, trialBoards, hasCount) != "")
	case below.Cells > own || own > 1 && own != l.shape.Cols && !mayBeBoard:
		return l.counted
	}
	return true
}

func hasCount(f format.Format) bool { return f.Header == format.Count }

// opensSection reports whether a number alone on its line, after the counted boards, is another count.
func opensSection(r syntax.Parser) bool {
	first := *r.Peek(0)
	own := r.Width(&first)
	below := r.LineFrom(pastText(r, 1), own+1).Cells
	return below > own || below == 0 && first.Value == 0 || !r.IsValid(0) && !r.NearlyBoard(&first) && r.IsValid(1)
}

// countHint says what else a count that was not met may be.
func (l *layout) countHint(count *syntax.Token, found int64) (hint string, lacks fault.Lack) {
	r := syntax.Grammar{Shape: l.shape}
	isJudges := l.Format.Header == format.Count || l.isParted
	switch {
	case count.Value == 0:
		return "", fault.HeaderForCount
	case found == 1 && l.shape == puzzle.Square(int(count.Value)) && !isJudges:
		return "", fault.FormatWithSide
	case r.NearlyBoard(count):
		return "; if it is a board, one of its cells is wrong or lost", fault.Nothing
	}
	return "", fault.Nothing
}
