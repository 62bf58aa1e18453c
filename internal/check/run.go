package check

import (
	"context"
	stdio "io"
	"os"

	"batch/internal/check/program"
	"batch/internal/fault"
	"batch/internal/io"
	"batch/internal/io/decode"
	"batch/internal/report"
	"batch/internal/sys/infile"
	"batch/internal/sys/partial"
)

// judgeProgram runs the command on an input, and judges what it prints.
func (c *Checker) judgeProgram(ctx context.Context, input string) Result {
	result := Result{Input: infile.Name(input), Output: outputName, Run: &report.Run{Program: c.Command}}
	// A program has the machine to itself, so that its time is its own.
	if result.Err = c.AwaitTurn(); result.Err != nil {
		return result
	}
	result.Err = withPlainFile(input, func(path string) error {
		run, err := c.runOn(path)
		if err != nil {
			return err
		}
		defer run.Close()
		result.Took, result.Failure = run.Took, run.Failure
		result.Run.Verdict, result.Run.CPU = run.Verdict, run.CPU
		if run.LeftRunning {
			result.Remark = "the program left a process running, which was ended"
		}
		o, sub := c.checkReadOptions(), c.Submission(outputName)
		o.Name, sub.text = result.Input, run.Output()
		return c.WithSource(path, o, func(source *io.Source) error {
			judges, err := c.judgeSource(ctx, source, []Submission{sub})
			if len(judges) > 0 {
				result.Score = judges[0].Score()
			}
			return err
		})
	})
	switch {
	case result.Err != nil:
		result.Run.Verdict = ""
	case result.Passed():
		result.Run.Verdict = report.Accepted
	case result.Failure == "":
		result.Run.Verdict = report.WrongAnswer
	}
	return result
}

func (c *Checker) runOn(path string) (*program.Run, error) {
	file, release, err := infile.Open(path)
	if err != nil {
		return nil, err
	}
	defer release()
	defer c.Out.Track(func() string { return c.Place() + "running the program" })()
	return program.Start(c.Command, file, c.Timeout)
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
