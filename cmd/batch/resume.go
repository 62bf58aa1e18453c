package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"batch/internal/answer/resume"
	"batch/internal/fault"
	"batch/internal/sys/partial"
	"batch/internal/sys/quote"
)

// openJournal opens the file of --resume, and clears away what a killed run has left beside it.
func (s *solving) openJournal() (*resume.Journal, error) {
	path := s.destinations[0].path + ".resume"
	if s.outputDir != "" {
		path = filepath.Join(s.outputDir, "batch.resume")
	} else if info, err := os.Stat(s.destinations[0].path); err == nil && !info.Mode().IsRegular() {
		return nil, fault.Usagef("--resume needs an output that is a regular file")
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
// journal's format: a flag that is added later must add nothing while it is not given.
func (s *solving) fingerprint() (resume.Fingerprint, error) {
	r, hash := &s.reading, sha256.New()
	line := func(name string, value any) { _, _ = fmt.Fprintf(hash, "%s %q\n", name, fmt.Sprint(value)) }
	line("format", r.Format.Name)
	line("size", r.Shape)
	line("goal", fmt.Sprint(s.goal.Name, " ", s.goal.Board, " ", s.goalGiven, " ", r.Paired))
	line("blank", r.Blank)
	line("column", r.Column)
	line("goal-column", r.GoalColumn)
	line("header", uint8(r.Header))
	line("keep-going", r.KeepGoing)
	line("print", s.print)
	line("add", fmt.Sprintf("%q %q", s.names, s.fields))
	line("notation", s.notation)
	line("effort", s.effort)
	for _, d := range s.destinations {
		line("output", filepath.Base(d.path))
		for _, input := range d.inputs {
			content := input
			if !s.areBoards {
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
	// A pipe cannot be read twice, and opening one may wait.
	if info, err := statInput(path); err == nil && !info.Mode().IsRegular() {
		return "", fault.Usagef("--resume needs inputs that are regular files, and %s is not", quote.Name(displayName(path)))
	}
	file, release, err := openFile(path)
	if err != nil {
		return "", err
	}
	defer release()
	hash := sha256.New()
	start, err := file.Seek(0, io.SeekCurrent)
	if err == nil {
		_, err = io.Copy(hash, io.NewSectionReader(file, start, 1<<62))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), fault.Read.Failed(displayName(path), err)
}

// inputNumber returns that of the input in hand. Boards on the command line are one input.
func (s *solving) inputNumber() int {
	if s.areBoards {
		return 0
	}
	return s.inputsSeen
}

// isComplete reports whether an earlier run has finished a file of --output-dir.
func (s *solving) isComplete(d destination) bool {
	if s.journal == nil || !s.journal.Input(s.inputsSeen).Complete() {
		return false
	}
	_, err := os.Stat(d.path)
	return err == nil
}
