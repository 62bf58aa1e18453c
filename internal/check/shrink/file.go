package shrink

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"batch/internal/answer"
	"batch/internal/check"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/cases"
	"batch/internal/puzzle"
)

// file is the text of an input, cut at its boards.
type file struct {
	head, tail string
	cases      []testCase
	count      string // as the head has it, if it has one
	blank      string // if it is spelled in a way of its own
}

// testCase is a board, and any goal that follows it.
type testCase struct {
	gap       string // between it and the one before
	text      string // from its first cell to its last
	*solution        // if it has been solved
}

type solution struct {
	standIn
	shape puzzle.Shape
	goal  puzzle.Board
	path  []standIn // of the board that the input had
}

func (c *testCase) isSameAs(other testCase) bool {
	return c.shape == other.shape && slices.Equal(c.board, other.board) && slices.Equal(c.goal, other.goal)
}

var number = regexp.MustCompile(`[0-9]+`)

// textOf returns the file's text with other cases.
func (f *file) textOf(cases []testCase) string {
	var text strings.Builder
	text.WriteString(number.ReplaceAllStringFunc(f.head, func(digits string) string {
		if strings.TrimLeft(digits, "0") == f.count && f.count != "" {
			return strconv.Itoa(len(cases))
		}
		return digits
	}))
	for i, c := range cases {
		if i > 0 {
			text.WriteString(c.gap)
		}
		text.WriteString(c.text)
	}
	text.WriteString(f.tail)
	return text.String()
}

// read cuts the text that is the smallest so far. It returns nil if a board cannot be found in that.
func (s *Shrinker) read(ctx context.Context, need answer.Need) (*file, error) {
	o := s.session.ReadOptions()
	o.Name = s.result.Input
	source, err := io.Open(strings.NewReader(s.text), o)
	if err != nil {
		return nil, err
	}
	request := s.session.Request(source)
	request.Need, request.KeepParts = need, true
	c := &cutter{file: file{blank: source.Blank()}, text: s.text, line: 1}
	err = answer.Run(ctx, s.session.Engine, source, request, func(chunk *answer.Chunk) error {
		for p := range chunk.Parts {
			for i := range chunk.Parts[p].Len {
				c.add(&chunk.Parts[p], i, &request)
			}
		}
		return nil
	})
	if err != nil || c.isLost {
		return nil, err
	}
	c.tail = s.text[c.end:]
	if source.Stream != nil && source.Stream.Header == format.Count {
		c.count = strconv.Itoa(len(c.cases))
	}
	return &c.file, nil
}

// cutter finds each board in the text, given the line that the reader has it on.
type cutter struct {
	file
	text      string
	line      int64
	lineStart int
	end       int // of the last case
	isLost    bool
}

func (c *cutter) add(p *answer.Part, i int, request *answer.Request) {
	if c.isLost {
		return
	}
	for ; c.line < p.Line(i); c.line++ {
		c.lineStart += strings.IndexByte(c.text[c.lineStart:], '\n') + 1
	}
	var boardRoom, goalRoom cases.Cells
	board, ownGoal := p.Board(&boardRoom, i), p.Goal(&goalRoom, i)
	start, end, isFound := c.find(c.text, max(c.lineStart, c.end), board)
	if c.isLost = !isFound; c.isLost {
		return
	}
	if ownGoal != nil {
		end = c.endOfGoal(end, ownGoal)
	}
	found := testCase{gap: c.text[c.end:start], text: c.text[start:end]}
	if len(c.cases) == 0 {
		c.head = found.gap
	}
	if request.Need.Path {
		shape, result := p.ShapeOf(i), p.Result(i)
		goal := request.Goal.At(shape)
		if request.OwnGoals && ownGoal != nil {
			goal = slices.Clone(ownGoal)
		}
		itself := standIn{slices.Clone(board), check.MovesOf(&result)}
		found.solution = &solution{standIn: itself, shape: shape, goal: goal, path: boardsAlong(shape, board, result.Path)}
	}
	c.cases, c.end = append(c.cases, found), end
}

// endOfGoal returns the end of a goal that comes after its board, with at most a label between them, or else that of the board.
func (c *cutter) endOfGoal(boardEnd int, goal puzzle.Board) int {
	const longestLabel, longestGoal = 32, 8 * puzzle.MaxCells
	near := c.text[:min(len(c.text), boardEnd+longestLabel+longestGoal)]
	if start, end, isFound := c.find(near, boardEnd, goal); isFound && start-boardEnd <= longestLabel {
		return end
	}
	return boardEnd
}
