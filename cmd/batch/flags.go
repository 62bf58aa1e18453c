package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/quote"
)

// Every flag with a value is a string to urfave/cli, which would read 010 as
// eight and let a bad environment variable break --help.

func option(name, short, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Aliases: strings.Fields(short), Usage: usage}
}

func toggle(name, short, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Aliases: strings.Fields(short), Usage: usage, DisableDefaultText: true}
}

func formatFlag() cli.Flag {
	return option("format", "f", "the judge's format, by `NAME`; see batch formats (default: auto)")
}

func outputFlag() cli.Flag {
	return option("output", "o", "write to `FILE`, which only a complete run replaces; .gz and .zst compress")
}

func maxErrorsFlag() cli.Flag {
	return option("max-errors", "", "show `N` errors or mismatches before the total (default: 10)")
}

func timeLimitFlag() cli.Flag {
	return option("time-limit", "", "give up on a searched board after `DURATION` (default: none up to 16 cells, 60s above)")
}

func cacheDirFlag() cli.Flag {
	return option("cache-dir", "", "keep tables in `DIR` (default: $BATCH_CACHE_DIR, or the user's cache folder)")
}

func quietFlag() cli.Flag { return toggle("quiet", "q", "print no notes and no progress") }

func workersFlag() cli.Flag {
	return option("workers", "j", "use `N` goroutines, 1 to 1024 (default: $BATCH_WORKERS, or 0 for every CPU)")
}

// withCommonFlags adds those of every command that works on boards.
func withCommonFlags(own ...cli.Flag) []cli.Flag {
	return append(own,
		option("size", "", "boards have `RxC` cells: rows by columns, each 2 to 10"),
		option("goal", "", "the `GOAL`: standard, blank-first, snail, or a board such as 123804765"),
		cacheDirFlag(),
		toggle("no-cache", "", "neither read nor write stored tables"),
		option("memory", "", "let tables take at most `SIZE`, such as 512M (default: what the machine allows)"),
		toggle("stats", "", "print counts and times on standard error"),
		toggle("progress", "", "log progress every 10 s even if standard error is no terminal"),
		quietFlag(),
	)
}

// flagReader parses flags' values, and keeps the first error.
type flagReader struct {
	*cli.Context
	err error
}

func (f *flagReader) failf(layout string, args ...any) {
	if f.err == nil {
		f.err = usagef(layout, args...)
	}
}

// parsed returns a flag's value, or fallback if it is absent or bad.
func parsed[T any](f *flagReader, name string, fallback T, parse func(string) (T, error)) T {
	if !f.IsSet(name) {
		return fallback
	}
	value, err := parse(f.String(name))
	if err != nil {
		f.failf("--%s %s: %v", name, quote.Text(f.String(name)), err)
		return fallback
	}
	return value
}

// atMostOne refuses two of the named flags together, and returns the one that is set.
func (f *flagReader) atMostOne(names ...string) (set string) {
	for _, name := range names {
		if !f.IsSet(name) {
			continue
		}
		if set != "" {
			f.failf("--%s and --%s exclude each other", set, name)
		}
		set = name
	}
	return set
}

// noArguments refuses files.
func (f *flagReader) noArguments() {
	if f.NArg() > 0 {
		f.failf("%s takes no files, but got %s", f.Command.HelpName, quote.Text(f.Args().First()))
	}
}

func between(low, high int64) func(string) (int64, error) {
	return func(text string) (int64, error) {
		n, err := strconv.ParseInt(text, 10, 64)
		switch {
		case err == nil && low <= n && n <= high:
			return n, nil
		case high > 1<<40:
			return 0, fmt.Errorf("want a whole number, at least %d", low)
		}
		return 0, fmt.Errorf("want a whole number from %d to %d", low, high)
	}
}

func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if slices.Contains(choices, T(text)) {
			return T(text), nil
		}
		return "", errors.New("want one of " + joined(choices, ", "))
	}
}

func joined[T ~string](words []T, separator string) string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return strings.Join(plain, separator)
}

func notEmpty(text string) (string, error) {
	if text == "" {
		return "", errors.New("want a name")
	}
	return text, nil
}

func parseExtension(text string) (string, error) {
	if text = strings.TrimPrefix(text, "."); text == "" || strings.ContainsAny(text, `/\`) {
		return "", errors.New("want an extension such as ans")
	}
	return text, nil
}
