package main

import (
	"context"
	"errors"
	"fmt"
	stdio "io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/solve"
	"batch/internal/solve/cache"
	"batch/internal/sys/mem"
	"batch/internal/sys/partial"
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
		}, boardFlags(true), readingFlags(), []cli.Flag{timeLimitFlag()}, resourceFlags()),
		Action: action(out, readTune, func(s *session, o *tuneOptions) error { return (&tuning{session: s, tuneOptions: o}).run() }),
	}
}

type tuneOptions struct {
	options common
	path    string
	counts  []int
	sample  int64
}

func (o *tuneOptions) shared() *common { return &o.options }

func readTune(f *flagReader) *tuneOptions {
	o := &tuneOptions{
		options: readCommon(f), path: f.Args().First(),
		counts: parsed(f, "workers", tune.DefaultCounts(everyCPU()), parseCounts), sample: int64(parsed(f, "sample", 256*mem.MiB, mem.ParseSize)),
	}
	o.options.print = parsed(f, "print", "", oneOf(format.Prints()...))
	o.options.workers = slices.Max(o.counts)
	if f.NArg() != 1 {
		f.failf("tune takes one FILE; see batch tune --help")
	}
	return o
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

// How long each part of tune may take.
const (
	holdTime    = 10 * time.Second
	warmUpTime  = 15 * time.Second
	lookUpTrial = 5 * time.Second
	searchTrial = time.Second
)

// tuning is one run of tune.
type tuning struct {
	*session
	*tuneOptions
	file     string // that holds the sample
	searches bool
	warm     bool
}

func (t *tuning) run() error {
	release, err := t.holdSample()
	if err != nil {
		return err
	}
	defer release()
	// An untimed trial warms the caches, gives the notes and shows whether boards are searched.
	if _, err := t.trial(t.workers); err != nil {
		return err
	}
	t.warm = true
	t.counts = slices.DeleteFunc(t.counts, func(n int) bool { return n > t.workers })
	if len(t.counts) == 0 {
		t.counts = []int{t.workers}
	}
	results, err := tune.Measure(t.counts, t.trial)
	if err != nil {
		return err
	}
	unit := "boards"
	if t.searches {
		unit = "states"
	}
	for line := range strings.Lines(results.Table(unit)) {
		t.out.Line(strings.TrimSuffix(line, "\n"))
	}
	if len(results) < len(t.counts) {
		t.out.Note(fmt.Sprintf("there was time to try only %d of the %d counts", len(results), len(t.counts)))
	}
	if results.TooNoisy() {
		t.out.Note("the machine is too noisy to tell the best counts apart: their trials vary by more than they differ")
	}
	return printOut(fmt.Sprintln(results.Best().Workers))
}

// holdSample copies the start of an input that cannot be read twice to a temporary file.
func (t *tuning) holdSample() (release func(), err error) {
	// Opening a path that is not there says why.
	if info, _ := os.Stat(t.path); t.path != stdinPath && (info == nil || info.Mode().IsRegular()) {
		t.file = t.path
		return func() {}, nil
	}
	held, err := partial.Scratch()
	if err != nil {
		return nil, fault.Write.Failed(os.TempDir(), err)
	}
	copied := make(chan error, 1)
	go func() {
		file, _, err := openFile(t.path)
		if err == nil {
			// The margin keeps the cut beyond what any trial reads.
			_, err = stdio.Copy(held, stdio.LimitReader(file, t.sample+int64(mem.MiB)))
			err = fault.Read.Failed(displayName(t.path), err)
		}
		copied <- err
	}()
	select {
	case err = <-copied:
	case <-time.After(holdTime):
		info, statErr := os.Stat(held.Name())
		if statErr != nil || info.Size() < 2 {
			err = fault.Read.Failed(displayName(t.path), errors.New("nothing has arrived within "+holdTime.String()))
		} else {
			t.sample = min(t.sample, info.Size()-1)
		}
	}
	if t.file = held.Name(); err != nil {
		held.Discard()
	}
	return held.Discard, err
}

// newEngine searches a complete table anew, since that is part of what workers speed up. Pattern databases are kept.
func (t *tuning) newEngine(workers int) *solve.Engine {
	config := t.engine.Config
	config.Workers, config.KeepTier, config.TimeLimit = workers, true, solve.NoTimeLimit
	if t.warm && !t.searches {
		config.Tables = cache.NewKeeper(cache.Config{Workers: workers, Memory: t.memory})
	}
	return solve.NewEngine(config)
}

func (t *tuning) trial(workers int) (trial tune.Trial, err error) {
	defer t.out.Track(func() string { return fmt.Sprintf("tune: trying %d workers", workers) })()
	file, release, err := openFile(t.file)
	if err != nil {
		return trial, err
	}
	defer release()
	o := t.readOptions()
	o.Name, o.Sample = displayName(t.path), t.sample
	source, err := io.Open(file, o)
	if err != nil {
		return trial, err
	}
	for i := 0; !t.warm && i < len(source.Notes); i++ {
		t.out.Note(explain(source.Notes[i]))
	}

	engine, request := t.newEngine(workers), t.request(source)
	wording := answer.Wording{Wording: t.wording(source), Kernel: t.kernel}
	request.Workers, request.Need, request.NewWriter = workers, wording.Need(), wording.Writers()
	start, tablesBefore := time.Now(), engine.Tables.Stats().Time
	ctx, stop := context.WithTimeout(t.ctx, t.trialTime())
	defer stop()
	err = answer.Run(ctx, engine, source, request, func(c *answer.Chunk) error {
		trial.Work += c.Boards
		return nil
	})
	trial.Tables = engine.Tables.Stats().Time - tablesBefore
	trial.Solving = max(time.Since(start)-trial.Tables, time.Microsecond)
	if states := engine.Stats().States; states > 0 {
		t.searches, trial.Work = true, states
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return trial, nil
	}
	return trial, err
}

func (t *tuning) trialTime() time.Duration {
	switch {
	case !t.warm:
		return warmUpTime
	case t.searches:
		return searchTrial
	}
	return lookUpTrial
}
