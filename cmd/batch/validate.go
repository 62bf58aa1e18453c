package main

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/folder"
)

func validateCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "validate", Usage: "hold input files to a format's exact layout", ArgsUsage: "[FILE|DIR...]",
		Description: "Accepts only the layout that gen writes, and prints nothing if all is well.\n\n" + examples(
			"batch validate -f boj11112 --max-boards 100 tests",
			"batch validate -f boj11112 --protocol kattis < 1.in"),
		Flags: slices.Concat([]cli.Flag{
			formatFlag("demand the format `NAME`; see batch formats"),
			option("max-boards", "", "allow at most `N` boards in a file"),
			option("min-boards", "", "demand at least `N` boards in a file"),
		}, boardFlags(true), protocolFlags(), []cli.Flag{jsonFlag(), workersFlag()}, resourceFlags()),
		Action: action(out, readValidate, validate),
	}
}

type validateOptions struct {
	common
	inputs               []folder.Input
	minBoards, maxBoards int64
	protocol             protocol
}

func readValidate(f *flagReader) *validateOptions {
	o := &validateOptions{
		common: readCommonAndWorkers(f), inputs: f.inputs(),
		minBoards: parsed(f, "min-boards", 0, atLeast(0)), maxBoards: parsed(f, "max-boards", 0, atLeast(1)),
	}
	o.protocol = readProtocol(f, &o.common)
	r := &o.Reading
	if r.Format.Name == format.Auto && !f.IsSet("size") {
		f.failf("validate needs --format, or --size for gen's default layout; see batch formats")
	} else if o.maxBoards > 0 && o.minBoards > o.maxBoards {
		f.failf("--min-boards is more than --max-boards")
	}
	r.Format, r.Strict, r.IgnoreGoals = r.Format.ForWriting(r.Shape), true, false
	o.checkOutputs(f, folder.Paths(o.inputs))
	return o
}

func validate(ctx context.Context, s *answer.Session, o *validateOptions) error {
	reading := s.ReadOptions()
	reading.Verbatim, reading.MaxBoards = o.protocol != "", o.maxBoards
	failures := tally{Session: s}
	err := s.Each(ctx, o.inputs, answer.Visitor{
		Read: func(ctx context.Context, v *answer.Visit) error {
			return v.WithSource(v.Input.Path, reading, func(source *io.Source) error { return v.Validate(ctx, source, o.minBoards) })
		},
		Conclude: func(_ *answer.Visit, err error) error {
			if err == nil || o.protocol != "" { // which has room for one verdict
				return err
			}
			failures.addShown(err)
			return nil
		},
	})
	switch {
	case o.protocol != kattis:
		return failures.end(err, true) // conclude words it for testlib
	case err == nil:
		return kattisAccepted
	case statusOf(err) == exitBadInput:
		s.Out.Error(err)
		return kattisWrong
	}
	return err
}
