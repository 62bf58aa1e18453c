package main

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/sniff"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/solve"
	"batch/internal/sys/mem"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
)

const (
	defaultMaxErrors = 10
	// pairedGoal is the value of --goal for boards that are each followed by their own.
	pairedGoal = "paired"
)

func formatFlag(usage string) cli.Flag { return offer(option("format", "f", usage), format.Names()...) }

func inputFormatFlag() cli.Flag {
	return formatFlag("read the format `NAME`; see batch formats (default: auto)")
}

func outputFlag() cli.Flag {
	return option("output", "o", "write to `FILE`, which only a complete run replaces; .gz and .zst compress")
}

func workersFlag() cli.Flag {
	return option("workers", "j", "use `N` goroutines, 1 to 1024 (default: $BATCH_WORKERS, or 0 for every CPU)")
}

func maxErrorsFlag() cli.Flag {
	return option("max-errors", "", "show `N` errors or mismatches before the total (default: 10)")
}

func timeLimitFlag() cli.Flag {
	return option("time-limit", "", "give up on a searched board after `DURATION` (default: none up to 16 cells, 60s above)")
}

func notationFlag() cli.Flag {
	return offer(option("notation", "", "paths name `WHAT` moves: blank, tile or numbers (default: blank)"), format.Notations()...)
}

func cacheDirFlag() cli.Flag {
	return option("cache-dir", "", "keep tables in `DIR` (default: $BATCH_CACHE_DIR, or the user's cache folder)")
}

func quietFlag() cli.Flag { return toggle("quiet", "q", "print no notes and no progress") }

// boardFlags returns --size and --goal. Only commands that read or write cases take paired goals.
func boardFlags(paired bool) []cli.Flag {
	goals := words(puzzle.GoalNames())
	if paired {
		goals = append(goals, pairedGoal)
	}
	return []cli.Flag{
		offer(option("size", "", "boards have `RxC` cells: rows by columns, each 2 to 10"), "2x3", "3x3", "3x4", "4x4", "5x5"),
		offer(option("goal", "", "the `GOAL`: "+strings.Join(goals, ", ")+", or a board such as 123804765"), goals...),
	}
}

// readingFlags are those of a command that reads any file of boards.
func readingFlags() []cli.Flag {
	return []cli.Flag{
		option("column", "", "boards are in the field `NAME`: a name, a number, a range such as t0..t8, or a JSON path"),
		option("goal-column", "", "each board's goal is in the field `NAME`"),
		toggle("header", "", "the first row is a header; --header=false says that it is not"),
		option("blank", "", "read `TOKEN` as the blank too"),
	}
}

// resourceFlags end the list of every command that works on boards.
func resourceFlags() []cli.Flag {
	return []cli.Flag{
		quietFlag(),
		toggle("stats", "", "print counts, times and how each input was read on standard error"),
		toggle("progress", "", "log progress every 10 s even if standard error is no terminal"),
		option("memory", "", "let tables take at most `SIZE`, such as 512M (default: what the machine allows)"),
		cacheDirFlag(),
		toggle("no-cache", "", "neither read nor write stored tables"),
	}
}

// common is what the flags that commands share say.
type common struct {
	answer.Settings
	engine             solve.Config
	quiet, logProgress bool
	report             string // the path of the JSON report, if one is wanted
}

func (c *common) shared() *common { return c }

// readCommon reads all but --workers, which one command takes as a list.
func readCommon(f *flagReader) common {
	c := common{quiet: f.Bool("quiet"), logProgress: f.Bool("progress"), report: f.reportPath()}
	c.Notation = parsed(f, "notation", "", oneOf(format.Notations()...))
	c.MaxErrors = parsed(f, "max-errors", defaultMaxErrors, atLeast(0))
	c.ShowStats = f.Bool("stats")
	c.engine.Memory = parsed(f, "memory", 0, mem.ParseSize)
	c.engine.TimeLimit = parsed(f, "time-limit", 0, parseTimeLimit)
	r := &c.Reading
	r.Format, _ = format.Named(parsed(f, "format", format.Auto, oneOf(format.Names()...)))
	r.Shape = parsed(f, "size", r.Format.Shape, puzzle.ParseShape)
	r.Blank, r.Column, r.GoalColumn = parsed(f, "blank", "", parseBlank), f.text("column"), f.text("goal-column")
	if f.IsSet("header") {
		r.Header = map[bool]sniff.Switch{true: sniff.On, false: sniff.Off}[f.Bool("header")]
	}
	if namesColumns := r.Column != "" || r.GoalColumn != "" || r.Header != sniff.Unset; namesColumns && r.Format.Rows == format.LineRows {
		f.failf("--format lines has no columns and no header")
	}
	c.Goal = parsed(f, "goal", r.Format.Goal, c.parseGoal)
	r.IgnoreGoals = c.GoalGiven
	if dir := f.cacheDir(); !f.Bool("no-cache") && !f.IsSet("protocol") {
		c.engine.CacheDir = dir
	}
	return c
}

func readCommonAndWorkers(f *flagReader) common {
	c := readCommon(f)
	n := parsed(f, "workers", 0, between(0, solve.MaxWorkers))
	if text := os.Getenv("BATCH_WORKERS"); text != "" && !f.IsSet("workers") {
		var err error
		if n, err = between(0, solve.MaxWorkers)(text); err != nil {
			f.failf("BATCH_WORKERS=%s, the number of workers: %v", quote.Text(text), err)
		}
	}
	c.engine.Workers = int(n)
	return c
}

// cacheDir is empty if the user has no cache folder.
func (f *flagReader) cacheDir() string { return cmp.Or(f.text("cache-dir"), solve.DefaultCacheDir()) }

// outputPath reads --output.
func (f *flagReader) outputPath() string {
	path := f.text("output")
	f.fail(outfile.CheckName(path))
	return path
}

// parseGoal also settles the size, if the goal is a board.
func (c *common) parseGoal(text string) (puzzle.Goal, error) {
	r := &c.Reading
	if r.Paired = text == pairedGoal; r.Paired {
		return r.Format.Goal, nil
	}
	c.GoalGiven = true
	if slices.Contains(puzzle.GoalNames(), puzzle.GoalName(text)) {
		return puzzle.Goal{Name: puzzle.GoalName(text)}, nil
	}
	board, shape, problem := io.ParseBoard(text, r.Shape, r.Blank)
	if names := append(words(puzzle.GoalNames()), pairedGoal); board == nil {
		if hint := didYouMean(text, names); hint != "" || sniff.IsWordy([]byte(text)) {
			return puzzle.Goal{}, errors.New("want " + strings.Join(names, ", ") + " or a board" + hint)
		}
		return puzzle.Goal{}, errors.New("want " + strings.Join(names, ", ") + " or a board: " + problem.Message + advice[problem.Lacks] + problem.Value)
	}
	r.Shape = shape
	return puzzle.Goal{Board: board}, nil
}

func parseBlank(text string) (string, error) {
	isSeparator := func(r rune) bool { return syntax.ClassOfRune(r) == syntax.Separator }
	if text == "" || len(text) > syntax.KeptBytes || strings.ContainsFunc(text, isSeparator) || strings.ContainsAny(text, ":=") {
		return "", errors.New("want one short token, without spaces or other separators")
	}
	return text, nil
}

// refusePaired is for a command that has one goal.
func (c *common) refusePaired(f *flagReader) {
	if c.Reading.Paired {
		f.failf("%s needs one goal, not --goal paired", f.Command.HelpName)
	}
}

// shapeOr3x3 is the size for a command that has no input to decide it.
func (c *common) shapeOr3x3() puzzle.Shape {
	if c.Reading.Shape.Known() {
		return c.Reading.Shape
	}
	return puzzle.Square(3)
}
