package main

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/check"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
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
		Action: action(out, readCheck, func(s *session, o *checkOptions) error { return (&checking{session: s, checkOptions: o}).run() }),
	}
}

type checkOptions struct {
	options common
	args    []string

	byLines, exact, optimal, anyLength bool
	command                            string // to run
	timeout                            time.Duration
	names                              []string // of the fields to add
	fields                             []check.Field

	extensions []string // of answer files
	answersDir string
	junit      string
	github     bool
	protocol   protocol
	asXML      bool // testlib's -appes
}

func (o *checkOptions) shared() *common { return &o.options }

// hasOutputs reports whether answers come from files of their own.
func (o *checkOptions) hasOutputs() bool {
	return o.command == "" && o.options.reading.AnswerColumn == ""
}

func readCheck(f *flagReader) *checkOptions {
	o := &checkOptions{
		options: readCommonAndWorkers(f), args: f.files(),
		exact: f.Bool("exact"), optimal: f.Bool("optimal"), anyLength: f.Bool("any-length"),
		command: f.once("run"), timeout: parsed(f, "timeout", defaultTimeout, parseTimeLimit),
		extensions: []string{"ans", "out"}, answersDir: f.once("answers"),
		junit: f.text("junit"), github: f.Bool("github"), asXML: f.Bool("appes") || f.Bool("APPES"),
	}
	c := &o.options
	o.protocol = readProtocol(f, c)
	o.names, o.fields = addedFields(f, check.AllFields())
	c.reading.AnswerColumn, c.reading.PreferRows = f.text("answer-column"), len(o.fields) > 0
	c.print = parsed(f, "print", "", oneOf(format.Moves, format.Path))
	o.byLines = f.Bool("lines") || c.notation == format.Numbers || c.reading.AnswerColumn != ""
	own := c.reading.Format.Wording.Print
	if speaksOfPaths := o.anyLength || c.notation != ""; c.print == "" && speaksOfPaths && own == format.Moves {
		c.print = format.Path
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
	case o.byLines && o.exact:
		f.failf("--exact does not go with answers that are read a line or a field at a time")
	case o.byLines && c.print == "" && own == format.MovesAndPath:
		f.failf("an answer of this format takes two lines; give --print moves or --print path")
	case c.reading.AnswerColumn != "" && c.reading.Format.Rows == format.LineRows:
		f.failf("--format lines has no columns")
	case o.protocol != "":
		o.checkProtocolArguments(f)
	default:
		o.checkArguments(f)
	}
	return o
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isOnePair reports whether the arguments are INPUT and OUTPUT.
func (o *checkOptions) isOnePair() bool {
	return o.hasOutputs() && len(o.args) == 2 && !isDir(o.args[0])
}

func (o *checkOptions) checkArguments(f *flagReader) {
	isFile := func(path string) bool {
		_, err := os.Stat(path)
		return path == stdinPath || err == nil && !isDir(path)
	}
	switch {
	case o.isOnePair() && o.args[0] == stdinPath && o.args[1] == stdinPath:
		f.failf("INPUT and OUTPUT cannot both be standard input")
	case o.isOnePair() && (f.IsSet("ext") || o.answersDir != ""):
		f.failf("--ext and --answers are for folders")
	case o.isOnePair():
	case len(o.args) == 0 && o.command != "":
		f.failf("check --run takes inputs or folders; see batch check --help")
	case len(o.args) == 0 && !o.hasOutputs():
		o.args = []string{stdinPath}
	case o.hasOutputs() && (len(o.args) == 0 || slices.ContainsFunc(o.args, isFile)):
		f.failf("check takes INPUT and OUTPUT, or folders; see batch check --help")
	case o.answersDir != "" && len(o.args) > 1:
		f.failf("--answers stands beside one folder, not %d", len(o.args))
	}
}

// findPairs turns the arguments into pairs of files.
func (o *checkOptions) findPairs() (pairs []check.Pair, err error) {
	if o.isOnePair() {
		return []check.Pair{{Input: o.args[0], Output: o.args[1]}}, nil
	}
	for _, arg := range o.args {
		found, folder := []check.Pair{{Input: arg, Output: arg}}, check.Folder{Dir: arg, Answers: o.answersDir}
		if o.hasOutputs() {
			folder.Extensions = o.extensions
		}
		if o.hasOutputs() || isDir(arg) {
			if found, err = folder.Pairs(); err != nil {
				return nil, err
			}
		}
		pairs = append(pairs, found...)
	}
	return pairs, nil
}

// checking is one run of check.
type checking struct {
	*session
	*checkOptions
	stdout   rowsOutput
	results  []check.Result
	failed   int
	worst    exit
	writeErr error
}

func (c *checking) run() error {
	if c.protocol != "" {
		return c.runByProtocol()
	}
	pairs, err := c.findPairs()
	var files []string
	for _, pair := range pairs {
		files = append(files, pair.Input, pair.Output)
	}
	if err := protectInputs(files, "report", c.junit); err != nil {
		return err
	}
	c.stdout.output = outfile.Stdout(c.out.Stdout())
	isList := !c.isOnePair() && (len(c.args) > 1 || isDir(c.args[0]) || c.hasOutputs())
	if err != nil {
		c.add(&check.Result{Input: c.args[0], Err: err}, false)
	}
	for _, pair := range pairs {
		result := c.judgePair(pair)
		if is[*fault.Usage](result.Err) || isClosedPipe(result.Err) {
			return result.Err
		}
		c.add(&result, isList)
	}
	if isList && len(pairs) > 0 {
		c.report(quote.Count(int64(len(pairs)), "file") + ": " + strconv.Itoa(len(pairs)-c.failed) + " passed, " + strconv.Itoa(c.failed) + " failed\n")
	}
	return c.finish()
}

// report prints lines for a person. They make way for rows.
func (c *checking) report(text string) {
	if len(c.fields) > 0 {
		c.out.Line(strings.TrimSuffix(text, "\n"))
	} else if err := c.stdout.write([]byte(text)); err != nil {
		c.writeErr = err
	}
}

func (c *checking) add(result *check.Result, isList bool) {
	c.results = append(c.results, *result)
	switch {
	case result.Err != nil && !isList && result.Wrong == 0:
	case len(c.fields) > 0:
		c.report(result.Verdict())
	default:
		c.report(result.Report())
	}
	if result.Err != nil {
		c.out.Error(result.Err)
	}
	if !result.Passed() {
		c.failed++
		c.worst = max(c.worst, exitWrong, statusOf(result.Err))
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
