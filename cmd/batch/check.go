package main

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/check"
	"batch/internal/check/program"
	"batch/internal/check/reply"
	"batch/internal/console"
	"batch/internal/format"
	"batch/internal/io/folder"
	"batch/internal/sys/infile"
	"batch/internal/sys/links"
	"batch/internal/sys/mem"
	"batch/internal/sys/outfile"
)

const defaultTimeout = 10 * time.Second

func checkCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "check", Usage: "judge somebody's answers", ArgsUsage: "INPUT OUTPUT | DIR...",
		Description: "Either file may be -. For a folder, judges the .ans, or else .out, of every .in below it. " +
			"With --run or --answer-column there is no OUTPUT.\n\n" + examples(
			"batch check tests --run ./my-solution --timeout 2s --junit report.xml",
			"batch check tests --run ./my-solution --shrink small.in",
			"./my-solution < big.in | batch check big.in -",
			"batch check replies.jsonl --answer-column reply --print path --add verdict",
			"batch check --protocol kattis 1.in 1.ans feedback/ < 1.out"),
		Flags: slices.Concat([]cli.Flag{
			inputFormatFlag(),
			repeatable("run", "", "run the shell `COMMAND` on each input, and judge what it prints; repeat it to compare programs"),
			option("timeout", "", "with --run, allow `DURATION` for each input; 0 for none (default: 10s)"),
			option("memory-limit", "", "with --run, allow `SIZE` of resident memory, such as 256M"),
			option("shrink", "", "with --run, write the smallest input found that still fails to `FILE`"),
			offer(option("print", "", "answers are `WHAT`: moves or path (default: the format's answer)"), format.Moves, format.Path),
			toggle("lines", "", "line k of OUTPUT answers board k, and is read tolerantly"),
			option("answer-column", "", "the answers are the field `NAME` of INPUT's own rows"),
			option("extract", "", "judge only the last match of `REGEX` in each answer, or its first group"),
			offer(repeatable("add", "", "write each row back with `FIELDS`, in place of the report: "+strings.Join(words(check.AllFields()), ", ")), check.AllFields()...),
			option("junit", "", "write a JUnit report to `FILE`"), jsonFlag(),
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
	args    []string
	inputs  []folder.Input
	answers []check.Answer // one for each input

	extensions []string // of answer files
	answersDir string
	junit      string
	shrunk     string // the path for the smallest failing input
	github     bool
	protocol   protocol
	asXML      bool // testlib's -appes
}

// hasOutputs reports whether answers come from files of their own.
func (o *checkOptions) hasOutputs() bool {
	return len(o.Commands) == 0 && o.Reading.AnswerColumn == ""
}

func readCheck(f *flagReader) *checkOptions {
	o := &checkOptions{
		common: readCommonAndWorkers(f), args: f.files(),
		Options: check.Options{
			Exact: f.Bool("exact"), Optimal: f.Bool("optimal"), AnyLength: f.Bool("any-length"),
			Commands: f.texts("run"), Extract: parsed(f, "extract", nil, reply.ParsePattern),
			Limits: program.Limits{Timeout: parsed(f, "timeout", defaultTimeout, parseTimeLimit), Memory: parsed(f, "memory-limit", 0, mem.ParseSize)},
		},
		extensions: []string{"ans", "out"}, answersDir: f.once("answers"), shrunk: f.text("shrink"),
		junit: f.reportName("junit"), github: f.Bool("github"), asXML: f.Bool("appes") || f.Bool("APPES"),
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
	f.excludes("add", "github", "shrink")
	f.excludes("protocol", "junit", "github", "ext", "answers", "run", "answer-column", "add")
	f.needs("timeout", "run")
	f.needs("memory-limit", "run")
	f.needs("shrink", "run")
	f.fail(outfile.CheckName(o.shrunk))
	switch {
	case len(o.Commands) > 1 && (o.shrunk != "" || len(o.Fields) > 0):
		f.failf("--shrink and --add go with one --run, not %d", len(o.Commands))
	case o.shrunk == outfile.StdoutPath:
		f.failf("--shrink needs a file, since the verdicts go to standard output")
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
		o.findPairs(f)
	}
	if o.report == outfile.StdoutPath && len(o.Fields) > 0 {
		f.failf("--json - does not go with --add, whose rows go to standard output")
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
	case len(o.args) == 0 && len(o.Commands) > 0:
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
func (o *checkOptions) findPairs(f *flagReader) {
	switch {
	case o.isOnePair():
		o.inputs, o.answers = []folder.Input{{Path: o.args[0]}}, []check.Answer{{Path: o.args[1]}}
	case o.hasOutputs():
		for _, dir := range o.args {
			inputs := folder.Below(dir)
			where := check.Answers{Dir: links.Joinable(cmp.Or(o.answersDir, dir)), Extensions: o.extensions}
			o.answers = append(o.answers, where.Find(inputs)...)
			o.inputs = append(o.inputs, inputs...)
		}
	default:
		o.inputs = folder.Inputs(o.args)
		o.answers = new(check.Answers).Find(o.inputs)
	}
	files := folder.Paths(o.inputs)
	for _, answer := range o.answers {
		files = append(files, answer.Path)
	}
	o.checkOutputs(f, files, outfile.StdoutPath, o.junit, o.shrunk)
}
