package main

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/check"
	"batch/internal/sys/infile"
	"batch/internal/sys/links"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
)

// protocol is the way that a contest system calls validators and checkers.
type protocol string

const (
	kattis  protocol = "kattis"
	testlib protocol = "testlib"
)

const (
	kattisAccepted exit = 42
	kattisWrong    exit = 43

	testlibFail = exit(check.TestlibFail)
)

// The files in Kattis's feedback folder.
const kattisMessage, kattisError = "judgemessage.txt", "judgeerror.txt"

func protocolFlags() []cli.Flag {
	flags := []cli.Flag{offer(option("protocol", "", "take the arguments, and give the exit statuses, of `SYSTEM`: kattis or testlib"), kattis, testlib)}
	for _, ignored := range []string{"testset", "group", "testOverviewLogFileName", "testMarkupFileName", "testCase", "testCaseFileName"} {
		flags = append(flags, &cli.StringFlag{Name: ignored, Hidden: true})
	}
	return flags
}

func readProtocol(f *flagReader, c *common) protocol {
	p := parsed(f, "protocol", "", oneOf(kattis, testlib))
	c.quiet = c.quiet || p == testlib // its verdict is the one line on standard error
	return p
}

// asksForTestlib looks at the raw arguments, since even ones that do not parse must fail testlib's way.
func asksForTestlib(args []string) bool {
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		if !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		if (name == "--protocol" || name == "-protocol") && strings.EqualFold(value, string(testlib)) {
			return true
		}
	}
	return false
}

func (o *checkOptions) checkProtocolArguments(f *flagReader) {
	o.MaxErrors = max(o.MaxErrors, 1)
	switch args := o.args; {
	case o.protocol == kattis && (len(args) < 3 || args[0] == infile.Stdin || args[1] == infile.Stdin):
		f.failf("with --protocol kattis the call is: batch check IN ANS FEEDBACK_DIR [ARG...] < OUT")
	case o.protocol == kattis:
		args[2] = links.Joinable(args[2])
		inputs := []string{args[0], args[1], infile.Stdin}
		f.fail(outfile.CheckDistinct(inputs, filepath.Join(args[2], kattisMessage), filepath.Join(args[2], kattisError)))
	case len(args) < 2 || len(args) > 4:
		f.failf("with --protocol testlib the call is: batch check IN OUT [ANS [REPORT [-appes]]]")
	case len(args) == 4:
		f.fail(outfile.CheckDistinct(args[:3], args[3]))
	}
}

func (c *checking) runForKattis(ctx context.Context) error {
	input, jury, feedback, extra := c.flags.args[0], c.flags.args[1], c.flags.args[2], c.flags.args[3:]
	checker := c.Checker(&answer.Visit{Session: c.Session})
	contestant := checker.Submission(infile.Stdin)
	contestant.ExactCase = contestant.ExactCase || slices.Contains(extra, "case_sensitive")
	contestant.ExactSpacing = contestant.ExactSpacing || slices.Contains(extra, "space_change_sensitive")
	result, err := checker.JudgeBesideJury(ctx, input, contestant, jury)
	switch {
	case err != nil:
		_ = outfile.WriteFile(filepath.Join(feedback, kattisError), []byte(quote.Line(explain(err))+"\n")) // err itself is reported
		return err
	case result.Passed():
		return kattisAccepted
	}
	if err := outfile.WriteFile(filepath.Join(feedback, kattisMessage), []byte(result.Mismatches()+result.Verdict(check.PassOrFail))); err != nil {
		return err
	}
	return kattisWrong
}

func (c *checking) runForTestlib(ctx context.Context) error {
	input, output, jury := c.flags.args[0], c.flags.args[1], c.flags.args[2:min(3, len(c.flags.args))]
	verdict := c.Checker(&answer.Visit{Session: c.Session}).JudgeForTestlib(ctx, input, output, jury...)
	if len(c.flags.args) < 4 {
		c.Out.Line(verdict.Line())
	} else if err := outfile.WriteFile(c.flags.args[3], verdict.Report(c.flags.asXML)); err != nil {
		return err
	}
	return exit(verdict.Status)
}
