package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/format"
	"batch/internal/gen"
	"batch/internal/io"
	"batch/internal/io/sniff"
	"batch/internal/puzzle"
	"batch/internal/solve"
)

func formatsCommand() *cli.Command {
	return &cli.Command{
		Name: "formats", Usage: "list the formats, each with a small example",
		Description: examples("batch formats", "batch formats | grep -A 8 uva10181"),
		Action: func(c *cli.Context) error {
			f := flagReader{Context: c}
			if f.noArguments(); f.err != nil {
				return f.err
			}
			var entries []string
			for _, judge := range format.All() {
				entry, err := describeFormat(c.Context, &judge)
				if err != nil {
					return err
				}
				entries = append(entries, entry)
			}
			return printOut(strings.Join(entries, "\n"))
		},
	}
}

// describeFormat shows a board that gen wrote beside the answer that solve gave.
func describeFormat(ctx context.Context, f *format.Format) (string, error) {
	shape, size := f.Shape, f.Shape.String()
	if !shape.Known() {
		shape, size = puzzle.Square(3), "size from the input"
	}
	goal, goalName := f.Goal.At(shape), "goal "+string(puzzle.Standard)
	if f.Paired {
		goalName = "a goal for each case"
	} else if f.Goal.Name != "" {
		goalName = "goal " + string(f.Goal.Name)
	}

	// Boards this near the goal need no tables, so none are allowed.
	engine := solve.NewEngine(solve.Config{Workers: 1, Memory: 1})
	g, err := gen.New(ctx, gen.Spec{Format: *f, Shape: shape, Goal: goal, Count: 1, Selection: gen.Scrambled, Moves: 4}, engine)
	if err != nil {
		return "", err
	}
	var input, output bytes.Buffer
	if _, err := g.Write(ctx, &input, 1, func(int64) {}); err != nil {
		return "", err
	}
	source, err := io.Open(bytes.NewReader(input.Bytes()), io.Options{Options: sniff.Options{Name: f.Name, Format: *f, Shape: shape}})
	if err != nil {
		return "", err
	}
	wording := answer.Wording{Wording: f.Wording}
	request := answer.Request{Goal: f.Goal, Workers: 1, Need: wording.Need(), NewWriter: wording.Writers()}
	err = answer.Run(ctx, engine, source, request, func(c *answer.Chunk) error {
		_, err := output.Write(c.Text)
		return err
	})

	entry := fmt.Sprintf("%s: %s\n  %s; %s; unsolvable is %q\n", f.Name, f.About, size, goalName, f.Wording.Unsolvable)
	return entry + labelled("input", input.String()) + labelled("answer", output.String()), err
}

func labelled(label, text string) (block string) {
	for line := range strings.Lines(text) {
		block += strings.TrimRight(fmt.Sprintf("  %-7s %s", label, line), " \n") + "\n"
		label = ""
	}
	return block
}
