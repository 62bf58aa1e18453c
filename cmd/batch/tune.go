package main

import (
	"bytes"
	"errors"
	"fmt"
	stdio "io"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/mem"
	"batch/internal/solve"
)

func tuneCommand(out *console) *cli.Command {
	return &cli.Command{
		Name: "tune", Usage: "time a file at several worker counts and recommend one", ArgsUsage: "FILE",
		Description: "Prints the smallest count within 5% of the fastest; the times go to standard error.\n\n" + examples(
			"batch solve -j $(batch tune huge.in) huge.in",
			"batch tune huge.in --workers 1,2,3,6 --sample 64M"),
		Flags: withCommonFlags(
			option("workers", "j", "the counts to try, as a `LIST` such as 1,2,4 (default: powers of two up to every CPU)"),
			option("sample", "", "time the file's first `SIZE` bytes (default: 256M)"),
			formatFlag(),
			option("print", "", "time printing `WHAT`, as solve does"),
			timeLimitFlag(),
		),
		Action: func(c *cli.Context) error { return (&tuning{session: newSession(c, out)}).run() },
	}
}

const (
	tuneTolerance = 1.05
	minRounds     = 3
	maxRounds     = 50
	minTuneTime   = time.Second
	// searchTrial bounds a trial of boards that must be searched one by one.
	searchTrial = time.Second
)

var errEnough = errors.New("enough boards")

// tuning is one run of tune.
type tuning struct {
	*session
	options  io.Options
	held     []byte // the sample, if the file cannot be read twice
	searches bool
	boards   int64 // that a trial answers
}

// timing is one trial.
type timing struct{ search, streaming time.Duration }

func (t timing) total() time.Duration { return t.search + t.streaming }

func (t *tuning) run() error {
	f := &t.flagReader
	counts := parsed(f, "workers", defaultCounts(everyCPU()), parseCounts)
	t.print = parsed(f, "print", "", oneOf(format.Prints()...))
	t.options = t.readOptions()
	t.options.Sample = int64(parsed(f, "sample", 256*mem.MiB, mem.ParseSize))
	if t.NArg() != 1 {
		f.failf("tune takes one FILE; see batch tune --help")
	}
	t.config.Workers, t.config.KeepTier = counts[len(counts)-1], true
	if err := t.start(); err != nil {
		return err
	}
	if err := t.holdStream(); err != nil {
		return err
	}
	// An untimed trial warms the caches, gives the notes and sizes the rest.
	if _, err := t.trial(t.config.Workers); err != nil {
		return err
	}
	t.options.Note = nil

	best := make([]timing, len(counts))
	start := time.Now()
	for round := 0; round < minRounds || round < maxRounds && time.Since(start) < minTuneTime; round++ {
		for i, workers := range counts {
			done := t.out.track(func() string { return fmt.Sprintf("tune: round %d, %d workers", round+1, workers) })
			took, err := t.trial(workers)
			if done(); err != nil {
				return err
			}
			if round == 0 || took.total() < best[i].total() {
				best[i] = took
			}
		}
	}
	t.out.line(fmt.Sprintf("%7s %12s %12s %10s %9s", "workers", "search", "streaming", "boards/s", "speed-up"))
	for i, took := range best {
		t.out.line(fmt.Sprintf("%7d %12s %12s %10s %8.2fx", counts[i], milliseconds(took.search), milliseconds(took.streaming),
			abbreviate(float64(t.boards)/took.total().Seconds()), best[0].total().Seconds()/took.total().Seconds()))
	}
	return printOut(fmt.Sprintln(counts[recommend(best)]))
}

// recommend returns the first timing that is nearly as good as any.
func recommend(timings []timing) int {
	fastest := slices.MinFunc(timings, func(a, b timing) int { return int(a.total() - b.total()) }).total()
	return slices.IndexFunc(timings, func(t timing) bool { return t.total().Seconds() <= tuneTolerance*fastest.Seconds() })
}

func (t *tuning) holdStream() error {
	path := t.Args().First()
	file, release, err := openFile(path)
	if err != nil {
		return err
	}
	defer release()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && path != stdinPath {
		return nil
	}
	// The margin keeps the cut beyond what any trial reads.
	t.held, err = stdio.ReadAll(stdio.LimitReader(file, t.options.Sample+int64(mem.MiB)))
	return io.Failed("read", displayName(path), err)
}

func (t *tuning) trial(workers int) (took timing, err error) {
	use := func(source *io.Source) error {
		start, request := time.Now(), t.request(source)
		if t.boards == 0 {
			t.searches = t.engine.NewTask(t.Context.Context, source, request).Searches()
		}
		// A complete table is searched anew, since its search is part of what workers speed up.
		engine := t.engine
		if !t.searches {
			config := t.config
			config.Workers, config.Store = workers, nil
			engine = solve.NewEngine(config)
		}
		tablesBefore, boards, limit := engine.TableTime(), int64(0), t.boards
		err := source.Run(t.Context.Context, engine.NewTask(t.Context.Context, source, request).Job(workers, func(batches []io.Batch, _ []byte) error {
			boards += io.CountBoards(batches)
			if t.searches && (boards == limit || limit == 0 && time.Since(start)-engine.TableTime() > searchTrial) {
				return errEnough
			}
			return nil
		}))
		took.search = engine.TableTime() - tablesBefore
		took.streaming, t.boards = max(time.Since(start)-took.search, time.Microsecond), boards
		if errors.Is(err, errEnough) {
			return nil
		}
		return err
	}
	path := t.Args().First()
	if t.held == nil {
		err = t.withSource(path, t.options, use)
		return took, err
	}
	source, err := io.Open(bytes.NewReader(t.held), displayName(path), t.options)
	if err == nil {
		err = use(source)
	}
	return took, err
}

func defaultCounts(cpus int) (counts []int) {
	for n := 1; n < cpus; n *= 2 {
		counts = append(counts, n)
	}
	return append(counts, cpus)
}

func parseCounts(text string) (counts []int, err error) {
	for part := range strings.SplitSeq(text, ",") {
		n, err := between(1, maxWorkers)(strings.TrimSpace(part))
		if err != nil {
			return nil, fmt.Errorf("want counts from 1 to %d, such as 1,2,4", maxWorkers)
		}
		counts = append(counts, int(n))
	}
	slices.Sort(counts)
	return slices.Compact(counts), nil
}
