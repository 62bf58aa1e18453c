package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/puzzle"
	"batch/internal/solve"
	"batch/internal/solve/cache"
)

func levelsCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "levels", Usage: "show how many boards lie at each distance from the goal",
		Description: "Draws a bar chart at a terminal, and prints distance<TAB>boards lines otherwise.\n\n" + examples(
			"batch levels",
			"batch levels --size 3x4 -j 8 --stats > levels.tsv",
			"batch levels --size 5x5 --max-depth 20"),
		Flags: slices.Concat(boardFlags(false), []cli.Flag{
			option("max-depth", "", "count only up to `N` moves, which works at any size"), workersFlag(),
		}, resourceFlags()),
		Action: action(out, readLevels, levels),
	}
}

type levelsOptions struct {
	common
	shape    puzzle.Shape
	maxDepth int // or solve.EveryLevel
}

func readLevels(f *flagReader) *levelsOptions {
	o := &levelsOptions{common: readCommonAndWorkers(f), maxDepth: int(parsed(f, "max-depth", solve.EveryLevel, between(0, 1<<30)))}
	o.shape = o.shapeOr3x3()
	o.refusePaired(f)
	f.noArguments()
	if o.shape.Cells() > solve.MaxCountedCells && o.maxDepth == solve.EveryLevel {
		f.failf("levels counts all boards of at most %d cells, and %v has %d; --max-depth counts its first levels", solve.MaxCountedCells, o.shape, o.shape.Cells())
	}
	return o
}

func levels(ctx context.Context, s *answer.Session, o *levelsOptions) error {
	if start := time.Now(); o.logProgress && !o.quiet && !console.IsTerminal(os.Stderr) {
		s.Engine.Tables.OnLevel = func(level cache.Level) { s.Out.Line("batch: " + levelLine(level, time.Since(start))) }
	}
	counts, err := s.Engine.Levels(ctx, o.shape, s.Goal.At(o.shape), o.maxDepth)
	s.Out.StopProgress()
	var text strings.Builder
	for distance, boards := range counts {
		s.Totals.Boards += boards
		fmt.Fprintf(&text, "%d\t%d\n", distance, boards)
	}
	shown := text.String()
	if len(counts) > 0 && console.IsTerminal(os.Stdout) {
		shown = console.Chart(counts)
	}
	if printErr := printOut(shown); err == nil {
		return printErr
	}
	return err
}
