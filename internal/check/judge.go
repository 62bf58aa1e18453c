// Package check checks somebody's answers against results from package answer, and
// reports on them.
//
// A Checker solves each input, and gives a Judge the results and the output.
// There are two ways to read answers. Words takes an output as a contest does: as
// words between white space, in the format's own wording. Lines takes one answer
// from each line or field, by the grammar of package reply, so that a bad one spoils no other.
//
// Both have a fast path. The workers word the right answers as solve would, and
// where the output goes on with the same bytes, all of them are right.
package check

import (
	"fmt"
	"math"
	"slices"

	"batch/internal/answer"
	"batch/internal/check/reply"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/puzzle"
	"batch/internal/solve"
	"batch/internal/sys/quote"
)

// Limits on an output, so that none keeps a judge from a verdict.
const (
	maxBlankSpace = reply.MaxBlankSpace
	maxPath       = 16 << 20 // moves
	maxWrongText  = 16 << 20 // bytes of one answer that cannot be right
)

// Rules says what counts as right.
type Rules struct {
	Goal     puzzle.Goal
	OwnGoals bool
	Wording  format.Wording
	Paths    format.PathRule
	Extract  *reply.Pattern // or nil

	ExactCase, ExactSpacing bool
	MaxShown                int64
	// OnVerdict, if set, hears of each board in turn. For an empty row, the verdict is nil.
	OnVerdict func(p *answer.Part, i int, v *Verdict)

	plain bool // tests: no fast path
}

// Need returns what must be known of a board to judge an answer.
func (r *Rules) Need() answer.Need {
	if r.Wording.Print == format.Path && r.Paths == format.AnyLength {
		return answer.Need{} // a path is replayed, and never searched for
	}
	return answer.Need{Moves: true, Path: r.Wording.Print.NeedsPath()}
}

// Judge judges one output.
type Judge interface {
	// Check takes the next chunk, which must have its parts.
	Check(*answer.Chunk) error
	// Finish checks that nothing is missing or left over.
	Finish() error
	// Score returns what has been found so far.
	Score() Score
}

// Kind is what an answer is.
type Kind string

// The kinds of answer.
const (
	Right      Kind = "right"
	Longer     Kind = "longer" // it reaches the goal, by more moves than are allowed
	Illegal    Kind = "illegal"
	Unfinished Kind = "unfinished"
	Wrong      Kind = "wrong"
	Missing    Kind = "missing"
	Unreadable Kind = "unreadable"
	surplus    Kind = "surplus" // it follows the last board's
)

// Verdict is what is made of one answer.
type Verdict struct {
	Kind      Kind
	HasLength bool
	Length    int64 // the moves of the path given, or the number given
	Reaches   bool  // it is a path to the goal
	Why       string
}

// Mismatch is one wrong answer, or what is wrong with an output as a whole.
type Mismatch struct {
	InputLine, OutputLine int64
	Board                 int64 // 0 for what follows the last answer
	Shape                 puzzle.Shape
	Tiles, Goal           puzzle.Board
	Moves                 int // as MovesOf gives them
	Expected, Found, Why  string
	Kind                  Kind
	Summary               string // if set, it stands in place of the above
}

// MovesOf returns a board's fewest moves, or more than any board's if there are none or they are not known.
func MovesOf(r *solve.Result) int {
	if r.Outcome != solve.Solved {
		return math.MaxInt
	}
	return r.Moves
}

// Score is what a judge has found.
type Score struct {
	Boards, Wrong int64
	Shown         []Mismatch // the first few
	// Unshown counts the wrong answers that Shown does not account for.
	Unshown int64
	// Hint, if set, is a likelier cause of the first wrong paths than that they are wrong.
	Hint *fault.Guess
}

// scorer is what both judges share.
type scorer struct {
	Rules
	score   Score
	sample  pathSample
	missing int64    // boards after the output's end
	atEnd   Mismatch // the first of those
	board   cases.Cells
	goal    cases.Cells
	goals   map[puzzle.Shape]puzzle.Board
}

func newScorer(rules Rules) scorer { return scorer{Rules: rules, sample: newPathSample(rules.Wording)} }

// Score implements Judge.
func (s *scorer) Score() Score { return s.score }

func (s *scorer) shows() bool { return int64(len(s.score.Shown)) < s.MaxShown }

func (s *scorer) goalOf(p *answer.Part, i int) puzzle.Board {
	if s.OwnGoals && p.HasGoals() {
		return p.Goal(&s.goal, i)
	}
	shape := p.ShapeOf(i)
	if s.goals[shape] == nil {
		if s.goals == nil {
			s.goals = map[puzzle.Shape]puzzle.Board{}
		}
		s.goals[shape] = s.Goal.At(shape)
	}
	return s.goals[shape]
}

func (s *scorer) isSolved(p *answer.Part, i int) bool {
	return slices.Equal(p.Board(&s.board, i), s.goalOf(p, i))
}

// record counts the verdict on board i. describe is called if its mismatch is to be shown.
func (s *scorer) record(p *answer.Part, i int, v *Verdict, describe func() Mismatch) {
	s.score.Boards++
	if s.OnVerdict != nil {
		s.OnVerdict(p, i, v)
	}
	if v.Kind == Right {
		return
	}
	s.recordMismatch(func() Mismatch {
		m := describe()
		result := p.Result(i)
		m.InputLine, m.Board, m.Moves = p.Line(i), p.First+int64(i), MovesOf(&result)
		m.Shape, m.Tiles, m.Goal = p.ShapeOf(i), slices.Clone(p.Board(&s.board, i)), slices.Clone(s.goalOf(p, i))
		m.Why, m.Kind = v.Why, v.Kind
		return m
	})
}

// recordAllRight counts a chunk whose answers are just as solve writes them.
func (s *scorer) recordAllRight(c *answer.Chunk) {
	s.score.Boards += c.Boards
	for i := range c.Parts {
		s.sampleAllRight(&c.Parts[i])
	}
}

func (s *scorer) recordMismatch(describe func() Mismatch) {
	s.score.Wrong++
	if s.shows() {
		s.score.Shown = append(s.score.Shown, describe())
	} else {
		s.score.Unshown++
	}
}

// recordMissing counts a board that comes after the output has ended on some line.
func (s *scorer) recordMissing(p *answer.Part, i int, outputLine int64) {
	if s.missing == 0 {
		s.atEnd = Mismatch{InputLine: p.Line(i), OutputLine: outputLine, Board: p.First + int64(i), Kind: Missing}
	}
	s.missing++
	s.score.Boards++
	s.score.Wrong++
	if s.OnVerdict != nil {
		s.OnVerdict(p, i, &Verdict{Kind: Missing, Why: "the output ends before it"})
	}
}

// reportMissing makes one mismatch of all that recordMissing has counted.
func (s *scorer) reportMissing(why string) {
	switch {
	case s.missing == 0:
	case s.shows():
		s.atEnd.Summary = fmt.Sprintf("output ends after %d of %s", s.atEnd.Board-1, quote.Count(s.score.Boards, "board")) + why
		s.score.Shown = append(s.score.Shown, s.atEnd)
	default:
		s.score.Unshown += s.missing
	}
}

// spell returns the result's path as the rules want it written.
func (s *scorer) spell(dst []byte, p *answer.Part, i int, r *solve.Result) []byte {
	return s.Wording.AppendPath(dst, &format.Answer{Shape: p.ShapeOf(i), Board: p.Board(&s.board, i), Path: r.Path})
}

// expectedPath words what would have been right for a solvable board.
func (s *scorer) expectedPath(p *answer.Part, i int, r *solve.Result) string {
	path := string(s.spell(nil, p, i, r))
	switch {
	case s.isSolved(p, i):
		return "an empty path"
	case path == "":
		return "a path to the goal"
	case s.Paths == format.FirstShortest:
		return path
	}
	return "a path such as " + path
}

// judgeLength judges a path that reaches the goal.
func (s *scorer) judgeLength(length int64, r *solve.Result, isFirst bool) Verdict {
	v, best := Verdict{Kind: Longer, HasLength: true, Length: length, Reaches: true}, int64(r.Moves)
	switch {
	case length > maxPath:
		v.Why = fmt.Sprintf("it takes more than %d Mi moves", maxPath>>20)
	case s.Paths == format.ShortOrShortest && length > max(best, format.ShortPath):
		v.Why = fmt.Sprintf("it takes %d moves, more than %d", length, max(best, format.ShortPath))
	case (s.Paths == format.AnyShortest || s.Paths == format.FirstShortest) && length > best:
		v.Why = "it takes " + quote.Count(length, "move") + ", not " + fmt.Sprint(best)
	case s.Paths == format.FirstShortest && !isFirst:
		v.Kind, v.Why = Wrong, "it is not the alphabetically first shortest path"
	default:
		v.Kind = Right
	}
	return v
}

func leavesBoard(move int64) string { return fmt.Sprintf("move %d leaves the board", move) }

const (
	notAPath    = "it is not a path"
	notAtGoal   = "it does not reach the goal"
	tooManyText = "there are more answers than boards"
	tooBlank    = "more than 16 MiB of blank space"
)
