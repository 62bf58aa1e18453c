package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/console"
	"batch/internal/puzzle"
	"batch/internal/solve/beam"
	"batch/internal/solve/cache"
	"batch/internal/solve/lookup"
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
	maxDepth int // or everyLevel
}

const everyLevel = -1

func readLevels(f *flagReader) *levelsOptions {
	o := &levelsOptions{common: readCommonAndWorkers(f), maxDepth: int(parsed(f, "max-depth", everyLevel, between(0, 1<<30)))}
	o.shape = o.shapeOr3x3()
	o.refusePaired(f)
	f.noArguments()
	if o.shape.Cells() > lookup.MaxCensusCells && o.maxDepth == everyLevel {
		f.failf("levels counts all boards of at most %d cells, and %v has %d; --max-depth counts its first levels", lookup.MaxCensusCells, o.shape, o.shape.Cells())
	}
	return o
}

func levels(s *session, o *levelsOptions) error {
	if start := time.Now(); s.logProgress && !s.quiet && !console.IsTerminal(os.Stderr) {
		s.keeper.OnLevel = func(level cache.Level) { s.out.Line("batch: " + levelLine(level, time.Since(start))) }
	}
	goal := s.goal.At(o.shape)
	var search cache.Search = lookup.Census{Key: lookup.KeyOf(o.shape, goal)}
	if o.maxDepth != everyLevel {
		search = beam.Census{Shape: o.shape, Blank: goal.Blank(), MaxDepth: o.maxDepth, Memory: s.keeper.Spare()}
	}
	// The levels that were counted before an error are still true.
	counts, err := s.keeper.Count(s.ctx, search)
	s.out.StopProgress()
	var text strings.Builder
	for distance, boards := range counts {
		s.totals.Boards += boards
		fmt.Fprintf(&text, "%d\t%d\n", distance, boards)
	}
	shown := text.String()
	if len(counts) > 0 && console.IsTerminal(os.Stdout) {
		shown = chart(counts)
	}
	if printErr := printOut(shown); err == nil {
		return printErr
	}
	return err
}
