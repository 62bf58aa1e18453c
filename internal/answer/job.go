package answer

import (
	"context"
	"crypto/sha256"
	"errors"
	"hash"
	"os"
	"slices"

	"batch/internal/answer/resume"
	"batch/internal/fault"
	"batch/internal/io"
	"batch/internal/sys/infile"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
)

// Job is the outputs that a session is to write.
type Job struct {
	Destinations []Destination
	Dir          string // if set, it holds them all, and each answers one input
	// BoardsName, if set, says that the inputs are boards and not files, and is what messages call them.
	BoardsName string
	Resume     bool
	Names      []string // of the fields to add
	Fields     []Field

	// OnError hears of each error that is passed over.
	OnError    func(error)
	OnOpened   func(*io.Source)
	OnAnswered func(source *io.Source, totals Totals, whole bool)
}

// Destination is an output and the inputs that it answers.
type Destination struct {
	Path   string
	Inputs []string
}

// inputFiles returns the paths of all inputs. There are none if those are boards.
func (j *Job) inputFiles() (paths []string) {
	if j.BoardsName != "" {
		return nil
	}
	for _, d := range j.Destinations {
		paths = append(paths, d.Inputs...)
	}
	return paths
}

// CheckOutputs refuses a job that would write to one of its inputs, or twice to one file.
func (j *Job) CheckOutputs() error {
	var outputs []string
	for _, d := range j.Destinations {
		outputs = append(outputs, d.Path)
	}
	if j.Resume {
		if slices.Contains(outputs, j.journalPath()) {
			return fault.Usagef("the output %s would have the name of the resume file", quote.Name(j.journalPath()))
		}
		outputs = append(outputs, j.journalPath())
	}
	return outfile.CheckDistinct(j.inputFiles(), outputs...)
}

// solving is a job under way.
type solving struct {
	*Session
	*Job
	journal    *resume.Journal      // or nil
	atStart    map[string]fileState // of the inputs, if there is a journal
	inputsSeen int
	errors     int64
	incomplete bool // some output was not replaced
}

// Solve writes a job's outputs in turn, and returns the error that has ended it early.
func (s *Session) Solve(ctx context.Context, job *Job) (err error) {
	run := &solving{Session: s, Job: job, atStart: map[string]fileState{}}
	s.Solved = true
	if job.Dir != "" {
		if err := os.MkdirAll(job.Dir, 0o777); err != nil {
			return fault.Write.Failed(job.Dir, err)
		}
	}
	if job.Resume {
		if run.journal, err = run.openJournal(); err != nil {
			return err
		}
		defer run.journal.Close()
	}
	for _, d := range job.Destinations {
		if err := run.fill(ctx, d); err != nil {
			return err
		}
	}
	if job.Resume && !run.incomplete {
		return run.journal.Remove()
	}
	return nil
}

// fill answers a destination's inputs, and commits it if every one was read to its end.
func (s *solving) fill(ctx context.Context, d Destination) error {
	if s.isComplete(d) {
		s.inputsSeen++
		return nil
	}
	var written hash.Hash
	if s.keepsOutputs() {
		written = sha256.New()
	}
	file, err := s.CreateOutput(d.Path, written)
	if err != nil {
		return err
	}
	defer file.Discard()
	out, whole, errorsBefore := s.newOutput(file, d.Path), true, s.errors
	for _, input := range d.Inputs {
		err := s.answerInput(ctx, out, input)
		s.inputsSeen++
		if err == nil {
			continue
		}
		if !s.mayGoPast(err) {
			return err
		}
		s.tally(err)
		whole = false
	}
	if err := out.finish(); err != nil {
		return err
	}
	if !whole && file.Replaces() {
		s.incomplete = true
		s.Out.Note(quote.Name(d.Path) + " is left as it was, since an input could not be read to its end")
		return nil
	}
	if err := file.Commit(); err != nil {
		return err
	}
	mustBeRedone := s.errors > errorsBefore || out.inputChanged
	if !s.keepsOutputs() || mustBeRedone {
		return nil
	}
	return s.journal.Input(s.inputsSeen - 1).RecordOutput(resume.Digest(written.Sum(nil)))
}

// mayGoPast reports whether an error that has ended an input lets the run go on to the next.
func (s *solving) mayGoPast(err error) bool {
	bad, isBadInput := errors.AsType[*fault.Input](err)
	// Once the reader has lost sync, later answers in the same output would be misaligned.
	misaligns := isBadInput && bad.LostSync && s.Dir == ""
	return s.Reading.KeepGoing && !misaligns && (isBadInput || fault.Unreadable(err) != nil)
}

func (s *solving) tally(err error) {
	s.errors++
	s.OnError(err)
}

func (s *solving) answerInput(ctx context.Context, out *output, input string) error {
	o := s.ReadOptions()
	o.KeepRows = len(s.Fields) > 0
	if s.BoardsName != "" {
		// Such boards are numbered as one file.
		o.Name, o.Before = s.BoardsName, out.answers
		return s.answerSource(ctx, out, io.OpenArgument(input, o), o.Name)
	}
	file, release, err := infile.Open(input)
	if err != nil {
		return err
	}
	defer release()
	err = s.withSourceOf(file, input, o, func(source *io.Source) error { return s.answerSource(ctx, out, source, input) })
	out.inputChanged = err == nil && s.keepsOutputs() && !s.isAsAtStart(input, file)
	return err
}

func (s *solving) answerSource(ctx context.Context, out *output, source *io.Source, file string) error {
	request, err := out.start(source, file)
	if err != nil {
		return err
	}
	request.KeepGoing = s.Reading.KeepGoing
	if s.journal != nil {
		request.Journal = s.journal.Input(s.inputNumber())
	}
	s.OnOpened(source)
	totals, err := s.Answer(ctx, source, request, func(c *Chunk) error {
		for _, err := range c.Errors {
			s.tally(err)
		}
		return out.add(c)
	})
	s.OnAnswered(source, totals, err == nil)
	return err
}
