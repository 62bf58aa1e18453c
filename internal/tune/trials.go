package tune

import (
	"context"
	"errors"
	"fmt"
	stdio "io"
	"os"
	"slices"
	"strings"
	"time"

	"batch/internal/answer"
	"batch/internal/fault"
	"batch/internal/io"
	"batch/internal/io/folder"
	"batch/internal/solve"
	"batch/internal/sys/infile"
	"batch/internal/sys/mem"
	"batch/internal/sys/partial"
)

// How long each part of tune may take.
const (
	holdTime    = 10 * time.Second
	warmUpTime  = 15 * time.Second
	lookUpTrial = 5 * time.Second
	searchTrial = time.Second
)

// tuning is the timing of one file.
type tuning struct {
	*answer.Visit
	sample   int64
	file     string // that holds the sample
	searches bool
	warm     bool
}

// Run times the first bytes of a file at some worker counts. It shows the times, and puts them and the best count in the session's report.
func Run(ctx context.Context, s *answer.Session, path string, sample int64, counts []int) error {
	return s.Each(ctx, []folder.Input{{Path: path}}, answer.Visitor{
		Read: func(ctx context.Context, v *answer.Visit) error {
			return (&tuning{Visit: v, sample: sample}).compare(ctx, counts)
		},
	})
}

func (t *tuning) compare(ctx context.Context, counts []int) error {
	release, err := t.holdSample()
	if err != nil {
		return err
	}
	defer release()
	// An untimed trial warms the caches, gives the notes and shows whether boards are searched.
	if _, err := t.trial(ctx, t.Engine.Workers); err != nil {
		return err
	}
	t.warm = true
	counts = slices.DeleteFunc(counts, func(n int) bool { return n > t.Engine.Workers })
	if len(counts) == 0 {
		counts = []int{t.Engine.Workers}
	}
	results, err := Measure(counts, func(workers int) (Trial, error) { return t.trial(ctx, workers) })
	if err != nil {
		return err
	}
	unit := "boards"
	if t.searches {
		unit = "states"
	}
	for line := range strings.Lines(results.Table(unit)) {
		t.Out.Line(strings.TrimSuffix(line, "\n"))
	}
	if len(results) < len(counts) {
		t.Out.Note(fmt.Sprintf("there was time to try only %d of the %d counts", len(results), len(counts)))
	}
	if results.TooNoisy() {
		t.Out.Note("the machine is too noisy to tell the best counts apart: their trials vary by more than they differ")
	}
	t.Report.Trials, t.Report.Best = results.Times(), results.Best().Workers
	return nil
}

// holdSample copies the start of an input that cannot be read twice to a temporary file.
func (t *tuning) holdSample() (release func(), err error) {
	// Opening a path that is not there says why.
	if info, _ := os.Stat(t.Input.Path); t.Input.Path != infile.Stdin && (info == nil || info.Mode().IsRegular()) {
		t.file = t.Input.Path
		return func() {}, nil
	}
	held, err := partial.Scratch()
	if err != nil {
		return nil, fault.Write.Failed(os.TempDir(), err)
	}
	copied := make(chan error, 1)
	go func() {
		file, _, err := infile.Open(t.Input.Path)
		if err == nil {
			// The margin keeps the cut beyond what any trial reads.
			_, err = stdio.Copy(held, stdio.LimitReader(file, t.sample+int64(mem.MiB)))
			err = fault.Read.Failed(infile.Name(t.Input.Path), err)
		}
		copied <- err
	}()
	select {
	case err = <-copied:
	case <-time.After(holdTime):
		info, statErr := os.Stat(held.Name())
		if statErr != nil || info.Size() < 2 {
			err = fault.Read.Failed(infile.Name(t.Input.Path), errors.New("nothing has arrived within "+holdTime.String()))
		} else {
			t.sample = min(t.sample, info.Size()-1)
		}
	}
	if t.file = held.Name(); err != nil {
		held.Discard()
	}
	return held.Discard, err
}

func (t *tuning) trial(ctx context.Context, workers int) (trial Trial, err error) {
	defer t.Out.Track(func() string { return fmt.Sprintf("tune: trying %d workers", workers) })()
	file, release, err := infile.Open(t.file)
	if err != nil {
		return trial, err
	}
	defer release()
	o := t.ReadOptions()
	o.Name, o.Sample = infile.Name(t.Input.Path), t.sample
	source, err := io.Open(file, o)
	if err != nil {
		return trial, err
	}
	for i := 0; !t.warm && i < len(source.Notes); i++ {
		t.Out.Advise(source.Notes[i])
	}

	engine, request := t.Engine, t.Request(source)
	// A complete table is searched anew, since that is part of what workers speed up. Pattern databases are kept.
	hasOwnTables := t.warm && !t.searches
	if hasOwnTables {
		engine = solve.NewEngine(solve.Config{Workers: workers, Memory: engine.Memory, Kernel: engine.Kernel})
		defer engine.Tables.Close()
	}
	engine = engine.Trial(workers)
	wording := answer.Wording{Wording: t.Wording(source), Kernel: t.Engine.Kernel}
	request.Workers, request.Need, request.NewWriter = workers, wording.Need(), wording.Writers()
	start, tablesBefore := time.Now(), engine.Tables.Stats().Time
	ctx, stop := context.WithTimeout(ctx, t.trialTime())
	defer stop()
	err = answer.Run(ctx, engine, source, request, func(c *answer.Chunk) error {
		trial.Work += c.Boards
		return nil
	})
	if hasOwnTables {
		engine.Tables.Stop() // a build is timed once it has ended
	}
	trial.Tables = engine.Tables.Stats().Time - tablesBefore
	trial.Solving = max(time.Since(start)-trial.Tables, time.Microsecond)
	t.Entry.Boards = max(t.Entry.Boards, trial.Work)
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
