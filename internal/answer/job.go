package answer

import (
	"context"
	"os"
	"slices"

	"batch/internal/answer/resume"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/folder"
	"batch/internal/sys/infile"
	"batch/internal/sys/quote"
)

// Job is the inputs that a session is to answer, and where the answers go.
type Job struct {
	Inputs []folder.Input
	// Boards, if there are any, are the text of the one input, whose path is only what messages call them.
	Boards []string

	Output string // of all inputs, unless Dir is set
	// Dir holds an output for each input, with the Extension.
	Dir, Extension string
	Update         bool // pass over the inputs whose outputs are newer

	Resume bool
	Names  []string // of the fields to add
	Fields []Field

	// OnError hears of each error that is passed over, and of how many the same output has had before.
	OnError func(err error, earlier int64)
	// OnFailure hears of each error that leaves an output in Dir as it was.
	OnFailure  func(error)
	OnOpened   func(*io.Source)
	OnAnswered func(source *io.Source, totals Totals, whole bool)
}

// InputFiles returns the paths of all inputs. There are none if those are boards.
func (j *Job) InputFiles() []string {
	if len(j.Boards) > 0 {
		return nil
	}
	return folder.Paths(j.Inputs)
}

// OutputFiles returns the paths of all that the job writes. It refuses one that would be written twice.
func (j *Job) OutputFiles() (outputs []string, err error) {
	outputs = []string{j.Output}
	if j.Dir != "" {
		if outputs, err = j.outputsInDir(); err != nil {
			return nil, err
		}
	}
	if !j.Resume {
		return outputs, nil
	}
	if slices.Contains(outputs, j.journalPath()) {
		return nil, fault.Usagef("the output %s would have the name of the resume file", quote.Name(j.journalPath()))
	}
	return append(outputs, j.journalPath()), nil
}

// destination is where a job's answers go: a joined output, or a tree of them.
type destination interface {
	// canSkip reports whether an input need not be answered. It may be called ahead of the input's turn.
	canSkip(*Visit) bool
	// open returns the output of an input.
	open(*Visit) (*output, error)
	// conclude serves as Visitor.Conclude.
	conclude(*Visit, error) error
	// close ends the run, which an error may have cut short.
	close(error) error
}

// solving is a job under way.
type solving struct {
	*Session
	*Job
	to         destination
	journal    *resume.Journal // or nil
	atStart    []fileState     // of the inputs, if there is a journal
	atTerminal bool
	errors     int64 // of the output in hand
	incomplete bool  // some output was not replaced
}

// Solve answers a job's inputs, and returns the error that has ended it early.
func (s *Session) Solve(ctx context.Context, job *Job) error {
	run := &solving{Session: s, Job: job}
	s.Solved = true
	err := run.prepare()
	if run.journal != nil {
		defer run.journal.Close()
	}
	if err != nil {
		s.startReport(job.Inputs)
		return err
	}
	err = s.Each(ctx, job.Inputs, Visitor{Read: run.answerInput, Conclude: run.to.conclude})
	err = run.to.close(err)
	if err == nil && job.Resume && !run.incomplete {
		return run.journal.Remove()
	}
	return err
}

// prepare opens the destination, and any journal.
func (s *solving) prepare() (err error) {
	if s.Dir != "" {
		if err := makeFolder(s.Dir); err != nil {
			return err
		}
	}
	if s.Resume {
		if s.journal, err = s.openJournal(); err != nil {
			return err
		}
	}
	if s.Dir != "" {
		s.to = s.newTree()
		return nil
	}
	s.to, err = s.newJoined()
	return err
}

// sweeps reports whether the run first removes what a killed one has left beside its outputs.
// A plain run for one file would spend its time on listing a large folder.
func (s *solving) sweeps() bool { return s.Resume || !folder.IsOneFile(s.Inputs) }

// passOver reports an error that does not end the run.
func (s *solving) passOver(v *Visit, err error) {
	v.Entry.Fail(err)
	s.OnError(err, s.errors)
	s.errors++
}

func isInputFault(err error) bool { return fault.IsBadInput(err) || fault.Unreadable(err) != nil }

func (s *solving) noteLeftAsItWas(output string) {
	s.Out.Note(quote.Name(output) + " is left as it was, since an input could not be read to its end")
}

func (s *solving) answerInput(ctx context.Context, v *Visit) error {
	if s.to.canSkip(v) {
		v.Tell(func() { v.Entry.Skipped = true })
		return nil
	}
	o := s.ReadOptions()
	o.KeepRows = len(s.Fields) > 0
	if len(s.Boards) > 0 {
		return s.answerBoards(ctx, v, o)
	}
	file, release, err := infile.Open(v.Input.Path)
	if err != nil {
		return err
	}
	defer release()
	err = v.withSourceOf(file, v.Input.Path, o, func(source *io.Source) error { return s.answerSource(ctx, v, source) })
	if err == nil && s.keepsOutputs() {
		s.checkUnchanged(v.Index, file)
	}
	return err
}

// answerBoards numbers them as one file.
func (s *solving) answerBoards(ctx context.Context, v *Visit, o io.Options) error {
	for i, board := range s.Boards {
		o.Name, o.Before = v.Input.Path, int64(i)
		if err := s.answerSource(ctx, v, io.OpenArgument(board, o)); err != nil {
			return err
		}
	}
	return nil
}

func (s *solving) answerSource(ctx context.Context, v *Visit, source *io.Source) error {
	request, rows, err := s.request(v, source)
	if err != nil {
		return err
	}
	var out *output // only for effects
	err = v.InTurn(func() (err error) {
		if out, err = s.to.open(v); err == nil {
			err = out.start(source, rows)
		}
		if err == nil {
			s.OnOpened(source)
		}
		return err
	})
	if err != nil {
		return err
	}
	var histogram Histogram
	totals, err := v.Answer(ctx, source, request, func(c *Chunk) error {
		for _, err := range c.Errors {
			v.Tell(func() { s.passOver(v, err) })
		}
		if s.Print == format.Histogram {
			histogram.Add(c)
		}
		return v.WriteInTurn(c.Text, func(text []byte) error { return out.add(text) })
	})
	v.Tell(func() {
		out.histogram.Join(&histogram)
		s.OnAnswered(source, totals, err == nil)
	})
	return err
}

// request returns that for a source's answers, and its rows if they are to be written back.
func (s *solving) request(v *Visit, source *io.Source) (request Request, rows *Rows, err error) {
	request = s.Request(source)
	request.KeepGoing = s.Reading.KeepGoing
	if s.journal != nil {
		request.Journal = s.journal.Input(v.Index)
	}
	wording := Wording{Wording: s.Wording(source), File: v.Input.Path, Kernel: s.Engine.Kernel}
	switch {
	case len(s.Fields) > 0:
		if rows, err = NewRows(source, s.Names, request.OwnGoals); err != nil {
			return request, nil, err
		}
		labels := Labels{Fields: s.Fields, Notation: s.Notation, Rows: rows}
		request.Need, request.NewWriter = labels.Need(), labels.Writers()
		return request, rows, nil
	case s.Print == format.Histogram:
		request.Need, request.KeepParts = wording.Need(), true
		return request, nil, nil
	case s.Print == format.Steps && s.atTerminal:
		wording.Colour, wording.Width = console.WantsColour(os.Stdout), console.Width(os.Stdout)
	}
	request.Need, request.NewWriter = wording.Need(), wording.Writers()
	return request, nil, nil
}
