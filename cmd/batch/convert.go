package main

import (
	"cmp"
	"context"
	"fmt"
	stdio "io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/cases"
	"batch/internal/puzzle"
	"batch/internal/sys/partial"
	"batch/internal/sys/quote"
)

func convertCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "convert", Usage: "write all boards as one file in a format's exact layout", ArgsUsage: "[FILE...]",
		Description: "Reads as solve does.\n\n" + examples(
			"batch convert puzzles.csv more.txt --to boj11112 -o all.in",
			"batch convert -f korf korf100.txt --to jsonl"),
		Flags: slices.Concat([]cli.Flag{
			offer(option("to", "", "write the format `NAME`; see batch formats"), format.Names()[1:]...),
			outputFlag(), inputFormatFlag(),
		}, boardFlags(true), readingFlags(), []cli.Flag{workersFlag()}, resourceFlags()),
		Action: action(out, readConvert, func(s *session, o *convertOptions) error { return (&converting{session: s, convertOptions: o}).run() }),
	}
}

type convertOptions struct {
	options common
	files   []string
	path    string
	to      format.Format
}

func (o *convertOptions) shared() *common { return &o.options }

func readConvert(f *flagReader) *convertOptions {
	o := &convertOptions{options: readCommonAndWorkers(f), files: f.filesOrStdin(), path: f.outputPath()}
	o.to, _ = format.Named(parsed(f, "to", "", oneOf(format.Names()[1:]...)))
	if !f.IsSet("to") {
		f.failf("convert needs --to FORMAT; see batch formats")
	}
	if f.IsSet("size") {
		o.to.Shape = o.options.reading.Shape
	}
	f.fail(protectInputs(o.files, "output", o.path))
	return o
}

// converting is one run of convert.
type converting struct {
	*session
	*convertOptions
	body     stdio.Writer
	started  bool
	hasGoals bool // as the first input has
	cases    int64
}

func (c *converting) run() error {
	output, err := c.createOutput(c.path)
	if err != nil {
		return err
	}
	defer output.Discard()
	if c.to.Header == format.NoHeader {
		var finish func() error
		c.body, finish = c.to.Enclose(output)
		if err := c.convertAll(); err != nil {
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
	if err := c.convertAll(); err != nil {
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

func (c *converting) convertAll() error {
	for _, file := range c.files {
		if err := c.withSource(file, c.readOptions(), c.convert); err != nil {
			return err
		}
	}
	return nil
}

// start lets the first input decide what the format leaves open.
func (c *converting) start(source *io.Source) error {
	c.started, c.hasGoals = true, c.ownGoals(source)
	if c.hasGoals && !c.to.Paired && c.to.Rows != format.CSVRows && c.to.Rows != format.JSONRows {
		c.out.Note("each board is followed by its goal; read the output with --goal paired")
	} else if !c.hasGoals && !c.to.Paired && c.goalName(source) != string(cmp.Or(c.to.Goal.Name, puzzle.Standard)) {
		c.out.Note(fmt.Sprintf("the boards are unchanged, so they still need their goal (%s)", c.goalName(source)))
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

func (c *converting) convert(source *io.Source) error {
	if !c.started {
		if err := c.start(source); err != nil {
			return err
		}
	}
	if c.ownGoals(source) && !c.to.Paired {
		return fault.Usagef("the boards of %s have goals of their own, and those before have none; name it first", quote.Name(source.Name))
	}
	return c.follow(source, func(count func(int64)) error {
		return io.Run(c.ctx, source, io.Job[converted]{
			Workers: c.workers,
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
				if !is[*fault.File](err) {
					return fault.Write.Failed(os.TempDir(), err)
				}
				return err
			},
		})
	})
}

func (c *converting) wrongSize(found, want puzzle.Shape) string {
	return fmt.Sprintf("it is %v, but this %s file holds %v boards; --size gives the size of all, and --to lines takes any", found, c.to.Name, want)
}

func (c *converting) respell(source *io.Source, b *cases.Batch, out *converted) error {
	var board, ownGoal cases.Cells
	for i := range b.Len {
		shape := b.ShapeOf(i)
		if out.cases == 0 || c.to.Rows == "" && shape != out.shape {
			place := &fault.Input{Name: source.Name, Position: fault.Position{Line: b.Line(i), Column: 1}, Board: b.First + int64(i)}
			if out.cases > 0 {
				place.Message = c.wrongSize(shape, out.shape)
				return place
			}
			out.shape, out.other = shape, place
		}
		var goal puzzle.Board
		if c.ownGoals(source) {
			goal = b.Goal(&ownGoal, i)
		} else if c.to.Paired {
			goal = c.goal.At(shape)
		}
		out.text = c.to.AppendCase(out.text, shape, b.Board(&board, i), goal)
		out.cases++
	}
	return nil
}
