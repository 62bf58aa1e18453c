package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/gen"
	"batch/internal/gen/suite"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/solve/lookup"
	"batch/internal/sys/links"
	"batch/internal/sys/quote"
)

func genCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "gen", Usage: "write reproducible random boards",
		Description: "The same arguments give the same bytes on every machine and in every release.\n\n" + examples(
			"batch gen -n 1e6 --seed 7 -o big.in",
			"batch gen --suite tests -f boj1525",
			"batch gen --per-distance 1000 -f jsonl",
			"batch gen --all --distance 30..31 -f boj1525",
			"batch gen -n 10 --size 5x5 --scramble 30"),
		Flags: slices.Concat([]cli.Flag{
			option("count", "n", "write `COUNT` boards, drawn uniformly"),
			outputFlag(),
			option("suite", "", "write a strong test set and its answers to `DIR`, with at most -n boards in a file"),
			option("seed", "", "a whole number, or random, as the `SEED` (default: 0)"),
			formatFlag("write the format `NAME` (default: boj11112 at 3x3, otherwise spaced rows)"),
		}, boardFlags(true), []cli.Flag{
			toggle("solvable", "", "select boards that can reach the goal"),
			toggle("unsolvable", "", "select boards that cannot"),
			option("distance", "", "select boards whose moves are in a `LIST` such as 0,5..7,31 (up to 12 cells)"),
			option("scramble", "", "walk `N` random moves from the goal"),
			toggle("unique", "", "write no board twice"),
			option("per-distance", "", "in place of -n, write `N` different boards at each distance"),
			toggle("all", "", "in place of -n, write each selected board once (up to 12 cells)"),
			workersFlag(),
		}, resourceFlags()),
		Action: action(out, readGen, generate),
	}
}

type genOptions struct {
	common
	spec      gen.Spec
	path      string
	suiteDir  string
	distances string // as given
	tellsSeed bool
}

func readGen(f *flagReader) *genOptions {
	o := &genOptions{common: readCommonAndWorkers(f), path: f.outputPath(), distances: f.String("distance"), tellsSeed: f.String("seed") == "random"}
	o.suiteDir = links.Joinable(f.text("suite"))
	f.noArguments()
	shape, named := o.shapeOr3x3(), &o.Reading.Format
	o.spec = gen.Spec{
		Format: named.ForWriting(shape), Shape: shape, All: f.Bool("all"), Unique: f.Bool("unique"),
		Seed:        parsed(f, "seed", 0, parseSeed),
		Count:       parsed(f, "count", 1, atLeast(0)),
		PerDistance: parsed(f, "per-distance", 0, atLeast(1)),
		Moves:       parsed(f, "scramble", int64(named.Scramble), atLeast(0)),
		Distances:   parsed(f, "distance", []lookup.Range{{Low: 0, High: math.MaxInt}}, gen.ParseDistances),
	}
	spec := &o.spec
	spec.Format.Paired = spec.Format.Paired || o.Reading.Paired
	if drawsGoals := spec.Format.Paired && !o.GoalGiven && !spec.All && spec.PerDistance == 0; !drawsGoals {
		spec.Goal = o.Goal.At(shape)
	}

	f.excludes("suite", "output", "solvable", "unsolvable", "distance", "scramble", "unique", "per-distance", "all")
	f.atMostOne("all", "scramble")
	f.atMostOne("unsolvable", "solvable")
	f.excludes("per-distance", "unsolvable", "scramble")
	switch chosen := f.atMostOne("unsolvable", "distance", "scramble"); {
	case chosen == "distance" || spec.PerDistance > 0:
		spec.Selection = gen.AtDistance
	case f.Bool("unsolvable"):
		spec.Selection = gen.Unsolvable
	case chosen == "scramble" || spec.Moves > 0 && shape == puzzle.Square(4) && !f.Bool("solvable"):
		spec.Selection = gen.Scrambled
	case f.Bool("solvable") || named.Solvable:
		spec.Selection = gen.Solvable
	}

	if o.suiteDir != "" {
		spec.Count = parsed(f, "count", suite.UsualPerFile(named), between(1, suite.MaxPerFile))
	}
	switch {
	case f.atMostOne("count", "all", "per-distance") == "" && spec.Format.Header != format.Side && o.suiteDir == "":
		f.failf("say how many boards to write, with -n COUNT, --per-distance N or --all")
	case (spec.All || spec.Selection == gen.AtDistance) && shape.Cells() > rank.MaxCells:
		f.failf("--all, --distance and --per-distance need a board of at most %d cells; use --scramble at %v", rank.MaxCells, shape)
	case spec.Count == 0 && spec.Format.Header != format.Count:
		f.failf("this format has no count, so it cannot hold 0 boards")
	case spec.Format.Header == format.Side && !shape.IsSquare():
		f.failf("the %s format holds only square boards", spec.Format.Name)
	}
	return o
}

func generate(ctx context.Context, s *answer.Session, o *genOptions) error {
	spec := &o.spec
	g, err := gen.New(ctx, *spec, s.Engine)
	if errors.Is(err, gen.ErrNoBoards) {
		return fault.Usagef("no %v board is %s moves from the goal; batch levels shows the distances", spec.Shape, o.distances)
	} else if err != nil {
		return err
	}
	if spec.Format.Header == format.Side && g.Count != 1 {
		return fault.Usagef("the %s format holds one board, not %d", spec.Format.Name, g.Count)
	}
	if o.tellsSeed {
		s.Out.Line(fmt.Sprintf("batch: seed %d", spec.Seed))
	}
	if o.suiteDir != "" {
		return suite.Write(ctx, s, suite.Spec{
			Format: spec.Format, Shape: spec.Shape, Goal: o.Goal.At(spec.Shape), DrawsGoals: spec.Goal == nil, Seed: spec.Seed, PerFile: int(spec.Count),
		}, o.suiteDir)
	}
	if len(g.Short) > 0 {
		s.Out.Note(fmt.Sprintf("fewer than %s lie at distance %s, so all of those are written", quote.Count(spec.PerDistance, "board"), gen.ListDistances(g.Short)))
	}

	output, err := s.CreateOutput(o.path)
	if err != nil {
		return err
	}
	defer output.Discard()
	var written atomic.Int64
	start := time.Now()
	defer s.Out.Track(func() string {
		return console.ProgressLine("gen", "boards", written.Load(), g.Count, time.Since(start))
	})()
	s.WorkersUsed, err = g.Write(ctx, output, s.Engine.Workers, func(boards int64) { written.Add(boards) })
	s.Totals.Boards, s.Bytes = written.Load(), output.Written()
	if err != nil {
		return err
	}
	return output.Commit()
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
