package main

import (
	"cmp"
	"context"
	"os"

	"batch/internal/answer"
	"batch/internal/check"
	"batch/internal/check/shrink"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/sys/outfile"
)

// checking is one run of check, and its status so far.
type checking struct {
	check.Judging
	flags *checkOptions
	worst exit
}

func checkAll(ctx context.Context, s *answer.Session, o *checkOptions) error {
	c := &checking{flags: o, Judging: check.Judging{Session: s, Options: &o.Options, Inputs: o.inputs, Answers: o.answers}}
	c.Stdout.File = outfile.Stdout(s.Out.Stdout())
	c.IsStdoutTaken = len(o.Fields) > 0 || o.report == outfile.StdoutPath
	c.OnFailure = func(err error) { c.worst = max(c.worst, exitWrong, statusOf(err)) }
	c.EndsRun = func(err error) bool { return fault.Is[*fault.Usage](err) || isClosedPipe(err) }
	if len(o.Commands) > 0 {
		c.prepareToRun()
	}
	var err error
	switch {
	case o.protocol == kattis:
		return c.runForKattis(ctx)
	case o.protocol == testlib:
		return c.runForTestlib(ctx)
	case o.shrunk != "":
		err = c.judgeAndShrink(ctx)
	default:
		err = c.judgeAndReport(ctx)
	}
	return cmp.Or[error](err, c.WriteErr, c.worst)
}

func (c *checking) prepareToRun() {
	suspendProgramsToo()
	if len(c.Commands) > 1 {
		c.Detail = check.WithProgram
	} else if console.IsTerminal(os.Stdout) {
		c.Detail = check.WithUsage
	}
	if own := c.flags.engine; own.TimeLimit > 0 || own.Memory > 0 {
		c.Out.Note("--time-limit and --memory are batch's own limits; the program's are --timeout and --memory-limit")
	}
}

func (c *checking) judgeAndShrink(ctx context.Context) error {
	shrinker, err := shrink.New(c.flags.shrunk)
	if err != nil {
		return err
	}
	defer shrinker.Close()
	c.AfterRun = shrinker.Hear
	if err := c.judgeAndReport(ctx); err != nil {
		return err
	}
	told, err := shrinker.Write(ctx, c.Session, *c.Options)
	if err == nil {
		c.Tell(told)
	}
	return err
}

// judgeAndReport writes the reports for machines, but for the JSON.
func (c *checking) judgeAndReport(ctx context.Context) error {
	c.Report.IsWanted = c.Report.IsWanted || c.flags.github || c.flags.junit != ""
	if err := c.Run(ctx); err != nil {
		return err
	}
	if c.flags.github {
		c.Tell(c.Report.Annotations())
	}
	if c.flags.junit == "" {
		return nil
	}
	text, err := c.Report.JUnit()
	if err != nil {
		return err
	}
	return outfile.WriteFile(c.flags.junit, text)
}
