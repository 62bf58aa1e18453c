package check

import (
	"context"
	"errors"
	stdio "io"
	"os"
	"runtime"

	"batch/internal/check/program"
	"batch/internal/fault"
	"batch/internal/io"
	"batch/internal/io/decode"
	"batch/internal/report"
	"batch/internal/sys/infile"
	"batch/internal/sys/partial"
)

// judgePrograms runs each command on the input, and then judges all that they have printed.
func (c *Checker) judgePrograms(ctx context.Context) []Result {
	results := c.unjudged(Answer{})
	// A program has the machine to itself, so that its time is its own.
	err := c.AwaitTurn()
	if err == nil {
		err = withPlainFile(c.Input.Path, func(path string) error { return c.runAndJudge(ctx, path, results) })
	}
	for i := 0; i < len(results) && err != nil; i++ {
		results[i].Err, results[i].Run.Verdict = err, ""
	}
	return results
}

func (c *Checker) runAndJudge(ctx context.Context, path string, results []Result) error {
	var submissions []Submission
	for i := range results {
		run, err := c.runOn(path, results[i].Run.Program)
		if err != nil {
			return err
		}
		defer run.Close()
		results[i].enterRun(&run.Outcome)
		printed := c.Submission(outputName)
		printed.text = run.Output()
		submissions = append(submissions, printed)
	}
	o := c.checkReadOptions()
	o.Name = infile.Name(c.Input.Path)
	err := c.WithSource(path, o, func(source *io.Source) error {
		judges, err := c.judgeSource(ctx, source, submissions)
		for i, judge := range judges {
			results[i].enterScore(judge.Score())
		}
		return err
	})
	for i := 0; i < len(results) && err == nil && c.AfterRun != nil; i++ {
		err = c.AfterRun(path, &results[i])
	}
	return err
}

func (r *Result) enterRun(o *program.Outcome) {
	r.Failure, r.NotStarted = o.Failure, o.NotStarted
	r.Run.Verdict, r.Run.Usage = o.Verdict, o.Usage
	if o.LeftRunning {
		r.Remark = "the program left a process running, which was ended"
	}
}

func (r *Result) enterScore(score Score) {
	r.Score = score
	if r.NotStarted {
		r.Shown = nil // they would only say that there is no output
	}
	if r.Passed() {
		r.Run.Verdict = report.Accepted
	} else if r.Failure == "" {
		r.Run.Verdict = report.WrongAnswer
	}
}

func (c *Checker) runOn(path, command string) (*program.Run, error) {
	file, release, err := infile.Open(path)
	if err != nil {
		return nil, err
	}
	defer release()
	defer c.Out.Track(func() string { return c.Place() + "running the program" })()
	before, _ := infile.Changed(file)
	run, err := program.Execute(command, file, c.Limits)
	// On Linux, even a program that knows no file's name can write to /dev/stdin.
	if after, _ := infile.Changed(file); err == nil && after != before && runtime.GOOS == "linux" {
		run.Close()
		return nil, fault.Read.Failed(infile.Name(c.Input.Path), errors.New("it was changed while the program ran"))
	}
	return run, err
}

// withPlainFile gives use the path of a regular file that holds an input, unpacked.
func withPlainFile(input string, use func(path string) error) error {
	file, release, err := infile.Open(input)
	if err != nil {
		return err
	}
	defer release()
	in := decode.New(file, infile.Name(input), 64<<10)
	defer in.Close()
	if err := in.Decompress(); err != nil {
		return err
	}
	if in.Seekable() && input != infile.Stdin {
		return use(input)
	}
	plain, err := partial.Scratch()
	if err != nil {
		return fault.Write.Failed(os.TempDir(), err)
	}
	defer plain.Discard()
	if _, err := stdio.Copy(plain, in.Rest()); fault.Is[*decode.DamageError](err) || fault.Unreadable(err) != nil {
		return decode.Locate(err, infile.Name(input), fault.LineStart(1))
	} else if err != nil {
		return fault.Write.Failed(os.TempDir(), err)
	}
	return use(plain.Name())
}
