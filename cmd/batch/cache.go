package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/solve/cache"
	"batch/internal/sys/quote"
)

var errNoCacheDir = errors.New("there is no cache folder for this user; give --cache-dir")

func cacheCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "cache", Usage: "build, list or clear stored tables", UsageText: "batch cache build|list|clear [flags]",
		Description: "Boards of 12 to 25 cells keep their tables between runs.\n\n" + examples(
			"batch cache build --size 4x4", "batch cache list", "batch cache clear"),
		Action: func(*cli.Context) error {
			return fault.Usagef("cache needs one of build, list and clear; see batch cache --help")
		},
		Subcommands: []*cli.Command{
			{
				Name: "build", Usage: "build the best tables for a size and goal, or verify them",
				Description: examples("batch cache build --size 3x4", "batch cache build --size 4x4 --goal snail --cache-dir /shared/tables"),
				Flags:       slices.Concat(boardFlags(false), []cli.Flag{formatFlag("take the size and goal of the format `NAME`"), workersFlag()}, resourceFlags()),
				Action:      action(out, readCacheBuild, buildCache),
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

func readCacheBuild(f *flagReader) *common {
	c := readCommonAndWorkers(f)
	c.refusePaired(f)
	f.noArguments()
	if !c.Reading.Shape.Known() {
		f.failf("cache build needs --size")
	} else if f.Bool("no-cache") {
		f.failf("cache build cannot work with --no-cache")
	}
	return &c
}

func buildCache(ctx context.Context, s *answer.Session, _ *common) error {
	if s.Engine.CacheDir == "" {
		return errNoCacheDir
	}
	return s.Engine.Prebuild(ctx, s.Reading.Shape, s.Goal.At(s.Reading.Shape))
}

func openStore(c *cli.Context, out *console.Console) (*cache.Store, error) {
	f := flagReader{Context: c}
	out.Quiet = c.Bool("quiet")
	f.noArguments()
	dir := f.cacheDir()
	if f.err == nil && dir == "" {
		f.err = errNoCacheDir
	}
	return &cache.Store{Dir: dir}, f.err
}

func listCache(c *cli.Context, out *console.Console) error {
	s, err := openStore(c, out)
	if err != nil {
		return err
	}
	entries, err := s.List()
	if err != nil {
		return fault.Read.Failed(s.Dir, err)
	}
	if len(entries) == 0 {
		out.Note("there are no tables in " + quote.Name(s.Dir))
	}
	var text strings.Builder
	for _, entry := range entries {
		state := fmt.Sprintf("version %d", cache.Version)
		if entry.Problem != nil {
			state = entry.Problem.Error()
		}
		fmt.Fprintf(&text, "%s\t%v\t%s\t%s\n", quote.Name(entry.Name), entry.Size, state, quote.Name(s.Path(entry.Name)))
	}
	return printOut(text.String())
}

func clearCache(c *cli.Context, out *console.Console) error {
	s, err := openStore(c, out)
	if err != nil {
		return err
	}
	entries, err := s.Clear()
	if err != nil {
		return fault.Clear.Failed(s.Dir, err)
	}
	out.Note(fmt.Sprintf("removed %s from %s", quote.Count(int64(len(entries)), "table"), quote.Name(s.Dir)))
	return nil
}
