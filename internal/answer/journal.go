package answer

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"batch/internal/answer/resume"
	"batch/internal/fault"
	"batch/internal/sys/infile"
	"batch/internal/sys/partial"
)

// journalPath returns the name of the job's resume file.
func (j *Job) journalPath() string {
	if j.Dir != "" {
		return filepath.Join(j.Dir, "batch.resume")
	}
	return j.Destinations[0].Path + ".resume"
}

// openJournal opens the resume file, and clears away what a killed run has left beside it.
func (s *solving) openJournal() (*resume.Journal, error) {
	path := s.journalPath()
	for _, input := range s.inputFiles() {
		state, err := stateAt(input)
		if err != nil {
			return nil, err
		}
		s.atStart[input] = state
	}
	j, err := resume.Open(path, s.fingerprint())
	if err == nil {
		partial.Sweep(filepath.Dir(path))
	}
	return j, err
}

// fingerprint stands for all that decides the answers. Its text is part of the
// journal's format: a setting that is added later must add nothing while it is not given.
func (s *solving) fingerprint() resume.Digest {
	r, hash := &s.Reading, sha256.New()
	line := func(name string, value any) { _, _ = fmt.Fprintf(hash, "%s %q\n", name, fmt.Sprint(value)) }
	line("format", r.Format.Name)
	line("size", r.Shape)
	line("goal", fmt.Sprint(s.Goal.Name, " ", s.Goal.Board, " ", s.GoalGiven, " ", r.Paired))
	line("blank", r.Blank)
	line("column", r.Column)
	line("goal-column", r.GoalColumn)
	line("header", uint8(r.Header))
	line("keep-going", r.KeepGoing)
	line("print", s.Print)
	line("add", fmt.Sprintf("%q %q", s.Names, s.Fields))
	line("notation", s.Notation)
	line("effort", s.Engine.Effort)
	for _, d := range s.Destinations {
		line("output", filepath.Base(d.Path))
		for _, input := range d.Inputs {
			if s.BoardsName == "" {
				input = fmt.Sprintf("%x", s.atStart[input].digest)
			}
			line("input", input)
		}
	}
	return resume.Digest(hash.Sum(nil))
}

// fileState is what a file holds. The time shows a change that has been undone.
type fileState struct {
	digest  resume.Digest
	changed int64
}

func stateAt(path string) (fileState, error) {
	file, release, err := infile.Open(path)
	if err != nil {
		return fileState{}, err
	}
	defer release()
	var state fileState
	start, err := file.Seek(0, io.SeekCurrent) // standard input may be part read
	if err == nil {
		state, err = stateOf(file, start)
	}
	return state, fault.Read.Failed(infile.Name(path), err)
}

func stateOf(file *os.File, start int64) (fileState, error) {
	hash := sha256.New()
	if _, err := io.Copy(hash, io.NewSectionReader(file, start, 1<<62)); err != nil {
		return fileState{}, err
	}
	changed, err := infile.Changed(file)
	return fileState{resume.Digest(hash.Sum(nil)), changed}, err
}

// inputNumber returns that of the input in hand. Boards that are given as text are one input.
func (s *solving) inputNumber() int {
	if s.BoardsName != "" {
		return 0
	}
	return s.inputsSeen
}

// keepsOutputs reports whether the journal tells which outputs are complete. Each then has one input.
func (s *solving) keepsOutputs() bool { return s.journal != nil && s.Dir != "" }

// isComplete reports whether an earlier run has finished an output, which is still as it was written.
func (s *solving) isComplete(d Destination) bool {
	if !s.keepsOutputs() {
		return false
	}
	written, isFinished := s.journal.Input(s.inputsSeen).Output()
	if info, err := os.Stat(d.Path); !isFinished || err != nil || !info.Mode().IsRegular() {
		return false
	}
	now, err := stateAt(d.Path)
	return err == nil && now.digest == written
}

// isAsAtStart reports whether an input that has been read is what the fingerprint stands for.
func (s *solving) isAsAtStart(input string, file *os.File) bool {
	now, err := stateOf(file, 0)
	return err == nil && now == s.atStart[input]
}
