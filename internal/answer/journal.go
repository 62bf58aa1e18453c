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

// openJournal opens the resume file, and clears away what a killed run has left beside it.
func (s *solving) openJournal() (*resume.Journal, error) {
	path := s.Destinations[0].Path + ".resume"
	if s.Dir != "" {
		path = filepath.Join(s.Dir, "batch.resume")
	}
	fingerprint, err := s.fingerprint()
	if err != nil {
		return nil, err
	}
	j, err := resume.Open(path, fingerprint)
	if err == nil {
		partial.Sweep(filepath.Dir(path))
	}
	return j, err
}

// fingerprint stands for all that decides the answers. Its text is part of the
// journal's format: a setting that is added later must add nothing while it is not given.
func (s *solving) fingerprint() (resume.Fingerprint, error) {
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
			content := input
			if s.BoardsName == "" {
				var err error
				if content, err = digestOf(input); err != nil {
					return resume.Fingerprint{}, err
				}
			}
			line("input", content)
		}
	}
	return resume.Fingerprint(hash.Sum(nil)), nil
}

func digestOf(path string) (string, error) {
	file, release, err := infile.Open(path)
	if err != nil {
		return "", err
	}
	defer release()
	hash := sha256.New()
	start, err := file.Seek(0, io.SeekCurrent)
	if err == nil {
		_, err = io.Copy(hash, io.NewSectionReader(file, start, 1<<62))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), fault.Read.Failed(infile.Name(path), err)
}

// inputNumber returns that of the input in hand. Boards that are given as text are one input.
func (s *solving) inputNumber() int {
	if s.BoardsName != "" {
		return 0
	}
	return s.inputsSeen
}

// isComplete reports whether an earlier run has finished one of Dir's outputs.
func (s *solving) isComplete(d Destination) bool {
	if s.journal == nil || !s.journal.Input(s.inputsSeen).Complete() {
		return false
	}
	_, err := os.Stat(d.Path)
	return err == nil
}
