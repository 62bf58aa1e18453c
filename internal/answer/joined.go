package answer

import (
	"errors"
	"os"

	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/sys/outfile"
	"batch/internal/sys/partial"
)

// joined is the destination that takes the answers to all inputs in one output.
type joined struct {
	*solving
	out   *output
	whole bool // every input was read to its end
}

func (s *solving) newJoined() (*joined, error) {
	if s.sweeps() && !outfile.IsStdout(s.Output) {
		partial.SweepBeside(s.Output)
	}
	file, err := s.CreateOutput(s.Output)
	s.atTerminal = outfile.IsStdout(s.Output) && console.IsTerminal(os.Stdout)
	return &joined{solving: s, out: s.newOutput(file), whole: true}, err
}

func (*joined) canSkip(*Visit) bool { return false }

func (j *joined) open(*Visit) (*output, error) { return j.out, nil }

func (j *joined) conclude(v *Visit, err error) error {
	j.out.endInput()
	if err == nil || !j.mayGoPast(err) {
		return err
	}
	j.passOver(v, err)
	j.whole = false
	return nil
}

// mayGoPast reports whether an error that has ended an input lets the run go on to the next.
func (j *joined) mayGoPast(err error) bool {
	// Once the reader has lost sync, later answers would be misaligned.
	if bad, hasPosition := errors.AsType[*fault.Input](err); hasPosition && bad.LostSync {
		return false
	}
	return j.Reading.KeepGoing && isInputFault(err)
}

func (j *joined) close(err error) error {
	file := j.out.File
	defer file.Discard()
	if err == nil {
		err = j.out.finish()
	}
	if err != nil {
		return err
	}
	if !j.whole && file.Replaces() {
		j.incomplete = true
		j.noteLeftAsItWas(j.Output)
		return nil
	}
	if err := file.Commit(); err != nil || outfile.IsStdout(j.Output) {
		return err
	}
	for i := range j.Report.Files {
		j.Report.Files[i].Output = j.Output
	}
	return nil
}
