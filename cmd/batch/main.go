// Command batch tells the fewest moves for every sliding-tile board in a file.
//
// This package holds flags, wiring, advice and exit statuses, with a file for each
// command. Each reads its flags into a plain struct, and hands that to a package
// under internal. Only here are flags named, or settings of the process changed.
package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/report"
	"batch/internal/sys/crash"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
)

func main() {
	superviseIfAsked(os.Args[1:])
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	out, isTestlib := console.New(os.Stderr), asksForTestlib(args)
	out.Explain = explain
	dieOnSignals(out, isTestlib)
	err := crash.Guard(func() error {
		app := newApp(out)
		words, err := normalise(app, args)
		if err != nil {
			return err
		}
		keepOnlyWhatIsGiven(app, words)
		return app.RunContext(context.Background(), append([]string{app.Name}, words...))
	})
	out.StopProgress()
	return int(conclude(out, isTestlib, err))
}

// keepOnlyWhatIsGiven drops the other commands and flags. urfave/cli runs a regular expression
// on each flag's name for every look-up, which would be a tenth of a short run.
func keepOnlyWhatIsGiven(app *cli.App, words []string) {
	if len(words) == 0 || words[0] == "completion" || slices.Contains(words, "--help") {
		return
	}
	command := app.Command(words[0])
	if command == nil {
		return
	}
	app.Commands = []*cli.Command{command}
	command.Flags = slices.DeleteFunc(command.Flags, func(flag cli.Flag) bool {
		long := "--" + flag.Names()[0]
		return !slices.ContainsFunc(words, func(word string) bool { return word == long || strings.HasPrefix(word, long+"=") })
	})
}

func newApp(out *console.Console) *cli.App {
	cli.HelpPrinter = printHelp
	app := &cli.App{
		Name:      "batch",
		Usage:     "the fewest moves for every sliding-tile board in a file",
		UsageText: "batch COMMAND [flags] [FILE...]",
		Description: examples(
			"batch solve boards.txt",
			"batch solve puzzles.csv --add moves,path -o labelled.csv",
			"batch check tests --run ./my-solution",
			"batch help solve"),
		Commands: []*cli.Command{
			solveCommand(out), genCommand(out), checkCommand(out), validateCommand(out), convertCommand(out), tuneCommand(out),
			levelsCommand(out), formatsCommand(), cacheCommand(out), completionCommand(), versionCommand(),
		},
		Flags:                     []cli.Flag{toggle("version", "V", "print the version")},
		DisableSliceFlagSeparator: true,
		HideHelpCommand:           true, // normalise reads "help"
		ExitErrHandler:            func(*cli.Context, error) {},
		Action: func(c *cli.Context) error {
			if c.Bool("version") {
				return printVersion()
			}
			c.App.Writer = os.Stderr
			if err := cli.ShowAppHelp(c); err != nil {
				return err
			}
			return exitUsage
		},
	}
	eachCommand(app.Commands, "", func(_ string, c *cli.Command) {
		c.HideHelpCommand = true // or a file named h would print help
		c.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return fault.Usagef("%s", quote.Line(err.Error())) }
	})
	return app
}

// action makes a command's action of the function that reads its flags, and the one that runs on what they say.
func action[Options interface{ shared() *common }](out *console.Console, read func(*flagReader) Options, run func(context.Context, *answer.Session, Options) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		flags := &flagReader{Context: c}
		options := read(flags)
		if flags.err != nil {
			return flags.err
		}
		start := time.Now()
		s := newSession(out, options.shared())
		reportPath := options.shared().report
		s.Report = report.Report{IsWanted: reportPath != "", Version: version, Command: c.Command.Name, Explain: explain}
		defer reportStats(s, start)
		defer s.Engine.Tables.Stop()
		err := crash.Guard(func() error { return run(c.Context, s, options) })
		if reportPath != "" {
			return writeReport(s, reportPath, start, err)
		}
		return err
	}
}

// eachCommand visits commands and their subcommands, with their names in full.
func eachCommand(commands []*cli.Command, parent string, visit func(path string, c *cli.Command)) {
	for _, c := range commands {
		visit(parent+c.Name, c)
		eachCommand(c.Subcommands, parent+c.Name+" ", visit)
	}
}

func printOut(text string) error {
	_, err := os.Stdout.WriteString(text)
	return fault.Write.Failed(outfile.StdoutName, err)
}
