package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"batch/internal/io"
	"batch/internal/judge"
	"batch/internal/quote"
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

	testlibOK         exit = 0
	testlibWrong      exit = 1
	testlibUnreadable exit = 2
	testlibFail       exit = 3
)

func protocolFlags() []cli.Flag {
	flags := []cli.Flag{option("protocol", "", "take the arguments, and give the exit statuses, of `SYSTEM`: kattis or testlib")}
	for _, ignored := range []string{"testset", "group", "testOverviewLogFileName", "testMarkupFileName", "testCase", "testCaseFileName"} {
		flags = append(flags, &cli.StringFlag{Name: ignored, Hidden: true})
	}
	return flags
}

func (s *session) readProtocol() protocol {
	p := parsed(&s.flagReader, "protocol", "", oneOf(kattis, testlib))
	s.out.quiet = s.out.quiet || p == testlib // its verdict is the one line on standard error
	return p
}

// asksForTestlib looks at the raw arguments, since even ones that do not parse must fail testlib's way.
func asksForTestlib(args []string) bool {
	for i, arg := range args {
		if arg == "--protocol=testlib" || arg == string(testlib) && i > 0 && args[i-1] == "--protocol" {
			return true
		}
	}
	return false
}

func checkByProtocol(s *session, p protocol) error {
	for _, name := range []string{"junit", "github", "ext", "answers"} {
		s.atMostOne("protocol", name)
	}
	s.maxErrors = max(s.maxErrors, 1)
	if p == kattis {
		return checkForKattis(s)
	}
	return checkForTestlib(s)
}

// judgeBesideJury judges a contestant. Any fault of the input or of the jury's answers is an error.
func (s *session) judgeBesideJury(input string, contestant submission, jury ...string) (*judge.Result, error) {
	submissions := []submission{contestant}
	for _, path := range jury {
		submissions = append(submissions, submission{path: path})
	}
	results := s.judge(input, submissions...)
	if last := &results[len(results)-1]; last.Err == nil && len(jury) > 0 && last.Wrong > 0 {
		return nil, &juryError{last.Describe(&last.Shown[0])}
	}
	return &results[0], results[0].Err
}

type juryError struct{ mismatch string }

func (e *juryError) Error() string { return "the jury's answer is wrong: " + e.mismatch }

func checkForKattis(s *session) error {
	args := s.Args().Slice()
	if len(args) < 3 || args[0] == stdinPath || args[1] == stdinPath {
		s.failf("with --protocol kattis the call is: batch check IN ANS FEEDBACK_DIR [ARG...] < OUT")
	}
	if err := s.start(); err != nil {
		return err
	}
	contestant := s.submission(stdinPath)
	contestant.exactCase = contestant.exactCase || slices.Contains(args[3:], "case_sensitive")
	contestant.exactSpacing = contestant.exactSpacing || slices.Contains(args[3:], "space_change_sensitive")
	result, err := s.judgeBesideJury(args[0], contestant, args[1])
	switch {
	case err != nil:
		_ = writeFile(filepath.Join(args[2], "judgeerror.txt"), []byte(quote.Line(err.Error())+"\n")) // err itself is reported
		return err
	case result.Passed():
		return kattisAccepted
	}
	if err := writeFile(filepath.Join(args[2], "judgemessage.txt"), []byte(result.Report())); err != nil {
		return err
	}
	return kattisWrong
}

func checkForTestlib(s *session) error {
	args := s.Args().Slice()
	if len(args) < 2 || len(args) > 4 {
		s.failf("with --protocol testlib the call is: batch check IN OUT [ANS [REPORT [-appes]]]")
	} else if len(args) == 4 {
		s.protectInputs(args[:3], "report", args[3])
	}
	if err := s.start(); err != nil {
		return err
	}
	result, err := s.judgeBesideJury(args[0], s.submission(args[1]), args[2:min(3, len(args))]...)
	var failure *io.FileError
	var status exit
	var message string
	switch {
	case errors.As(err, &failure) && failure.Name == displayName(args[1]) && args[1] != args[0]:
		status, message = testlibUnreadable, err.Error()
	case err != nil:
		status, message = testlibFail, err.Error()
	case result.Passed():
		status, message = testlibOK, result.Total()
	case result.Shown[0].Unreadable:
		status, message = testlibUnreadable, result.Describe(&result.Shown[0])
	default:
		status, message = testlibWrong, result.Describe(&result.Shown[0])
	}
	message = quote.Line(message)
	verdict := [...]string{"ok", "wrong answer", "wrong output format", "FAIL"}[status]
	report := fmt.Appendf(nil, "%s %s\n", verdict, message)
	switch {
	case len(args) < 4:
		s.out.line(verdict + " " + message)
		return status
	case s.Bool("appes") || s.Bool("APPES"):
		report = judge.TestlibXML([...]string{"accepted", "wrong-answer", "presentation-error", "fail"}[status], message)
	}
	if err := writeFile(args[3], report); err != nil {
		return err
	}
	return status
}
