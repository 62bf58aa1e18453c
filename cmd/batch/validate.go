package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/cases"
	"batch/internal/sys/quote"
)

func validateCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "validate", Usage: "hold input files to a format's exact layout", ArgsUsage: "[FILE...]",
		Description: "Accepts only the layout that gen writes, and prints nothing if all is well.\n\n" + examples(
			"batch validate -f boj11112 --max-boards 100 tests/*.in",
			"batch validate -f boj11112 --protocol kattis < 1.in"),
		Flags: slices.Concat([]cli.Flag{
			formatFlag("demand the format `NAME`; see batch formats"),
			option("max-boards", "", "allow at most `N` boards in a file"),
			option("min-boards", "", "demand at least `N` boards in a file"),
		}, boardFlags(true), protocolFlags(), []cli.Flag{workersFlag()}, resourceFlags()),
		Action: action(out, readValidate, validate),
	}
}

type validateOptions struct {
	common
	files                []string
	minBoards, maxBoards int64
	protocol             protocol
}

func readValidate(f *flagReader) *validateOptions {
	o := &validateOptions{
		common: readCommonAndWorkers(f), files: f.filesOrStdin(),
		minBoards: parsed(f, "min-boards", 0, atLeast(0)), maxBoards: parsed(f, "max-boards", 0, atLeast(1)),
	}
	o.protocol = readProtocol(f, &o.common)
	r := &o.reading
	if r.Format.Name == format.Auto && !f.IsSet("size") {
		f.failf("validate needs --format, or --size for gen's default layout; see batch formats")
	} else if o.maxBoards > 0 && o.minBoards > o.maxBoards {
		f.failf("--min-boards is more than --max-boards")
	}
	r.Format, r.Strict, r.IgnoreGoals = r.Format.ForWriting(r.Shape), true, false
	return o
}

func validate(s *session, o *validateOptions) (err error) {
	reading := s.readOptions()
	reading.Verbatim, reading.MaxBoards = o.protocol != "", o.maxBoards
	for i := 0; i < len(o.files) && err == nil; i++ {
		err = s.withSource(o.files[i], reading, func(source *io.Source) error { return s.validateSource(source, o.minBoards) })
	}
	switch {
	case o.protocol != kattis:
		return err // conclude words it for testlib
	case err == nil:
		return kattisAccepted
	case statusOf(err) == exitBadInput:
		s.out.Error(err)
		return kattisWrong
	}
	return err
}

func (s *session) validateSource(source *io.Source, minBoards int64) error {
	var countBoards io.Step[int64] = func(_ context.Context, b *cases.Batch, boards *int64) (full bool, err error) {
		*boards += int64(b.Len)
		return false, nil
	}
	err := s.follow(source, func(count func(int64)) error {
		return io.Run(s.ctx, source, io.Job[int64]{
			Workers: s.workers, NewStep: func() io.Step[int64] { return countBoards },
			Deliver: func(boards *int64) error {
				count(*boards)
				*boards = 0
				return nil
			},
		})
	})
	if err == nil && source.Boards() < minBoards {
		message := fmt.Sprintf("it has %s, but at least %d are demanded", quote.Count(source.Boards(), "board"), minBoards)
		return &fault.Input{Name: source.Name, Position: fault.Position{Line: 1, Column: 1}, Message: message}
	}
	return err
}
