package main

import (
	stdio "io"
	"os"
	"time"

	"batch/internal/answer"
	"batch/internal/check"
	"batch/internal/check/program"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/decode"
	"batch/internal/solve"
	"batch/internal/sys/partial"
)

// submission is an output to judge, and how strictly.
type submission struct {
	path                    string
	text                    stdio.Reader // in place of the file at path
	exactCase, exactSpacing bool
}

func (c *checking) submission(path string) submission {
	return submission{path: path, exactCase: c.exact, exactSpacing: c.exact}
}

func (c *checking) judgePair(pair check.Pair) check.Result {
	switch {
	case pair.Failure != "":
		return check.Result{Input: pair.Input, Output: pair.Output, Failure: pair.Failure}
	case c.command != "":
		return c.judgeProgram(pair.Input)
	}
	return c.judgeFile(pair.Input, c.submission(pair.Output))[0]
}

func (c *checking) checkReadOptions() io.Options {
	o := c.readOptions()
	o.KeepRows = len(c.fields) > 0 || o.AnswerColumn != ""
	return o
}

// judgeFile solves an input once, and returns a result for each submission.
func (c *checking) judgeFile(input string, submissions ...submission) []check.Result {
	start := time.Now()
	var judges []check.Judge
	err := c.withSource(input, c.checkReadOptions(), func(source *io.Source) (err error) {
		judges, err = c.judgeSource(source, submissions)
		return err
	})
	results := make([]check.Result, len(submissions))
	for i, sub := range submissions {
		results[i] = check.Result{Input: displayName(input), Output: displayName(sub.path), Err: err, Took: time.Since(start)}
		if i < len(judges) {
			results[i].Score = judges[i].Score()
		}
	}
	return results
}

func (c *checking) rules(source *io.Source) check.Rules {
	rules := check.Rules{Goal: c.goal, OwnGoals: c.ownGoals(source), Wording: c.wording(source), Paths: c.reading.Format.Paths, MaxShown: c.maxErrors}
	switch {
	case c.anyLength:
		rules.Paths = format.AnyLength
	case c.optimal && rules.Paths != format.FirstShortest:
		rules.Paths = format.AnyShortest
	}
	if c.byLines {
		rules.Wording.Parted = false
	}
	return rules
}

func (c *checking) judgeSource(source *io.Source, submissions []submission) (judges []check.Judge, err error) {
	rules, request := c.rules(source), c.request(source)
	request.Need, request.KeepParts = rules.Need(), true
	request.Need.Moves = request.Need.Moves || check.NeedsMoves(c.fields)
	labels := check.Labels{Fields: c.fields}
	if len(c.fields) > 0 {
		if labels.Rows, err = c.stdout.start(source, c.names, request.OwnGoals); err != nil {
			return nil, err
		}
	}
	switch {
	case c.reading.AnswerColumn != "":
		return c.judgeColumn(source, request, check.NewColumn(&source.Rows.Dialect, rules, labels))
	case len(c.fields) > 0:
		rules.OnVerdict = labels.Add
	case request.Need.Path || !rules.Wording.Print.NeedsPath() || c.isQuick(source):
		// With the right text at hand, equal bytes need no closer look.
		wording := answer.Wording{Wording: rules.Wording, Kernel: c.kernel}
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
	_, err = c.answer(source, request, func(chunk *answer.Chunk) error {
		for _, j := range judges {
			if err := j.Check(chunk); err != nil {
				return err
			}
		}
		rows := labels.Text
		if labels.Text = rows[:0]; len(rows) == 0 {
			return nil
		}
		return c.stdout.write(rows)
	})
	for i := 0; i < len(judges) && err == nil; i++ {
		err = judges[i].Finish()
	}
	return judges, err
}

func (c *checking) judgeColumn(source *io.Source, request answer.Request, column *check.Column) ([]check.Judge, error) {
	if source.Rows.GoalRows {
		return nil, fault.Usagef("--answer-column needs each board and its goal in one row")
	}
	request.NewWriter = column.NewWriter
	_, err := c.answer(source, request, func(chunk *answer.Chunk) error {
		if err := column.Check(chunk); err != nil || len(chunk.Text) == 0 {
			return err
		}
		return c.stdout.write(chunk.Text)
	})
	return []check.Judge{column}, err
}

// isQuick reports whether all of a source's paths cost so little that they are worth having for the report.
func (c *checking) isQuick(source *io.Source) bool {
	return source.Stream != nil && !c.ownGoals(source) && c.engine.HasPathsAtHand(solve.Problem{Shape: source.Shape, Goal: c.goal.At(source.Shape)})
}

func (c *checking) newJudge(sub submission, rules check.Rules) (_ check.Judge, release func(), err error) {
	release = func() {}
	if sub.text == nil {
		if sub.text, release, err = openFile(sub.path); err != nil {
			return nil, nil, err
		}
	}
	if c.byLines {
		return check.NewLines(sub.text, displayName(sub.path), rules), release, nil
	}
	rules.ExactCase, rules.ExactSpacing = sub.exactCase, sub.exactSpacing
	return check.NewWords(sub.text, displayName(sub.path), rules), release, nil
}

// judgeProgram runs the command on an input, and judges what it prints.
func (c *checking) judgeProgram(input string) check.Result {
	result := check.Result{Input: displayName(input), Output: check.OutputName, Ran: true}
	result.Err = withPlainFile(input, func(path string) error {
		run, err := c.runOn(path)
		if err != nil {
			return err
		}
		defer run.Close()
		result.Took, result.Failure = run.Took, run.Failure
		if run.LeftRunning {
			result.Remark = "the program left a process running, which was ended"
		}
		file, release, err := openFile(path)
		if err != nil {
			return err
		}
		defer release()
		o, sub := c.checkReadOptions(), c.submission(check.OutputName)
		o.Name, sub.text = result.Input, run.Output()
		return c.withOpenSource(file, o, func(source *io.Source) error {
			judges, err := c.judgeSource(source, []submission{sub})
			if len(judges) > 0 {
				result.Score = judges[0].Score()
			}
			return err
		})
	})
	return result
}

func (c *checking) runOn(path string) (*program.Run, error) {
	file, release, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer release()
	defer c.out.Track(func() string { return "running the program" })()
	return program.Start(c.command, file, c.timeout)
}

// withPlainFile gives use the path of a regular file that holds an input, unpacked.
func withPlainFile(input string, use func(path string) error) error {
	file, release, err := openFile(input)
	if err != nil {
		return err
	}
	defer release()
	in := decode.New(file, displayName(input), 64<<10)
	defer in.Close()
	if err := in.Decompress(); err != nil {
		return err
	}
	if in.Seekable() && input != stdinPath {
		return use(input)
	}
	plain, err := partial.Scratch()
	if err != nil {
		return fault.Write.Failed(os.TempDir(), err)
	}
	defer plain.Discard()
	if _, err := stdio.Copy(plain, in.Rest()); is[*decode.DamageError](err) || fault.Unreadable(err) != nil {
		return decode.Locate(err, displayName(input), fault.Position{Line: 1, Column: 1})
	} else if err != nil {
		return fault.Write.Failed(os.TempDir(), err)
	}
	return use(plain.Name())
}
