package check

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"batch/internal/report"
	"batch/internal/sys/quote"
)

// standings is what each program has scored so far.
type standings []standing

type standing struct {
	program          string
	verdicts         map[report.Verdict]int
	most             report.Usage
	lastStartFailure string
}

// newStandings starts those of some programs.
func newStandings(programs []string) standings {
	s := make(standings, len(programs))
	for i, program := range programs {
		s[i] = standing{program: program, verdicts: map[report.Verdict]int{}}
	}
	return s
}

// add counts a result of the program with some index. It reports whether that only says again that the program cannot be started.
func (s standings) add(index int, r *Result) (isRepeat bool) {
	if !r.hasVerdict() {
		return false
	}
	row := &s[index]
	row.verdicts[r.Run.Verdict]++
	row.most = report.Usage{Took: max(row.most.Took, r.Run.Took), CPU: max(row.most.CPU, r.Run.CPU), Peak: max(row.most.Peak, r.Run.Peak)}
	if r.NotStarted {
		isRepeat = r.Failure == row.lastStartFailure
		row.lastStartFailure = r.Failure
	}
	return isRepeat
}

// table has a row for each program, with its verdicts and the most that any one run took.
func (s standings) table() string {
	var table strings.Builder
	aligner := tabwriter.NewWriter(&table, 0, 0, 2, ' ', tabwriter.AlignRight)
	cells := func(layout string, args ...any) { _, _ = fmt.Fprintf(aligner, layout, args...) } // a Builder takes anything
	for _, verdict := range report.Verdicts() {
		cells("%s\t", verdict)
	}
	cells("slowest\tCPU\tpeak\t  program\n")
	for _, row := range s {
		for _, verdict := range report.Verdicts() {
			cells("%d\t", row.verdicts[verdict])
		}
		cells("%.3f s\t%.3f s\t%v\t  %s\n", row.most.Took.Seconds(), row.most.CPU.Seconds(), row.most.Peak, quote.Name(row.program))
	}
	_ = aligner.Flush()
	return table.String()
}
