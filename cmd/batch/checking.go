package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"batch/internal/answer"
	"batch/internal/check"
	"batch/internal/check/shrink"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/io/folder"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
)

// checking is one run of check, and what it has reported.
type checking struct {
	*answer.Session
	*checkOptions
	stdout    answer.RowsOutput
	isList    bool
	detail    check.Detail
	latest    []check.Result // of the input that has the turn, once it has any
	standings check.Standings
	worst     exit
	writeErr  error
}

func (c *checking) checker(v *answer.Visit) *check.Checker {
	return &check.Checker{Visit: v, Options: &c.Options, Stdout: &c.stdout}
}

func checkAll(ctx context.Context, s *answer.Session, o *checkOptions) error {
	c := &checking{Session: s, checkOptions: o, isList: !folder.IsOneFile(o.inputs)}
	c.stdout.File = outfile.Stdout(s.Out.Stdout())
	if o.protocol == kattis {
		return c.runForKattis(ctx)
	}
	if o.protocol == testlib {
		return c.runForTestlib(ctx)
	}
	if len(o.Commands) > 0 {
		c.prepareToRun()
	}
	if o.shrunk != "" {
		return c.checkAndShrink(ctx)
	}
	return c.checkEach(ctx)
}

func (c *checking) checkAndShrink(ctx context.Context) error {
	shrinker, err := shrink.New(c.shrunk)
	if err != nil {
		return err
	}
	defer shrinker.Close()
	c.AfterRun = shrinker.Hear
	status := c.checkEach(ctx)
	if !fault.Is[exit](status) {
		return status
	}
	told, err := shrinker.Write(ctx, c.Session, c.Options)
	c.tell(told)
	return cmp.Or(err, c.writeErr, status)
}

func (c *checking) checkEach(ctx context.Context) error {
	c.Report.IsWanted = c.Report.IsWanted || c.github || c.junit != ""
	if err := c.Each(ctx, c.inputs, answer.Visitor{Read: c.judge, Conclude: c.conclude}); err != nil {
		return err
	}
	if failed := c.Report.FailedFiles(); len(c.Commands) > 1 {
		c.tell(c.standings.Table())
	} else if c.isList {
		c.tell(fmt.Sprintf("%s: %d passed, %d failed\n", quote.Count(int64(len(c.inputs)), "file"), len(c.inputs)-failed, failed))
	}
	if err := c.writeReports(); err != nil {
		return err
	}
	return cmp.Or[error](c.writeErr, c.worst)
}

func (c *checking) prepareToRun() {
	suspendProgramsToo()
	c.standings = check.NewStandings(c.Commands)
	if len(c.Commands) > 1 {
		c.detail = check.WithProgram
	} else if console.IsTerminal(os.Stdout) {
		c.detail = check.WithUsage
	}
	if c.hasOwnLimits {
		c.Out.Note("--time-limit and --memory are batch's own limits; the program's are --timeout and --memory-limit")
	}
}

func (c *checking) judge(ctx context.Context, v *answer.Visit) error {
	results := c.checker(v).Judge(ctx, c.answers[v.Index])
	v.Tell(func() { c.latest = results })
	return results[0].Err // they all have the same
}

// tell prints lines for a person. They make way for rows and for JSON.
func (c *checking) tell(text string) {
	if len(c.Fields) > 0 || c.report == outfile.StdoutPath {
		for line := range strings.Lines(text) {
			c.Out.Line(strings.TrimSuffix(line, "\n"))
		}
	} else if err := c.stdout.Add([]byte(text)); err != nil {
		c.writeErr = err
	}
}

func (c *checking) conclude(v *answer.Visit, err error) error {
	if fault.Is[*fault.Usage](err) || isClosedPipe(err) {
		return err
	}
	results := c.latest
	c.latest = nil
	if results == nil {
		results = c.checker(v).Unjudged(c.answers[v.Index])
	}
	for i := range results {
		result := &results[i]
		if err != nil {
			result.Err = errors.New(explain(err)) // the verdict gives the advice too
		}
		if isRepeat := c.standings.Add(i, result); !isRepeat {
			c.tellResult(result)
		}
		if !result.Passed() {
			c.worst = max(c.worst, exitWrong, statusOf(err))
		}
	}
	check.Enter(results, &v.Entry)
	if err != nil {
		c.Out.Error(err)
	}
	return nil
}

func (c *checking) tellResult(result *check.Result) {
	switch {
	case result.Err != nil && !c.isList && result.Wrong == 0:
	case len(c.Fields) > 0:
		c.tell(result.Verdict(c.detail))
	default:
		c.tell(result.Mismatches() + result.Verdict(c.detail))
	}
	if result.Hint != nil {
		c.Out.Note(quote.Name(result.Name()) + ": " + explain(result.Hint))
	}
}

// writeReports writes those for machines, but for the JSON.
func (c *checking) writeReports() error {
	if c.github {
		c.tell(c.Report.Annotations())
	}
	if c.junit == "" {
		return nil
	}
	text, err := c.Report.JUnit()
	if err != nil {
		return err
	}
	return outfile.WriteFile(c.junit, text)
}
