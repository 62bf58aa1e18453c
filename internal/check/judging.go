package check

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"batch/internal/answer"
	"batch/internal/io/folder"
	"batch/internal/sys/quote"
)

// Judging is one run over any number of inputs, which tells a person of each.
type Judging struct {
	*answer.Session
	*Options
	Inputs  []folder.Input
	Answers []Answer // one for each input
	Stdout  answer.RowsOutput
	// IsStdoutTaken sends the lines for a person to standard error.
	IsStdoutTaken bool
	Detail        Detail
	// OnFailure hears of each result that does not pass, with any error that kept it from a verdict.
	OnFailure func(error)
	// EndsRun reports whether an input's error stops all others.
	EndsRun func(error) bool

	// WriteErr is from writing the lines. It ends no run, so that the reports are still written.
	WriteErr  error
	latest    []Result // of the input that has the turn, once it has any
	standings standings
}

// Checker returns that of one input.
func (j *Judging) Checker(v *answer.Visit) *Checker {
	return &Checker{Visit: v, Options: j.Options, Stdout: &j.Stdout}
}

// Run judges every input, and sums them up.
func (j *Judging) Run(ctx context.Context) error {
	j.standings = newStandings(j.Commands)
	if err := j.Each(ctx, j.Inputs, answer.Visitor{Read: j.judge, Conclude: j.conclude}); err != nil {
		return err
	}
	if failed := j.Report.FailedFiles(); len(j.Commands) > 1 {
		j.Tell(j.standings.table())
	} else if !folder.IsOneFile(j.Inputs) {
		j.Tell(fmt.Sprintf("%s: %d passed, %d failed\n", quote.Count(int64(len(j.Inputs)), "file"), len(j.Inputs)-failed, failed))
	}
	return nil
}

func (j *Judging) judge(ctx context.Context, v *answer.Visit) error {
	results := j.Checker(v).Judge(ctx, j.Answers[v.Index])
	v.Tell(func() { j.latest = results })
	return results[0].Err // they all have the same
}

func (j *Judging) conclude(v *answer.Visit, err error) error {
	if j.EndsRun(err) {
		return err
	}
	results := j.latest
	j.latest = nil
	if results == nil {
		results = j.Checker(v).unjudged(j.Answers[v.Index])
	}
	for i := range results {
		result := &results[i]
		if err != nil {
			result.Err = errors.New(j.Out.Explain(err)) // the verdict gives the advice too
		}
		if isRepeat := j.standings.add(i, result); !isRepeat {
			j.tellResult(result)
		}
		if !result.Passed() {
			j.OnFailure(err)
		}
	}
	enterAll(results, &v.Entry)
	if err != nil {
		j.Out.Error(err)
	}
	return nil
}

func (j *Judging) tellResult(result *Result) {
	errorTellsAll := result.Err != nil && result.Wrong == 0 && folder.IsOneFile(j.Inputs)
	switch {
	case errorTellsAll:
	case len(j.Fields) > 0:
		j.Tell(result.Verdict(j.Detail))
	default:
		j.Tell(result.Mismatches() + result.Verdict(j.Detail))
	}
	if result.Hint != nil {
		j.Out.Note(quote.Name(result.Name()) + ": " + j.Out.Explain(result.Hint))
	}
}

// Tell prints lines for a person.
func (j *Judging) Tell(text string) {
	if j.IsStdoutTaken {
		for line := range strings.Lines(text) {
			j.Out.Line(strings.TrimSuffix(line, "\n"))
		}
	} else if err := j.Stdout.Add([]byte(text)); err != nil {
		j.WriteErr = err
	}
}
