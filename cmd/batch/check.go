package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/check"
	"batch/internal/check/reply"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/sys/infile"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
)

const defaultTimeout = 10 * time.Second

func checkCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "check", Usage: "judge somebody's answers", ArgsUsage: "INPUT OUTPUT | DIR...",
		Description: "Either file may be -. For a folder, judges the .ans, or else .out, of every .in below it. " +
			"With --run or --answer-column there is no OUTPUT.\n\n" + examples(
			"batch check tests --run ./my-solution --timeout 2s --junit report.xml",
			"./my-solution < big.in | batch check big.in -",
			"batch check replies.jsonl --answer-column reply --print path --add verdict",
			"batch check --protocol kattis 1.in 1.ans feedback/ < 1.out"),
		Flags: slices.Concat([]cli.Flag{
			inputFormatFlag(),
			repeatable("run", "", "run the shell `COMMAND` on each input, and judge what it prints"),
			option("timeout", "", "with --run, allow `DURATION` for each input; 0 for none (default: 10s)"),
			offer(option("print", "", "answers are `WHAT`: moves or path (default: the format's answer)"), format.Moves, format.Path),
			toggle("lines", "", "line k of OUTPUT answers board k, and is read tolerantly"),
			option("answer-column", "", "the answers are the field `NAME` of INPUT's own rows"),
			option("extract", "", "judge only the last match of `REGEX` in each answer, or its first group"),
			offer(repeatable("add", "", "write each row back with `FIELDS`, in place of the report: "+strings.Join(words(check.AllFields()), ", ")), check.AllFields()...),
			option("junit", "", "write a JUnit report to `FILE`"),
			toggle("github", "", "add GitHub Actions annotations"),
		}, boardFlags(true), []cli.Flag{
			notationFlag(),
			toggle("any-length", "", "let any path to the goal pass"),
			toggle("optimal", "", "demand shortest paths even where the judge does not"),
			toggle("exact", "", "count letter case and spacing too"),
			option("ext", "", "in folders, judge files with extension `EXT`"),
			repeatable("answers", "", "in folders, read answers from the parallel tree `DIR`"),
			&cli.BoolFlag{Name: "appes", Hidden: true}, &cli.BoolFlag{Name: "APPES", Hidden: true},
		}, protocolFlags(), readingFlags(), []cli.Flag{workersFlag(), maxErrorsFlag(), timeLimitFlag()}, resourceFlags()),
		Action: action(out, readCheck, checkAll),
	}
}

type checkOptions struct {
	common
	check.Options
	args []string

	extensions []string // of answer files
	answersDir string
	junit      string
	github     bool
	protocol   protocol
	asXML      bool // testlib's -appes
}

// hasOutputs reports whether answers come from files of their own.
func (o *checkOptions) hasOutputs() bool {
	return o.Command == "" && o.Reading.AnswerColumn == ""
}

func readCheck(f *flagReader) *checkOptions {
	o := &checkOptions{
		common: readCommonAndWorkers(f), args: f.files(),
		Options: check.Options{
			Exact: f.Bool("exact"), Optimal: f.Bool("optimal"), AnyLength: f.Bool("any-length"),
			Command: f.once("run"), Timeout: parsed(f, "timeout", defaultTimeout, parseTimeLimit),
			Extract: parsed(f, "extract", nil, reply.ParsePattern),
		},
		extensions: []string{"ans", "out"}, answersDir: f.once("answers"),
		junit: f.text("junit"), github: f.Bool("github"), asXML: f.Bool("appes") || f.Bool("APPES"),
	}
	c := &o.common
	o.protocol = readProtocol(f, c)
	o.Names, o.Fields = addedFields(f, check.AllFields())
	c.Reading.AnswerColumn, c.Reading.PreferRows = f.text("answer-column"), len(o.Fields) > 0
	c.Print = parsed(f, "print", "", oneOf(format.Moves, format.Path))
	o.ByLines = f.Bool("lines") || c.Notation == format.Numbers || c.Reading.AnswerColumn != "" || o.Extract != nil
	own := c.Reading.Format.Wording.Print
	if speaksOfPaths := o.AnyLength || c.Notation != ""; c.Print == "" && speaksOfPaths && own == format.Moves {
		c.Print = format.Path
	}
	if f.IsSet("ext") {
		o.extensions = []string{parsed(f, "ext", "", parseExtension)}
	}

	f.atMostOne("run", "answer-column")
	f.atMostOne("any-length", "optimal")
	f.excludes("run", "ext", "answers")
	f.excludes("answer-column", "ext", "answers")
	f.excludes("add", "github")
	f.excludes("protocol", "junit", "github", "ext", "answers", "run", "answer-column", "add")
	f.needs("timeout", "run")
	switch {
	case o.ByLines && o.Exact:
		f.failf("--exact does not go with answers that are read a line or a field at a time")
	case o.ByLines && c.Print == "" && own == format.MovesAndPath:
		f.failf("an answer of this format takes two lines; give --print moves or --print path")
	case c.Reading.AnswerColumn != "" && c.Reading.Format.Rows == format.LineRows:
		f.failf("--format lines has no columns")
	case o.protocol != "":
		o.checkProtocolArguments(f)
	default:
		o.checkArguments(f)
	}
	return o
}

// isOnePair reports whether the arguments are INPUT and OUTPUT.
func (o *checkOptions) isOnePair() bool {
	return o.hasOutputs() && len(o.args) == 2 && !infile.IsDir(o.args[0])
}

func (o *checkOptions) checkArguments(f *flagReader) {
	isFile := func(path string) bool {
		_, err := os.Stat(path)
		return path == infile.Stdin || err == nil && !infile.IsDir(path)
	}
	switch {
	case o.isOnePair() && o.args[0] == infile.Stdin && o.args[1] == infile.Stdin:
		f.failf("INPUT and OUTPUT cannot both be standard input")
	case o.isOnePair() && (f.IsSet("ext") || o.answersDir != ""):
		f.failf("--ext and --answers are for folders")
	case o.isOnePair():
	case len(o.args) == 0 && o.Command != "":
		f.failf("check --run takes inputs or folders; see batch check --help")
	case len(o.args) == 0 && !o.hasOutputs():
		o.args = []string{infile.Stdin}
	case o.hasOutputs() && (len(o.args) == 0 || slices.ContainsFunc(o.args, isFile)):
		f.failf("check takes INPUT and OUTPUT, or folders; see batch check --help")
	case o.answersDir != "" && len(o.args) > 1:
		f.failf("--answers stands beside one folder, not %d", len(o.args))
	}
}

// findPairs turns the arguments into pairs of files.
func (o *checkOptions) findPairs() (pairs []check.Pair) {
	if o.isOnePair() {
		return []check.Pair{{Input: o.args[0], Output: o.args[1]}}
	}
	for _, arg := range o.args {
		switch {
		case o.hasOutputs():
			pairs = append(pairs, check.Folder{Dir: arg, Answers: o.answersDir, Extensions: o.extensions}.Pairs()...)
		case infile.IsDir(arg):
			pairs = append(pairs, check.Folder{Dir: arg}.Pairs()...)
		default:
			pairs = append(pairs, check.Pair{Input: arg, Output: arg})
		}
	}
	return pairs
}

// checking is one run of check, and what it has reported.
type checking struct {
	check.Checker
	*checkOptions
	results  []check.Result
	failed   int
	worst    exit
	writeErr error
}

func checkAll(ctx context.Context, s *answer.Session, o *checkOptions) error {
	c := &checking{Checker: check.Checker{Session: s, Options: o.Options}, checkOptions: o}
	if o.protocol == kattis {
		return c.runForKattis(ctx)
	}
	if o.protocol == testlib {
		return c.runForTestlib(ctx)
	}
	pairs := o.findPairs()
	var files []string
	for _, pair := range pairs {
		files = append(files, pair.Input, pair.Output)
	}
	if err := outfile.CheckDistinct(files, outfile.StdoutPath, o.junit); err != nil {
		return err
	}
	if o.Command != "" {
		adoptOrphans()
	}
	c.Stdout.File = outfile.Stdout(s.Out.Stdout())
	isFolder := !o.isOnePair() && infile.IsDir(o.args[0]) && pairs[0].Err == nil
	isList := len(pairs) > 1 || isFolder
	for _, pair := range pairs {
		result := c.JudgePair(ctx, pair)
		if fault.Is[*fault.Usage](result.Err) || isClosedPipe(result.Err) {
			return result.Err
		}
		c.add(&result, isList)
	}
	if isList {
		c.report(fmt.Sprintf("%s: %d passed, %d failed\n", quote.Count(int64(len(pairs)), "file"), len(pairs)-c.failed, c.failed))
	}
	return c.finish()
}

// report prints lines for a person. They make way for rows.
func (c *checking) report(text string) {
	if len(c.Checker.Fields) > 0 {
		c.Out.Line(strings.TrimSuffix(text, "\n"))
	} else if err := c.Stdout.Add([]byte(text)); err != nil {
		c.writeErr = err
	}
}

func (c *checking) add(result *check.Result, isList bool) {
	status := statusOf(result.Err)
	if result.Err != nil {
		result.Err = errors.New(explain(result.Err)) // the reports give the advice too
	}
	c.results = append(c.results, *result)
	switch {
	case result.Err != nil && !isList && result.Wrong == 0:
	case len(c.Checker.Fields) > 0:
		c.report(result.Verdict())
	default:
		c.report(result.Report())
	}
	if result.Hint != nil {
		c.Out.Note(quote.Name(result.Name()) + ": " + explain(result.Hint))
	}
	if result.Err != nil {
		c.Out.Error(result.Err)
	}
	if !result.Passed() {
		c.failed++
		c.worst = max(c.worst, exitWrong, status)
	}
}

// finish writes the reports for machines.
func (c *checking) finish() error {
	if c.github {
		c.report(check.Annotations(c.results))
	}
	if c.junit != "" {
		text, err := check.JUnit(c.results)
		if err == nil {
			err = outfile.WriteFile(c.junit, text)
		}
		if err != nil {
			return err
		}
	}
	if c.writeErr != nil {
		return c.writeErr
	}
	return c.worst
}
