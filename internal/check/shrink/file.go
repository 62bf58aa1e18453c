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
	text      string // its cells, from the first to the last; or else its whole lines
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

// textOf returns the file's text with other cases.
func (f *file) textOf(cases []testCase) string {
	number := regexp.MustCompile(`[0-9]+`) // not at start-up, which every command would pay for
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

// read cuts the text that is the smallest so far.
func (s *Shrinker) read(ctx context.Context, need answer.Need) (*file, error) {
	o := s.session.ReadOptions()
	o.Name = s.result.Input
	source, err := io.Open(strings.NewReader(s.text), o)
	if err != nil {
		return nil, err
	}
	request := s.session.Request(source)
	request.Need, request.KeepParts = need, true
	c := &cutter{file: file{blank: source.Blank()}, text: s.text, lineEnd: '\n', line: 1}
	if rows := source.Rows; rows != nil && rows.Document == nil {
		c.keepsRows, c.lineEnd = true, rows.LineEnd
	}
	err = answer.Run(ctx, s.session.Engine, source, request, func(chunk *answer.Chunk) error {
		for p := range chunk.Parts {
			part := &chunk.Parts[p]
			for i := range part.Len {
				c.add(part, i)
				if need.Path {
					c.cases[len(c.cases)-1].solution = solutionOf(part, i, &request)
				}
			}
		}
		return nil
	})
	c.tail = c.cutGap(len(s.text))
	if source.Stream != nil && source.Stream.Header == format.Count {
		c.count = strconv.Itoa(len(c.cases))
	}
	return &c.file, err
}

func solutionOf(p *answer.Part, i int, request *answer.Request) *solution {
	shape, board, result := p.ShapeOf(i), p.Board(new(cases.Cells), i), p.Result(i)
	goal := request.Goal.At(shape)
	if request.OwnGoals && p.HasGoals() {
		goal = p.Goal(new(cases.Cells), i)
	}
	return &solution{standIn: standIn{board, check.MovesOf(&result)}, shape: shape, goal: goal, path: boardsAlong(shape, board, result.Path)}
}
