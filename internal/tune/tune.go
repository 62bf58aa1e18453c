// Package tune compares worker counts. The counts take turns and each keeps its
// best trial, so that a noisy machine disturbs their ratio little.
package tune

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"batch/internal/console"
	"batch/internal/report"
)

const (
	// tolerance is how much slower a count may be, and still be preferred for being smaller.
	tolerance = 1.05
	minRounds = 3
	maxRounds = 50
	minTime   = time.Second
	maxTime   = 35 * time.Second
)

// Trial is one timed run.
type Trial struct {
	Work            int64 // boards, or states
	Tables, Solving time.Duration
}

func (t Trial) rate() float64 { return float64(t.Work) / (t.Tables + t.Solving).Seconds() }

// Result is the trials of one count, the fastest first.
type Result struct {
	Workers int
	Trials  []Trial
}

func (r Result) rate() float64 { return r.Trials[0].rate() }

// spread returns how much slower the median trial was than the best, as a fraction.
func (r Result) spread() float64 { return 1 - r.Trials[len(r.Trials)/2].rate()/max(r.rate(), 1e-9) }

// Results has a Result for each count that was tried, in rising order.
type Results []Result

// DefaultCounts returns the powers of two below the number of CPUs, and that number.
func DefaultCounts(cpus int) (counts []int) {
	for n := 1; n < cpus; n *= 2 {
		counts = append(counts, n)
	}
	return append(counts, cpus)
}

// Measure runs trials until their best times have settled, or its time is up.
func Measure(counts []int, trial func(workers int) (Trial, error)) (results Results, err error) {
	start := time.Now()
	for round := 0; round < minRounds || round < maxRounds && time.Since(start) < minTime; round++ {
		for i := 0; i < len(counts) && (time.Since(start) < maxTime || len(results) == 0); i++ {
			took, err := trial(counts[i])
			if err != nil {
				return nil, err
			}
			if i == len(results) {
				results = append(results, Result{Workers: counts[i]})
			}
			results[i].Trials = append(results[i].Trials, took)
		}
	}
	for _, r := range results {
		slices.SortFunc(r.Trials, func(a, b Trial) int { return cmp.Compare(b.rate(), a.rate()) })
	}
	return results, nil
}

// Best returns the smallest count that is nearly as fast as any.
func (rs Results) Best() Result {
	fastest := slices.MaxFunc(rs, func(a, b Result) int { return cmp.Compare(a.rate(), b.rate()) })
	return rs[slices.IndexFunc(rs, func(r Result) bool { return tolerance*r.rate() >= fastest.rate() })]
}

// TooNoisy reports whether some count differs from the best by less than their trials do.
func (rs Results) TooNoisy() bool {
	best := rs.Best()
	return slices.ContainsFunc(rs, func(r Result) bool {
		noise, difference := max(r.spread(), best.spread()), max(r.rate()/best.rate()-1, 1-r.rate()/best.rate())
		return r.Workers != best.Workers && noise > tolerance-1 && noise > difference
	})
}

// Times returns how long each count takes, at its best rate, for the most work that any trial did.
func (rs Results) Times() (times []report.Trial) {
	var work int64
	for _, r := range rs {
		work = max(work, r.Trials[0].Work)
	}
	for _, r := range rs {
		best := r.Trials[0]
		scale := float64(max(1, work)) / float64(max(1, best.Work))
		times = append(times, report.Trial{Workers: r.Workers, Took: time.Duration(scale * float64(best.Tables+best.Solving))})
	}
	return times
}

// Table words the results, given what their work is counted in.
func (rs Results) Table(unit string) string {
	text := fmt.Sprintf("%7s %12s %12s %10s %9s %7s\n", "workers", "tables", "solving", unit+"/s", "speed-up", "spread")
	for _, r := range rs {
		best := r.Trials[0]
		text += fmt.Sprintf("%7d %12s %12s %10s %8.2fx %6.0f%%\n", r.Workers, console.Milliseconds(best.Tables), console.Milliseconds(best.Solving),
			console.Abbreviate(r.rate()), r.rate()/max(rs[0].rate(), 1e-9), 100*r.spread())
	}
	return text
}
