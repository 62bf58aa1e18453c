package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/format"
	"batch/internal/solve"
	"batch/internal/sys/mem"
	"batch/internal/sys/outfile"
	"batch/internal/tune"
)

func tuneCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "tune", Usage: "time a file at several worker counts and recommend one", ArgsUsage: "FILE",
		Description: "Prints the smallest count within 5% of the fastest; the times go to standard error.\n\n" + examples(
			"batch solve -j $(batch tune huge.in) huge.in",
			"batch tune huge.in --workers 1,2,3,6 --sample 64M"),
		Flags: slices.Concat([]cli.Flag{
			option("workers", "j", "the counts to try, as a `LIST` such as 1,2,4 (default: powers of two up to every CPU)"),
			option("sample", "", "time the file's first `SIZE` bytes (default: 256M)"),
			inputFormatFlag(), printFlag(),
		}, boardFlags(true), readingFlags(), []cli.Flag{timeLimitFlag(), jsonFlag()}, resourceFlags()),
		Action: action(out, readTune, recommend),
	}
}

type tuneOptions struct {
	common
	path   string
	counts []int
	sample int64
}

func readTune(f *flagReader) *tuneOptions {
	files := f.files()
	o := &tuneOptions{
		common: readCommon(f), path: cmp.Or(files...),
		counts: parsed(f, "workers", tune.DefaultCounts(solve.EveryCPU()), parseCounts), sample: int64(parsed(f, "sample", 256*mem.MiB, mem.ParseSize)),
	}
	o.Print = parsed(f, "print", "", oneOf(format.Prints()...))
	o.engine.Workers = slices.Max(o.counts)
	if len(files) != 1 {
		f.failf("tune takes one FILE; see batch tune --help")
	}
	o.checkOutputs(f, []string{o.path}, outfile.StdoutPath)
	return o
}

func recommend(ctx context.Context, s *answer.Session, o *tuneOptions) error {
	err := tune.Run(ctx, s, o.path, o.sample, o.counts)
	if err != nil || o.report == outfile.StdoutPath {
		return err
	}
	return printOut(fmt.Sprintln(s.Report.Best))
}

func parseCounts(text string) (counts []int, err error) {
	for part := range strings.SplitSeq(text, ",") {
		n, err := between(1, solve.MaxWorkers)(strings.TrimSpace(part))
		if err != nil {
			return nil, fmt.Errorf("want counts from 1 to %d, such as 1,2,4", solve.MaxWorkers)
		}
		counts = append(counts, int(n))
	}
	slices.Sort(counts)
	return slices.Compact(counts), nil
}
