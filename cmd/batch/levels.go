package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/rank"
	"batch/internal/solve"
)

func levelsCommand(out *console) *cli.Command {
	return &cli.Command{
		Name: "levels", Usage: "run the search and show how many boards lie at each distance",
		Description: "Draws a bar chart at a terminal, and prints distance<TAB>boards lines otherwise.\n\n" + examples(
			"batch levels",
			"batch levels --size 3x4 -j 8 --stats > levels.tsv"),
		Flags:  withCommonFlags(workersFlag()),
		Action: func(c *cli.Context) error { return levels(newSession(c, out)) },
	}
}

func levels(s *session) error {
	shape := s.shapeOr3x3()
	s.noArguments()
	if shape.Cells() > rank.MaxCells {
		s.failf("levels needs a board of at most %d cells, and %v has %d", rank.MaxCells, shape, shape.Cells())
	}
	if start := time.Now(); s.Bool("progress") && !s.out.quiet && !isTerminal(os.Stderr) {
		s.config.OnLevel = func(level solve.Level) { s.out.line("batch: " + levelLine(level, time.Since(start))) }
	}
	if err := s.start(); err != nil {
		return err
	}
	counts, err := s.engine.Levels(s.Context.Context, shape, s.goal.At(shape))
	if err != nil {
		return err
	}
	s.out.stopProgress()
	var text strings.Builder
	for distance, boards := range counts {
		s.stats.boards += boards
		fmt.Fprintf(&text, "%d\t%d\n", distance, boards)
	}
	defer s.reportStats()
	if isTerminal(os.Stdout) {
		return printOut(barChart(counts, cmp.Or(terminalWidth(os.Stdout), 80), wantsColour(os.Stdout)))
	}
	return printOut(text.String())
}

// barChart draws the levels to an eighth of a column.
func barChart(counts []int64, width int, colour bool) string {
	most := slices.Max(counts)
	digits := max(len(withCommas(most)), len("boards"))
	room := int64(max(1, min(width, 100)-len("moves")-digits-5))
	var chart strings.Builder
	fmt.Fprintf(&chart, "moves  %*s\n", digits, "boards")
	var total, moves int64
	for distance, boards := range counts {
		total, moves = total+boards, moves+boards*int64(distance)
		eighths := max(1, (boards*room*8+most/2)/most)
		bar := strings.Repeat("█", int(eighths/8)) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
		if colour {
			bar = "\x1b[36m" + bar + "\x1b[0m"
		}
		fmt.Fprintf(&chart, "%5d  %*s  %s\n", distance, digits, withCommas(boards), bar)
	}
	deepest := len(counts) - 1
	fmt.Fprintf(&chart, "\ntotal %s boards, mean %.2f moves, deepest %d moves (%s of them)\n",
		withCommas(total), float64(moves)/float64(total), deepest, withCommas(counts[deepest]))
	return chart.String()
}

func withCommas(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", withCommas(n/1000), n%1000)
}
