// Package convert writes boards again in the exact layout of a format.
package convert

import (
	"cmp"
	"context"
	"fmt"
	stdio "io"
	"os"
	"sync/atomic"

	"batch/internal/answer"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/cases"
	"batch/internal/io/folder"
	"batch/internal/puzzle"
	"batch/internal/sys/partial"
	"batch/internal/sys/quote"
)

// converting is a conversion under way.
type converting struct {
	*answer.Session
	to       format.Format
	inputs   []folder.Input
	body     stdio.Writer
	started  atomic.Bool
	hasGoals bool         // as the first input has
	shape    puzzle.Shape // of all boards, once that is known
	cases    int64
}

// Run writes the boards of some files to a path, as one file of a format.
func Run(ctx context.Context, s *answer.Session, inputs []folder.Input, path string, to format.Format) error {
	c := &converting{Session: s, to: to, inputs: inputs, shape: to.Shape}
	output, err := c.CreateOutput(path)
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
	if c.to.Header == format.Side && (c.cases != 1 || !c.shape.IsSquare()) {
		return fault.Usagef("the %s format holds one square board, not %d of %v", c.to.Name, c.cases, c.shape)
	}
	if _, err := output.Write(c.to.AppendHead(nil, c.shape, c.cases)); err != nil {
		return err
	}
	if _, err := stdio.Copy(output, stdio.NewSectionReader(spool, 0, spool.Size())); err != nil {
		return err
	}
	return output.Commit()
}

func (c *converting) convertAll(ctx context.Context) error {
	return c.Each(ctx, c.inputs, answer.Visitor{
		Read: func(ctx context.Context, v *answer.Visit) error {
			return v.WithSource(v.Input.Path, c.ReadOptions(), func(source *io.Source) error { return c.convert(ctx, v, source) })
		},
	})
}

// start lets the first input decide what the format leaves open.
func (c *converting) start(source *io.Source) error {
	defer c.started.Store(true)
	c.hasGoals = c.OwnGoals(source)
	if c.hasGoals && !c.to.Paired && c.to.Rows != format.CSVRows && c.to.Rows != format.JSONRows {
		c.Out.Advise(fault.Message{Text: "each board is followed by its goal", Lacks: fault.PairedOutput})
	} else if !c.hasGoals && !c.to.Paired && c.GoalName(source) != string(cmp.Or(c.to.Goal.Name, puzzle.Standard)) {
		c.Out.Note(fmt.Sprintf("the boards are unchanged, so they still need their goal (%s)", c.GoalName(source)))
	}
	c.to.Paired = c.to.Paired || c.hasGoals
	if c.to.Rows == "" {
		c.shape = cmp.Or(c.shape, source.Shape)
	}
	if c.to.Header != format.NoHeader {
		return nil
	}
	_, err := c.body.Write(c.to.AppendHead(nil, c.shape, 0))
	return err
}

// converted is some cases in the new layout.
type converted struct {
	text  []byte
	cases int64
	shape puzzle.Shape
	other *fault.Input // refuses the first, if the size proves to be another
}

func (c *converting) convert(ctx context.Context, v *answer.Visit, source *io.Source) error {
	var err error
	if v.Index == 0 {
		err = c.start(source)
	} else if !c.started.Load() {
		err = v.AwaitTurn()
	}
	if err != nil {
		return err
	}
	if c.OwnGoals(source) && !c.to.Paired {
		return fault.Usagef("the boards of %s have goals of their own, and those before have none; name it first", quote.Name(source.Name))
	}
	return v.Follow(source, func(count func(int64)) error {
		return io.Run(ctx, source, io.Job[converted]{
			Workers: c.Engine.Workers,
			NewStep: func() io.Step[converted] {
				return func(_ context.Context, b *cases.Batch, out *converted) (bool, error) {
					return false, c.respell(source, b, out)
				}
			},
			Deliver: func(out *converted) error {
				done := *out
				*out = converted{text: out.text[:0]}
				count(done.cases)
				return v.WriteInTurn(done.text, func(text []byte) error { return c.write(&done, text) })
			},
		})
	})
}

// write adds some cases, given their text, to those before them.
func (c *converting) write(out *converted, text []byte) error {
	if c.to.Rows == "" && out.cases > 0 {
		if c.shape = cmp.Or(c.shape, out.shape); c.shape != out.shape {
			out.other.Message = c.wrongSize(out.shape, c.shape)
			return out.other
		}
	}
	c.cases += out.cases
	_, err := c.body.Write(text)
	if !fault.Is[*fault.File](err) {
		return fault.Write.Failed(os.TempDir(), err)
	}
	return err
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
