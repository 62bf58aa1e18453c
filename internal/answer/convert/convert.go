// Package convert writes boards again in the exact layout of a format.
package convert

import (
	"cmp"
	"context"
	"fmt"
	stdio "io"
	"os"

	"batch/internal/answer"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/cases"
	"batch/internal/puzzle"
	"batch/internal/sys/partial"
	"batch/internal/sys/quote"
)

// converting is a conversion under way.
type converting struct {
	*answer.Session
	to       format.Format
	files    []string
	body     stdio.Writer
	started  bool
	hasGoals bool // as the first input has
	cases    int64
}

// Run writes the boards of some files to a path, as one file of a format.
func Run(ctx context.Context, s *answer.Session, files []string, path string, to format.Format) error {
	c := &converting{Session: s, to: to, files: files}
	output, err := c.CreateOutput(path, nil)
	if err != nil {
		return err
	}
	defer output.Discard()
	if c.to.Header == format.NoHeader {
		var finish func() error
		c.body, finish = c.to.Enclose(output)
		if err := c.convertAll(ctx); err != nil {
			return err
		}
		if err := finish(); err != nil {
			return err
		}
		return output.Commit()
	}

	// The count comes first but is known last, so the boards wait in a temporary file.
	spool, err := partial.Scratch()
	if err != nil {
		return fault.Write.Failed(os.TempDir(), err)
	}
	defer spool.Discard()
	c.body = spool
	if err := c.convertAll(ctx); err != nil {
		return err
	}
	if c.to.Header == format.Side && (c.cases != 1 || !c.to.Shape.IsSquare()) {
		return fault.Usagef("the %s format holds one square board, not %d of %v", c.to.Name, c.cases, c.to.Shape)
	}
	if _, err := output.Write(c.to.AppendHead(nil, c.to.Shape, c.cases)); err != nil {
		return err
	}
	if _, err := stdio.Copy(output, stdio.NewSectionReader(spool, 0, spool.Size())); err != nil {
		return err
	}
	return output.Commit()
}

func (c *converting) convertAll(ctx context.Context) error {
	for _, file := range c.files {
		if err := c.WithSource(file, c.ReadOptions(), func(source *io.Source) error { return c.convert(ctx, source) }); err != nil {
			return err
		}
	}
	return nil
}

// start lets the first input decide what the format leaves open.
func (c *converting) start(source *io.Source) error {
	c.started, c.hasGoals = true, c.OwnGoals(source)
	if c.hasGoals && !c.to.Paired && c.to.Rows != format.CSVRows && c.to.Rows != format.JSONRows {
		c.Out.Advise(fault.Message{Text: "each board is followed by its goal", Lacks: fault.PairedOutput})
	} else if !c.hasGoals && !c.to.Paired && c.GoalName(source) != string(cmp.Or(c.to.Goal.Name, puzzle.Standard)) {
		c.Out.Note(fmt.Sprintf("the boards are unchanged, so they still need their goal (%s)", c.GoalName(source)))
	}
	c.to.Paired = c.to.Paired || c.hasGoals
	if c.to.Rows == "" {
		c.to.Shape = cmp.Or(c.to.Shape, source.Shape)
	}
	if c.to.Header != format.NoHeader {
		return nil
	}
	_, err := c.body.Write(c.to.AppendHead(nil, c.to.Shape, 0))
	return err
}

// converted is some cases in the new layout.
type converted struct {
	text  []byte
	cases int64
	shape puzzle.Shape
	other *fault.Input // refuses the first, if the size proves to be another
}

func (c *converting) convert(ctx context.Context, source *io.Source) error {
	if !c.started {
		if err := c.start(source); err != nil {
			return err
		}
	}
	if c.OwnGoals(source) && !c.to.Paired {
		return fault.Usagef("the boards of %s have goals of their own, and those before have none; name it first", quote.Name(source.Name))
	}
	return c.Follow(source, func(count func(int64)) error {
		return io.Run(ctx, source, io.Job[converted]{
			Workers: c.Engine.Workers,
			NewStep: func() io.Step[converted] {
				return func(_ context.Context, b *cases.Batch, out *converted) (bool, error) {
					return false, c.respell(source, b, out)
				}
			},
			Deliver: func(out *converted) error {
				if c.to.Rows == "" && out.cases > 0 {
					if c.to.Shape = cmp.Or(c.to.Shape, out.shape); c.to.Shape != out.shape {
						out.other.Message = c.wrongSize(out.shape, c.to.Shape)
						return out.other
					}
				}
				count(out.cases)
				c.cases += out.cases
				_, err := c.body.Write(out.text)
				*out = converted{text: out.text[:0]}
				if !fault.Is[*fault.File](err) {
					return fault.Write.Failed(os.TempDir(), err)
				}
				return err
			},
		})
	})
}

func (c *converting) wrongSize(found, want puzzle.Shape) string {
	return fmt.Sprintf("it is %v, but this %s file holds %v boards", found, c.to.Name, want)
}

func (c *converting) respell(source *io.Source, b *cases.Batch, out *converted) error {
	var board, ownGoal cases.Cells
	for i := range b.Len {
		shape := b.ShapeOf(i)
		if out.cases == 0 || c.to.Rows == "" && shape != out.shape {
			place := &fault.Input{Name: source.Name, Position: fault.LineStart(b.Line(i)), Board: b.First + int64(i), Lacks: fault.OneSize}
			if out.cases > 0 {
				place.Message = c.wrongSize(shape, out.shape)
				return place
			}
			out.shape, out.other = shape, place
		}
		var goal puzzle.Board
		if c.OwnGoals(source) {
			goal = b.Goal(&ownGoal, i)
		} else if c.to.Paired {
			goal = c.Goal.At(shape)
		}
		out.text = c.to.AppendCase(out.text, shape, b.Board(&board, i), goal)
		out.cases++
	}
	return nil
}
