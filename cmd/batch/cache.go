package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/io"
	"batch/internal/quote"
	"batch/internal/store"
	"batch/internal/table"
)

var errNoCacheDir = errors.New("there is no cache folder for this user; give --cache-dir")

func cacheCommand(out *console) *cli.Command {
	return &cli.Command{
		Name: "cache", Usage: "build, list or clear stored tables",
		Description: "Boards of 12 cells and 4x4 boards keep their tables between runs.\n\n" + examples(
			"batch cache build --size 4x4", "batch cache list", "batch cache clear"),
		Action: func(*cli.Context) error {
			return usagef("cache needs one of build, list and clear; see batch cache --help")
		},
		Subcommands: []*cli.Command{
			{
				Name: "build", Usage: "build the best tables for a size and goal ahead of time",
				Description: examples("batch cache build --size 3x4", "batch cache build --size 4x4 --goal snail --cache-dir /shared/tables"),
				Flags:       withCommonFlags(workersFlag(), option("format", "f", "take the size and goal of the format `NAME`")),
				Action:      func(c *cli.Context) error { return buildCache(newSession(c, out)) },
			},
			{
				Name: "list", Usage: "list the stored tables", Description: examples("batch cache list"),
				Flags:  []cli.Flag{cacheDirFlag(), quietFlag()},
				Action: func(c *cli.Context) error { return listCache(c, out) },
			},
			{
				Name: "clear", Usage: "remove the stored tables, and nothing else", Description: examples("batch cache clear"),
				Flags:  []cli.Flag{cacheDirFlag(), quietFlag()},
				Action: func(c *cli.Context) error { return clearCache(c, out) },
			},
		},
	}
}

func buildCache(s *session) error {
	s.noArguments()
	if !s.shape.Known() {
		s.failf("cache build needs --size")
	} else if s.Bool("no-cache") {
		s.failf("cache build cannot work with --no-cache")
	}
	if err := s.start(); err != nil {
		return err
	}
	if s.config.Store == nil {
		return errNoCacheDir
	}
	defer s.reportStats()
	names, err := s.engine.Prebuild(s.Context.Context, s.shape, s.goal.At(s.shape))
	for _, name := range names {
		s.out.note(quote.Name(s.config.Store.Path(name)) + " is ready")
	}
	switch {
	case err != nil || len(names) > 0:
	case s.shape.Cells() <= table.SmallCells:
		s.out.note(fmt.Sprintf("nothing to store: the %v search is so quick that it runs at every start", s.shape))
	default:
		s.out.note(fmt.Sprintf("nothing to store: %v boards are searched without tables", s.shape))
	}
	return err
}

func openStore(c *cli.Context, out *console) (*store.Store, error) {
	f := flagReader{Context: c}
	out.quiet = c.Bool("quiet")
	f.noArguments()
	dir := f.cacheDir()
	if f.err == nil && dir == "" {
		f.err = errNoCacheDir
	}
	return &store.Store{Dir: dir}, f.err
}

func listCache(c *cli.Context, out *console) error {
	s, err := openStore(c, out)
	if err != nil {
		return err
	}
	entries, err := s.List()
	if err != nil {
		return io.Failed("read", s.Dir, err)
	}
	if len(entries) == 0 {
		out.note("there are no tables in " + quote.Name(s.Dir))
	}
	var text strings.Builder
	for _, entry := range entries {
		state := fmt.Sprintf("version %d", store.Version)
		if entry.Problem != nil {
			state = entry.Problem.Error()
		}
		fmt.Fprintf(&text, "%s\t%v\t%s\t%s\n", quote.Name(entry.Name), entry.Size, state, quote.Name(s.Path(entry.Name)))
	}
	return printOut(text.String())
}

func clearCache(c *cli.Context, out *console) error {
	s, err := openStore(c, out)
	if err != nil {
		return err
	}
	entries, err := s.Clear()
	if err != nil {
		return io.Failed("clear", s.Dir, err)
	}
	out.note(fmt.Sprintf("removed %s from %s", quote.Count(int64(len(entries)), "table"), quote.Name(s.Dir)))
	return nil
}
