// Command batch tells the fewest moves for every sliding-tile board in a file.
//
// This package holds flags, wiring, messages and exit codes, with a file for each
// command. The puzzle logic is under internal.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"batch/internal/io"
	"batch/internal/quote"
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	out := newConsole()
	dieOnSignals(out)
	app := newApp(out)
	words, err := normalise(app, args)
	if err == nil {
		err = app.RunContext(context.Background(), append([]string{app.Name}, words...))
	}
	out.stopProgress()
	return int(conclude(out, args, err))
}

func newApp(out *console) *cli.App {
	app := &cli.App{
		Name:      "batch",
		Usage:     "the fewest moves for every sliding-tile board in a file",
		UsageText: "batch COMMAND [flags] [FILE...]",
		Description: examples(
			"batch solve boards.txt",
			"batch gen -n 1000000 --seed 7 -o big.in",
			"./my-solution < big.in | batch check big.in -",
			"batch help solve"),
		Commands: []*cli.Command{
			solveCommand(out), genCommand(out), validateCommand(out), checkCommand(out), tuneCommand(out),
			levelsCommand(out), formatsCommand(), cacheCommand(out), completionCommand(),
		},
		Flags:                     []cli.Flag{toggle("version", "V", "print the version")},
		DisableSliceFlagSeparator: true,
		HideHelpCommand:           true, // normalise reads "help"
		ExitErrHandler:            func(*cli.Context, error) {},
		Action: func(c *cli.Context) error {
			if c.Bool("version") {
				return printOut(fmt.Sprintf("batch %s\n", fullVersion()))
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
		c.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return usagef("%s", quote.Line(err.Error())) }
	})
	return app
}

// eachCommand visits commands and their subcommands, with their names in full.
func eachCommand(commands []*cli.Command, parent string, visit func(path string, c *cli.Command)) {
	for _, c := range commands {
		visit(parent+c.Name, c)
		eachCommand(c.Subcommands, parent+c.Name+" ", visit)
	}
}

// examples ends a command's description.
func examples(lines ...string) string {
	text := "Examples:"
	for _, line := range lines {
		text += "\n   " + line
	}
	return text
}

func printOut(text string) error {
	_, err := os.Stdout.WriteString(text)
	return io.Failed("write", "<stdout>", err)
}
