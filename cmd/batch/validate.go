package main

import (
	"math"

	"github.com/urfave/cli/v2"

	"batch/internal/format"
	"batch/internal/io"
)

func validateCommand(out *console) *cli.Command {
	return &cli.Command{
		Name: "validate", Usage: "hold input files to a judge's exact layout", ArgsUsage: "[FILE...]",
		Description: "Accepts only the layout that gen writes, and prints nothing if all is well.\n\n" + examples(
			"batch validate -f boj11112 --max-boards 100 tests/*.in",
			"batch validate -f boj11112 --protocol kattis < 1.in"),
		Flags: append(withCommonFlags(
			option("format", "f", "the judge's format, by `NAME`; see batch formats"),
			option("max-boards", "", "allow at most `N` boards in a file"),
			workersFlag(),
		), protocolFlags()...),
		Action: func(c *cli.Context) error { return validate(newSession(c, out)) },
	}
}

func validate(s *session) error {
	f, o := &s.flagReader, s.readOptions()
	protocol := s.readProtocol()
	if s.format.Name == format.Auto && !s.IsSet("size") {
		f.failf("validate needs --format, or --size for gen's default layout; see batch formats")
	}
	o.Format, o.Strict, o.Verbatim = s.format.ForWriting(s.shape), true, protocol != ""
	o.MaxBoards = parsed(f, "max-boards", 0, between(1, math.MaxInt64))
	if err := s.start(); err != nil {
		return err
	}
	defer s.reportStats()
	var err error
	for _, path := range s.filesOrStdin() {
		if err == nil {
			err = s.withSource(path, o, func(source *io.Source) error { return s.runJob(source, io.Job{Workers: s.config.Workers}) })
		}
	}
	switch {
	case protocol != kattis:
		return err // conclude words it for testlib
	case err == nil:
		return kattisAccepted
	case statusOf(err) == exitBadInput:
		s.out.error(err)
		return kattisWrong
	}
	return err
}
