package main

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/judge"
	"batch/internal/quote"
)

func checkCommand(out *console) *cli.Command {
	return &cli.Command{
		Name: "check", Usage: "judge somebody's answers", ArgsUsage: "INPUT OUTPUT | DIR...",
		Description: "Either file may be -. For a folder, judges the .ans, or else .out, of every .in below it.\n\n" + examples(
			"./my-solution < big.in | batch check big.in -",
			"batch check tests --answers student/out --junit report.xml",
			"batch check --protocol kattis 1.in 1.ans feedback/ < 1.out"),
		Flags: append(withCommonFlags(
			workersFlag(), formatFlag(),
			option("print", "", "answers are `WHAT`: moves or path (default: the format's answer)"),
			toggle("exact", "", "count letter case and spacing too"),
			toggle("optimal", "", "demand shortest paths even where the judge does not"),
			option("ext", "", "in folders, judge files with extension `EXT`"),
			option("answers", "", "in folders, read answers from the parallel tree `DIR`"),
			option("junit", "", "write a JUnit report to `FILE`"),
			toggle("github", "", "add GitHub Actions annotations"),
			maxErrorsFlag(), timeLimitFlag(),
			&cli.BoolFlag{Name: "appes", Hidden: true}, &cli.BoolFlag{Name: "APPES", Hidden: true},
		), protocolFlags()...),
		Action: func(c *cli.Context) error { return check(newSession(c, out)) },
	}
}

// submission is an output to judge, and how strictly.
type submission struct {
	path                    string
	exactCase, exactSpacing bool
}

func (s *session) submission(path string) submission {
	return submission{path, s.Bool("exact"), s.Bool("exact")}
}

func check(s *session) error {
	f := &s.flagReader
	s.print = parsed(f, "print", "", oneOf(format.Moves, format.Path))
	if protocol := s.readProtocol(); protocol != "" {
		return checkByProtocol(s, protocol)
	}
	junit := parsed(f, "junit", "", notEmpty)
	pairs, inFolders, err := findPairs(s)
	var files []string
	for _, pair := range pairs {
		files = append(files, pair.Input, pair.Output)
	}
	f.protectInputs(files, "report", junit)
	if err := s.start(); err != nil {
		return err
	}
	defer s.reportStats()

	report := &checkReport{session: s, inFolders: inFolders}
	if err != nil {
		report.add(&judge.Result{Input: s.Args().First(), Err: err})
	}
	for _, pair := range pairs {
		result := judge.Result{Input: pair.Input, Output: pair.Output, Missing: true}
		if !pair.Missing {
			result = s.judge(pair.Input, s.submission(pair.Output))[0]
		}
		report.add(&result)
	}
	return report.finish(junit)
}

// findPairs turns the arguments into pairs of files.
func findPairs(s *session) (pairs []judge.Pair, inFolders bool, err error) {
	f, args := &s.flagReader, s.Args().Slice()
	isDir := func(path string) bool { info, err := os.Stat(path); return err == nil && info.IsDir() }
	if len(args) == 2 && !isDir(args[0]) {
		if args[0] == stdinPath && args[1] == stdinPath {
			f.failf("INPUT and OUTPUT cannot both be standard input")
		} else if s.IsSet("ext") || s.IsSet("answers") {
			f.failf("--ext and --answers are for folders")
		}
		return []judge.Pair{{Input: args[0], Output: args[1]}}, false, nil
	}
	isFile := func(path string) bool {
		_, err := os.Stat(path)
		return path == stdinPath || err == nil && !isDir(path)
	}
	if len(args) == 0 || slices.ContainsFunc(args, isFile) {
		f.failf("check takes INPUT and OUTPUT, or folders; see batch check --help")
	}
	extensions, answers := []string{"ans", "out"}, parsed(f, "answers", "", notEmpty)
	if s.IsSet("ext") {
		extensions = []string{parsed(f, "ext", "", parseExtension)}
	}
	if answers != "" && len(args) > 1 {
		f.failf("--answers stands beside one folder, not %d", len(args))
	}
	for i := 0; i < len(args) && f.err == nil; i++ {
		found, err := judge.FindPairs(args[i], answers, extensions)
		if err != nil {
			return nil, true, err
		}
		pairs = append(pairs, found...)
	}
	return pairs, true, nil
}

// judge solves an input once, and returns a result for each submission.
func (s *session) judge(input string, submissions ...submission) []judge.Result {
	start := time.Now()
	var checkers []*judge.Checker
	err := s.withSource(input, s.readOptions(), func(source *io.Source) error {
		request := s.request(source)
		rules := judge.Rules{
			Shape: source.Shape, Goal: request.Goal, Wording: request.Wording,
			Paths: s.format.Paths, MaxShown: s.maxErrors,
		}
		if s.Bool("optimal") && rules.Paths != format.FirstShortest {
			rules.Paths = format.AnyShortest
		}
		for _, sub := range submissions {
			file, release, err := openFile(sub.path)
			if err != nil {
				return err
			}
			defer release()
			rules.ExactCase, rules.ExactSpacing = sub.exactCase, sub.exactSpacing
			checkers = append(checkers, judge.NewChecker(file, displayName(sub.path), rules))
		}
		task := s.engine.NewTask(s.Context.Context, source, request)
		err := s.runJob(source, task.Job(s.config.Workers, func(batches []io.Batch, text []byte) (err error) {
			for i := 0; i < len(checkers) && err == nil; i++ {
				err = checkers[i].Check(batches, text)
			}
			return err
		}))
		for i := 0; i < len(checkers) && err == nil; i++ {
			err = checkers[i].Finish()
		}
		s.stats.solves, s.stats.unsolvable = true, s.stats.unsolvable+task.Unsolvable()
		return err
	})
	results := make([]judge.Result, len(submissions))
	for i, sub := range submissions {
		results[i] = judge.Result{Input: displayName(input), Output: displayName(sub.path), Err: err, Took: time.Since(start)}
		if i < len(checkers) {
			results[i].Boards, results[i].Wrong, results[i].Shown = checkers[i].Boards, checkers[i].Wrong, checkers[i].Shown
		}
	}
	return results
}

// checkReport prints results as they come, and the reports for machines at the end.
type checkReport struct {
	*session
	inFolders bool
	results   []judge.Result
	failed    int
	worst     exit
	writeErr  error
}

func (r *checkReport) write(text string) {
	if _, err := r.out.stdout().Write([]byte(text)); err != nil {
		r.writeErr = io.Failed("write", "<stdout>", err)
	}
}

func (r *checkReport) add(result *judge.Result) {
	r.results = append(r.results, *result)
	if result.Output != "" && (result.Err == nil || r.inFolders || result.Wrong > 0) {
		r.write(result.Report())
	}
	if result.Err != nil {
		r.out.error(result.Err)
	}
	if !result.Passed() {
		r.failed++
		r.worst = max(r.worst, exitWrong, statusOf(result.Err))
	}
}

func (r *checkReport) finish(junit string) error {
	if r.inFolders && r.results[0].Output != "" {
		r.write(fmt.Sprintf("%s: %d passed, %d failed\n", quote.Count(int64(len(r.results)), "file"), len(r.results)-r.failed, r.failed))
	}
	if r.Bool("github") {
		r.write(judge.Annotations(r.results))
	}
	if junit != "" {
		text, err := judge.JUnit(r.results)
		if err == nil {
			err = writeFile(junit, text)
		}
		if err != nil {
			return err
		}
	}
	if r.writeErr != nil {
		return r.writeErr
	}
	return r.worst
}
