// Package judge checks somebody's answers, and reports on them.
//
// The pipeline's workers word the right answers exactly as solve would, and a
// Checker gets that text in order. Where the output goes on with the same bytes
// it skips them. Elsewhere it takes the plain way: word by word, forgiving case
// and spacing, and replaying each path.
package judge

import (
	"bytes"
	"fmt"
	stdio "io"
	"strings"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
	"batch/internal/quote"
)

// Rules says what counts as right.
type Rules struct {
	Shape   puzzle.Shape
	Goal    puzzle.Board // nil if each board comes with its own
	Wording format.Wording
	Paths   format.PathRule

	ExactCase, ExactSpacing bool
	MaxShown                int64
	plain                   bool // tests: never skip equal bytes
}

// Mismatch is one wrong answer.
type Mismatch struct {
	InputLine, OutputLine int64
	Board                 int64 // 0 for what follows the last answer
	Tiles                 string
	Expected, Found, Why  string
	Unreadable            bool // what was found answers no board at all
}

// Checker judges one output.
type Checker struct {
	Rules
	Boards, Wrong int64
	Shown         []Mismatch // the first MaxShown

	out     *answers
	want    gap // the whitespace due before the next word
	problem *Mismatch
	scratch Mismatch
	cells   [2 * puzzle.MaxCells]uint8
	excuse  [][]byte // the words for an unsolvable board
}

// NewChecker starts to judge the output in r.
func NewChecker(r stdio.Reader, name string, rules Rules) *Checker {
	return &Checker{Rules: rules, out: newAnswers(r, name, &rules), excuse: bytes.Fields([]byte(rules.Wording.Unsolvable))}
}

// Check judges the answers to some boards, given the text of the right ones.
func (c *Checker) Check(batches []io.Batch, text []byte) error {
	same := c.skipSame(text)
	for b := range batches {
		batch := &batches[b]
		c.Boards += int64(batch.Len)
		for i := 0; i < batch.Len && !same; i++ {
			if text = c.checkOne(batch, i, text); c.problem != nil && c.Wrong < c.MaxShown {
				batch.Get(c.cells[:], i)
				c.problem.InputLine, c.problem.Board = batch.Line(i), batch.First+int64(i)
				c.problem.Tiles = puzzle.Board(c.cells[:c.Shape.Cells()]).String()
			}
			c.record()
		}
	}
	return c.out.err
}

func (c *Checker) skipSame(text []byte) bool {
	body := bytes.TrimLeft(text, "\n")
	// A solved board's empty path at the end might yet take the next word.
	if c.plain || c.out.peeked || len(body) == 0 || bytes.HasSuffix(body, []byte("\n\n")) {
		return false
	}
	c.out.skipSpace()
	want := c.want
	want.newlines += int64(len(text) - len(body))
	if c.ExactSpacing && c.out.gap != want || !c.out.skipExactly(body) {
		return false
	}
	c.want = gap{newlines: 1}
	return true
}

// Finish checks that nothing follows the last answer.
func (c *Checker) Finish() error {
	if w := c.out.peek(); w.size > 0 {
		c.object(w, "the end of the output", "there are more answers than boards", false)
	} else if c.ExactSpacing && w.before != c.want && c.Wrong == 0 {
		c.object(w, "the end of the output", "the whitespace before it differs", false)
	}
	c.record()
	return c.out.err
}

func (c *Checker) record() {
	if c.problem == nil {
		return
	}
	if c.Wrong++; c.Wrong <= c.MaxShown {
		c.Shown = append(c.Shown, *c.problem)
	}
	c.problem = nil
}

// object notes a board's first problem.
func (c *Checker) object(found *word, expected, why string, unreadable bool) {
	if c.problem != nil {
		return
	}
	c.problem = &c.scratch
	if c.Wrong < c.MaxShown {
		c.scratch = Mismatch{
			OutputLine: found.line, Expected: strings.Clone(expected), Found: found.quoted(), Why: why,
			Unreadable: unreadable && found.size > 0,
		}
	}
}

// checkOne judges the answer that text starts with, and returns the rest of text.
func (c *Checker) checkOne(batch *io.Batch, i int, text []byte) []byte {
	if c.Wording.Parted && batch.First+int64(i) > 1 {
		text = text[1:]
		c.want.newlines++
	}
	whole, text, _ := bytes.Cut(text, []byte{'\n'})
	line := whole
	if c.Wording.Numbered {
		for range 2 {
			var label []byte
			label, line, _ = bytes.Cut(line, []byte{' '})
			c.expect(label, whole)
			c.want.spaces++
		}
	}
	switch {
	case string(line) == c.Wording.Unsolvable:
		if c.expect(c.excuse[0], whole) {
			for _, next := range c.excuse[1:] {
				c.want.spaces++
				if !c.out.peek().is(next, true) {
					c.object(c.out.peek(), string(whole), "", false)
					break
				}
				c.expect(next, whole)
			}
		}
	case c.Wording.Print == format.Path:
		c.expectPath(batch, i, line)
	default:
		c.expect(line, whole)
	}
	c.want.newlines++

	if c.Wording.Print == format.MovesAndPath {
		var path []byte
		path, text, _ = bytes.Cut(text, []byte{'\n'})
		switch next := c.out.peek(); {
		case next.size > 0 && !next.is([]byte("Case"), true) && string(line) == c.Wording.Unsolvable:
			c.object(c.take(), "no path", "", false)
		case next.size > 0 && !next.is([]byte("Case"), true):
			c.judgePath(batch, i, path)
		case len(path) > 0:
			c.object(next, string(path), "the path is missing", false)
		}
		c.want.newlines++
	}
	return text
}

func (c *Checker) take() *word {
	w := c.out.take()
	c.want = gap{}
	return w
}

// skipExcuse consumes the rest of a wrong "unsolvable", so that later answers stay in step.
func (c *Checker) skipExcuse(first *word) {
	if len(c.excuse) > 1 && first.is(c.excuse[0], true) {
		for _, next := range c.excuse[1:] {
			if c.out.peek().is(next, true) {
				c.take()
			}
		}
	}
}

// expect consumes a word, and reports whether it is right but for case and spacing.
func (c *Checker) expect(text, answer []byte) bool {
	spaced := c.out.peek().before == c.want
	w := c.take()
	switch {
	case !w.is(text, true):
		c.object(w, string(answer), "", !c.readable(w))
		c.skipExcuse(w)
		return false
	case c.ExactCase && !w.is(text, false):
		c.object(w, string(answer), "the letter case differs", false)
	case c.ExactSpacing && !spaced:
		c.object(w, string(answer), "the whitespace before it differs", false)
	}
	return true
}

// readable reports whether a word could be the answer to some board.
func (c *Checker) readable(w *word) bool {
	if w.is(c.excuse[0], true) {
		return true
	}
	if c.Wording.Print == format.Path {
		return !w.walk.notPath
	}
	digits := bytes.TrimPrefix(w.text, []byte("-"))
	return len(digits) > 0 && len(bytes.Trim(digits, "0123456789")) == 0
}

func (c *Checker) boardAndGoal(batch *io.Batch, i int) (board, goal puzzle.Board) {
	batch.Get(c.cells[:], i)
	n := c.Shape.Cells()
	if c.Goal != nil {
		return c.cells[:n], c.Goal
	}
	return c.cells[:n], c.cells[n : 2*n]
}

func (c *Checker) expectPath(batch *io.Batch, i int, shortest []byte) {
	// A solved board needs no word, and takes one only if that leads back to the goal.
	if len(shortest) == 0 {
		if w := c.out.peek(); w.size == 0 || w.walk.fault(c.boardAndGoal(batch, i)) != "" {
			return
		}
	}
	c.judgePath(batch, i, shortest)
}

func (c *Checker) judgePath(batch *io.Batch, i int, shortest []byte) {
	spaced := c.out.peek().before == c.want
	w, best := c.take(), int64(len(shortest))
	why := ""
	if w.size > 0 && !w.is(c.excuse[0], true) {
		why = w.walk.fault(c.boardAndGoal(batch, i))
	}
	switch {
	case why != "" || w.size == 0 || w.walk.notPath:
	case c.Paths == format.ShortOrShortest && w.size > max(best, format.ShortPath):
		why = fmt.Sprintf("it takes %d moves, more than %d", w.size, max(best, format.ShortPath))
	case (c.Paths == format.AnyShortest || c.Paths == format.FirstShortest) && w.size > best:
		why = fmt.Sprintf("it takes %s, not %d", quote.Count(w.size, "move"), best)
	case c.Paths == format.FirstShortest && !w.is(shortest, true):
		why = "it is not the alphabetically first shortest path"
	case c.ExactCase && (c.Wording.Capitals && w.walk.hasLower || !c.Wording.Capitals && w.walk.hasUpper):
		why = "the letter case differs"
	case c.ExactSpacing && !spaced:
		why = "the whitespace before it differs"
	default:
		return
	}
	expected := string(shortest)
	if best == 0 {
		expected = "an empty path"
	} else if c.Paths != format.FirstShortest {
		expected = "a path such as " + expected
	}
	c.object(w, expected, why, w.walk.notPath && !w.is(c.excuse[0], true))
	c.skipExcuse(w)
}
