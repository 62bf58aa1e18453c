package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/format"
	"batch/internal/gen"
	"batch/internal/puzzle"
	"batch/internal/rank"
)

func genCommand(out *console) *cli.Command {
	return &cli.Command{
		Name: "gen", Usage: "write reproducible random boards",
		Description: "The same arguments give the same bytes on every machine and in every release.\n\n" + examples(
			"batch gen -n 1000000 --seed 7 -o big.in",
			"batch gen --all --distance 30..31 -f boj1525",
			"batch gen -n 10 --size 5x5 --scramble 30"),
		Flags: withCommonFlags(
			option("count", "n", "write `COUNT` boards, drawn uniformly with replacement"),
			toggle("all", "", "write each selected board once (up to 12 cells)"),
			option("seed", "", "a whole number, or random, as the `SEED` (default: 0)"),
			toggle("solvable", "", "select boards that can reach the goal"),
			toggle("unsolvable", "", "select boards that cannot"),
			option("distance", "", "select boards that need `D` or LO..HI moves (up to 12 cells)"),
			option("scramble", "", "walk `N` random moves from the goal"),
			option("format", "f", "the judge's format, by `NAME` (default: boj11112 at 3x3, otherwise spaced rows)"),
			outputFlag(), workersFlag(),
		),
		Action: func(c *cli.Context) error { return generate(newSession(c, out)) },
	}
}

func generate(s *session) error {
	spec := genSpec(s)
	path := parsed(&s.flagReader, "output", "", notEmpty)
	if err := s.start(); err != nil {
		return err
	}
	defer s.reportStats()
	g, err := gen.New(s.Context.Context, spec, s.engine)
	if errors.Is(err, gen.ErrNoBoards) {
		return usagef("no %v board is %s moves from the goal; batch levels shows the distances", spec.Shape, s.String("distance"))
	} else if err != nil {
		return err
	}
	if spec.Format.Header == format.Side && g.Count != 1 {
		return usagef("the %s format holds one board, not %d", spec.Format.Name, g.Count)
	}
	if s.String("seed") == "random" {
		s.out.line(fmt.Sprintf("batch: seed %d", spec.Seed))
	}

	output, err := s.createOutput(path)
	if err != nil {
		return err
	}
	defer output.Discard()
	var written atomic.Int64
	start := time.Now()
	defer s.out.track(func() string { return progressLine("gen", "boards", written.Load(), g.Count, time.Since(start)) })()
	err = g.Write(s.Context.Context, output, s.config.Workers, func(boards int64) { written.Add(boards) })
	s.stats.boards, s.stats.bytes = written.Load(), output.Written()
	if err != nil {
		return err
	}
	return output.Commit()
}

func genSpec(s *session) gen.Spec {
	f, shape := &s.flagReader, s.shapeOr3x3()
	f.noArguments()
	spec := gen.Spec{
		Format: s.format.ForWriting(shape), Shape: shape, Goal: s.goalAt(shape), All: s.Bool("all"),
		Seed:  parsed(f, "seed", 0, parseSeed),
		Count: parsed(f, "count", 1, between(0, math.MaxInt64)),
		Moves: parsed(f, "scramble", int64(s.format.Scramble), between(0, math.MaxInt64)),
	}
	distances := parsed(f, "distance", [2]int{}, parseDistances)
	spec.Low, spec.High = distances[0], distances[1]

	f.atMostOne("all", "scramble")
	f.atMostOne("unsolvable", "solvable")
	switch chosen := f.atMostOne("unsolvable", "distance", "scramble"); {
	case chosen == "distance":
		spec.Selection = gen.AtDistance
	case s.Bool("unsolvable"):
		spec.Selection = gen.Unsolvable
	case chosen == "scramble" || spec.Moves > 0 && shape == puzzle.Square(4) && !s.Bool("solvable"):
		spec.Selection = gen.Scrambled
	case s.Bool("solvable") || s.format.Solvable:
		spec.Selection = gen.Solvable
	}
	if spec.All {
		spec.Goal = s.goal.At(shape)
	}

	switch {
	case f.atMostOne("count", "all") == "" && spec.Format.Header != format.Side:
		f.failf("say how many boards to write, with -n COUNT or --all")
	case (spec.All || spec.Selection == gen.AtDistance) && shape.Cells() > rank.MaxCells:
		f.failf("--all and --distance need a board of at most %d cells; use --scramble at %v", rank.MaxCells, shape)
	case spec.Count == 0 && spec.Format.Header != format.Count:
		f.failf("this format has no count, so it cannot hold 0 boards")
	case spec.Format.Header == format.Side && shape.Rows != shape.Cols:
		f.failf("the %s format holds only square boards", spec.Format.Name)
	}
	return spec
}

func parseSeed(text string) (uint64, error) {
	if text == "random" {
		return rand.Uint64(), nil
	}
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("want random, or a whole number from 0 to %d", uint64(math.MaxUint64))
	}
	return seed, nil
}

func parseDistances(text string) ([2]int, error) {
	first, last, isRange := strings.Cut(text, "..")
	if !isRange {
		last = first
	}
	low, lowErr := strconv.Atoi(first)
	high, highErr := strconv.Atoi(last)
	if lowErr != nil || highErr != nil || low < 0 || high < low {
		return [2]int{}, errors.New("want a number of moves, or a range such as 20..25")
	}
	return [2]int{low, high}, nil
}
