package check

import (
	"context"
	stdio "io"
	"slices"

	"batch/internal/answer"
	"batch/internal/check/program"
	"batch/internal/check/reply"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/report"
	"batch/internal/solve"
	"batch/internal/sys/infile"
)

// Options says where answers come from, and how strictly they are judged.
type Options struct {
	ByLines, Exact, Optimal, AnyLength bool
	Extract                            *reply.Pattern // or nil

	Commands []string // to run on each input
	Limits   program.Limits
	// AfterRun hears of each run that was judged, in turn, while its input lies unpacked at a path. It may be nil.
	AfterRun func(plainInput string, r *Result) error

	Names  []string // of the fields to add
	Fields []Field
}

// Checker judges the outputs for one input.
type Checker struct {
	*answer.Visit
	*Options
	Stdout *answer.RowsOutput // takes the rows that get fields
}

// Submission is an output to judge, and how strictly.
type Submission struct {
	path                    string
	text                    stdio.Reader // in place of the file at path
	ExactCase, ExactSpacing bool
}

// Submission returns the one at a path.
func (c *Checker) Submission(path string) Submission {
	return Submission{path: path, ExactCase: c.Exact, ExactSpacing: c.Exact}
}

// Judge judges the answer to the input, or else what each program prints.
func (c *Checker) Judge(ctx context.Context, answer Answer) []Result {
	switch {
	case answer.Failure != "":
		return c.unjudged(answer)
	case len(c.Commands) > 0:
		return c.judgePrograms(ctx)
	}
	return c.judgeFile(ctx, c.Input.Path, c.Submission(answer.Path))
}

// unjudged returns the results that Judge would, as they are before anything is read.
func (c *Checker) unjudged(answer Answer) (results []Result) {
	input := infile.Name(c.Input.Path)
	for _, command := range c.Commands {
		results = append(results, Result{Input: input, Output: outputName, Failure: answer.Failure, Run: &report.Run{Program: command}})
	}
	if results == nil {
		return []Result{{Input: input, Output: infile.Name(answer.Path), Failure: answer.Failure}}
	}
	return results
}

func (c *Checker) checkReadOptions() io.Options {
	o := c.ReadOptions()
	o.KeepRows = len(c.Fields) > 0 || o.AnswerColumn != ""
	return o
}

// judgeFile solves an input once, and returns a result for each submission.
func (c *Checker) judgeFile(ctx context.Context, input string, submissions ...Submission) []Result {
	var judges []Judge
	err := c.WithSource(input, c.checkReadOptions(), func(source *io.Source) (err error) {
		judges, err = c.judgeSource(ctx, source, submissions)
		return err
	})
	results := make([]Result, len(submissions))
	for i, sub := range submissions {
		results[i] = Result{Input: infile.Name(input), Output: infile.Name(sub.path), Err: err}
		if i < len(judges) {
			results[i].Score = judges[i].Score()
		}
	}
	return results
}

func (c *Checker) rules(source *io.Source) Rules {
	rules := Rules{Goal: c.Goal, OwnGoals: c.OwnGoals(source), Wording: c.Wording(source), Paths: c.Reading.Format.Paths, Extract: c.Extract, MaxShown: c.MaxErrors}
	switch {
	case c.AnyLength:
		rules.Paths = format.AnyLength
	case c.Optimal && rules.Paths != format.FirstShortest:
		rules.Paths = format.AnyShortest
	}
	if c.ByLines {
		rules.Wording.Parted = false
	}
	return rules
}

func (c *Checker) judgeSource(ctx context.Context, source *io.Source, submissions []Submission) (judges []Judge, err error) {
	rules, request := c.rules(source), c.Request(source)
	request.Need, request.KeepParts = rules.Need(), true
	request.Need.Moves = request.Need.Moves || slices.Contains(c.Fields, BestField) || slices.Contains(c.Fields, ExcessField)
	labels := Labels{Fields: c.Fields}
	if len(c.Fields) > 0 {
		if labels.Rows, err = answer.NewRows(source, c.Names, request.OwnGoals); err != nil {
			return nil, err
		}
		if err := c.InTurn(func() error { return c.Stdout.Start(source, labels.Rows) }); err != nil {
			return nil, err
		}
	}
	switch {
	case c.Reading.AnswerColumn != "":
		return c.judgeColumn(ctx, source, request, NewColumn(&source.Rows.Dialect, rules, labels))
	case len(c.Fields) > 0:
		rules.OnVerdict = labels.Add
	case request.Need.Path || !rules.Wording.Print.NeedsPath() || c.isQuick(source):
		// With the right text at hand, equal bytes need no closer look.
		wording := answer.Wording{Wording: rules.Wording, Kernel: c.Engine.Kernel}
		request.Need, request.NewWriter = wording.Need(), wording.Writers()
	}

	for _, sub := range submissions {
		j, release, err := c.newJudge(sub, rules)
		if err != nil {
			return judges, err
		}
		defer release()
		judges = append(judges, j)
	}
	_, err = c.Answer(ctx, source, request, func(chunk *answer.Chunk) error {
		for _, j := range judges {
			if err := j.Check(chunk); err != nil {
				return err
			}
		}
		rows := labels.Text
		labels.Text = rows[:0]
		return c.WriteInTurn(rows, c.Stdout.Add)
	})
	for i := 0; i < len(judges) && err == nil; i++ {
		err = judges[i].Finish()
	}
	return judges, err
}

func (c *Checker) judgeColumn(ctx context.Context, source *io.Source, request answer.Request, column *Column) ([]Judge, error) {
	if source.Rows.GoalRows {
		return nil, fault.OneRow.Usagef("answers in a field need each board and its goal in one row")
	}
	request.NewWriter = column.NewWriter
	_, err := c.Answer(ctx, source, request, func(chunk *answer.Chunk) error {
		if err := column.Check(chunk); err != nil {
			return err
		}
		return c.WriteInTurn(chunk.Text, c.Stdout.Add)
	})
	return []Judge{column}, err
}

// isQuick reports whether all of a source's paths cost so little that they are worth having for the report.
func (c *Checker) isQuick(source *io.Source) bool {
	return source.Stream != nil && !c.OwnGoals(source) && c.Engine.HasPathsAtHand(solve.Problem{Shape: source.Shape, Goal: c.Goal.At(source.Shape)})
}

func (c *Checker) newJudge(sub Submission, rules Rules) (_ Judge, release func(), err error) {
	release = func() {}
	if sub.text == nil {
		if sub.text, release, err = infile.Open(sub.path); err != nil {
			return nil, nil, err
		}
	}
	if c.ByLines {
		return NewLines(sub.text, infile.Name(sub.path), rules), release, nil
	}
	rules.ExactCase, rules.ExactSpacing = sub.ExactCase, sub.ExactSpacing
	return NewWords(sub.text, infile.Name(sub.path), rules), release, nil
}

// JudgeBesideJury judges a contestant. Any fault of the input or of the jury's answers is an error.
func (c *Checker) JudgeBesideJury(ctx context.Context, input string, contestant Submission, jury ...string) (*Result, error) {
	submissions := []Submission{contestant}
	for _, path := range jury {
		submissions = append(submissions, Submission{path: path})
	}
	results := c.judgeFile(ctx, input, submissions...)
	if last := &results[len(results)-1]; last.Err == nil && len(jury) > 0 && last.Wrong > 0 {
		return nil, fault.Invalid("the jury's answer is wrong: " + last.Describe(&last.Shown[0]))
	}
	return &results[0], results[0].Err
}
