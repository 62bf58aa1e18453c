package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/fault"
	"batch/internal/solve"
	"batch/internal/sys/quote"
)

// Every flag with a value is a string to urfave/cli, which would read 010 as
// eight and let a bad environment variable break --help.

func option(name, short, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Aliases: strings.Fields(short), Usage: usage}
}

func toggle(name, short, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Aliases: strings.Fields(short), Usage: usage}
}

// repeatable is an option that may be given more than once.
func repeatable(name, short, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Aliases: strings.Fields(short), Usage: usage}
}

// offering is a flag whose values can be completed.
type offering struct {
	cli.DocGenerationFlag
	values []string
}

func (offering) IsVisible() bool { return true }

func offer[T ~string](flag cli.Flag, values ...T) cli.Flag {
	documented, _ := flag.(cli.DocGenerationFlag)
	return &offering{documented, words(values)}
}

func words[T ~string](values []T) []string {
	plain := make([]string, len(values))
	for i, value := range values {
		plain[i] = string(value)
	}
	return plain
}

// flagReader parses flags' values, and keeps the first error.
type flagReader struct {
	*cli.Context
	err error
}

func (f *flagReader) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *flagReader) failf(layout string, args ...any) { f.fail(fault.Usagef(layout, args...)) }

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

// text returns the value of a flag that names something, or "".
func (f *flagReader) text(name string) string { return parsed(f, name, "", notEmpty) }

// texts is text for a repeatable flag.
func (f *flagReader) texts(name string) []string {
	values := f.StringSlice(name)
	if slices.Contains(values, "") {
		f.failf("--%s needs a value", name)
	}
	return values
}

// once is text for a repeatable flag that must not be repeated, since all but one of its values would be lost.
func (f *flagReader) once(name string) string {
	if len(f.StringSlice(name)) > 1 {
		f.failf("--%s may be given only once", name)
	}
	return cmp.Or(f.texts(name)...)
}

// given reports whether a flag is there, and is not a toggle that is turned off, as in --all=false.
func (f *flagReader) given(name string) bool { return f.IsSet(name) && f.Value(name) != false }

// atMostOne refuses two of the named flags together, and returns the one that is given.
func (f *flagReader) atMostOne(names ...string) (set string) {
	for _, name := range names {
		if !f.given(name) {
			continue
		}
		if set != "" {
			f.failf("--%s and --%s exclude each other", set, name)
		}
		set = name
	}
	return set
}

// excludes refuses a flag together with any of some others.
func (f *flagReader) excludes(name string, others ...string) {
	for _, other := range others {
		f.atMostOne(name, other)
	}
}

// needs refuses a flag without another.
func (f *flagReader) needs(name, other string) {
	if f.given(name) && !f.IsSet(other) {
		f.failf("--%s needs --%s", name, other)
	}
}

// noArguments refuses files.
func (f *flagReader) noArguments() {
	if f.NArg() > 0 {
		f.failf("%s takes no files, but got %s", f.Command.HelpName, quote.Text(f.Args().First()))
	}
}

// parseCount reads a decimal whole number, which may be written 1e6 or 1_000_000.
func parseCount(text string) (int64, bool) {
	plain := strings.ReplaceAll(text, "_", "")
	misplaced := strings.HasPrefix(text, "_") || strings.HasSuffix(text, "_") || strings.Contains(text, "__")
	if n, err := strconv.ParseInt(plain, 10, 64); err == nil {
		return n, !misplaced
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(plain), "e")
	power, err := strconv.Atoi(exponent)
	if err != nil || power < 0 || power > 30 || misplaced || strings.Trim(mantissa, "0123456789.") != "" {
		return 0, false
	}
	exact, ok := new(big.Rat).SetString(plain)
	if !ok || !exact.IsInt() || !exact.Num().IsInt64() {
		return 0, false
	}
	return exact.Num().Int64(), true
}

func between(low, high int64) func(string) (int64, error) {
	return func(text string) (int64, error) {
		n, ok := parseCount(text)
		switch {
		case ok && low <= n && n <= high:
			return n, nil
		case high == math.MaxInt64:
			return 0, fmt.Errorf("want a whole number, at least %d", low)
		}
		return 0, fmt.Errorf("want a whole number from %d to %d", low, high)
	}
}

func atLeast(low int64) func(string) (int64, error) { return between(low, math.MaxInt64) }

func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if slices.Contains(choices, T(text)) {
			return T(text), nil
		}
		return "", errors.New("want one of " + strings.Join(words(choices), ", ") + didYouMean(text, words(choices)))
	}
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

func parseTimeLimit(text string) (time.Duration, error) {
	limit, err := time.ParseDuration(text)
	if err != nil {
		limit, err = time.ParseDuration(text + "s")
	}
	switch {
	case err != nil || limit < 0:
		return 0, errors.New("want a duration such as 30s or 5m, or 0 for none")
	case limit == 0:
		return solve.NoTimeLimit, nil
	}
	return limit, nil
}

// addedFields reads --add: a list of FIELD and NAME=FIELD.
func addedFields[Field ~string](f *flagReader, known []Field) (names []string, fields []Field) {
	for _, list := range f.StringSlice("add") {
		for item := range strings.SplitSeq(list, ",") {
			name, text, isRenamed := strings.Cut(strings.TrimSpace(item), "=")
			if !isRenamed {
				text = name
			}
			field, err := oneOf(known...)(text)
			switch {
			case err != nil:
				f.failf("--add %s: %v", quote.Text(item), err)
			case name == "":
				f.failf("--add %s: want a name before the =", quote.Text(item))
			case slices.Contains(names, name):
				f.failf("--add names the field %s twice", quote.Text(name))
			}
			names, fields = append(names, name), append(fields, field)
		}
	}
	return names, fields
}
