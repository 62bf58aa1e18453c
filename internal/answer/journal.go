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
)

// journalPath returns the name of the job's resume file.
func (j *Job) journalPath() string {
	if j.Dir != "" {
		return filepath.Join(j.Dir, "batch.resume")
	}
	return j.Output + ".resume"
}

// openJournal opens the resume file for the inputs as they are now.
func (s *solving) openJournal() (*resume.Journal, error) {
	for i, path := range s.InputFiles() {
		var state fileState
		err := s.Inputs[i].Err
		if err == nil {
			state, err = stateAt(path)
		}
		if stopsOthers := s.Dir == ""; err != nil && stopsOthers {
			return nil, err
		}
		s.atStart = append(s.atStart, state)
	}
	return resume.Open(s.journalPath(), s.fingerprint())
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
	if s.Dir == "" {
		line("output", filepath.Base(s.Output))
	}
	for _, board := range s.Boards {
		line("input", board)
	}
	for i, state := range s.atStart {
		if s.Dir != "" {
			line("output", filepath.Base(s.outputOf(&s.Inputs[i])))
		}
		line("input", fmt.Sprintf("%x", state.digest))
	}
	return resume.Digest(hash.Sum(nil))
}

// fileState is what a file holds. The time shows a change that has been undone.
type fileState struct {
	digest  resume.Digest
	changed int64
	// isOutdated says that other content has been answered.
	isOutdated bool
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
	return fileState{digest: resume.Digest(hash.Sum(nil)), changed: changed}, err
}

// keepsOutputs reports whether the journal tells which outputs are complete. Each then has one input.
func (s *solving) keepsOutputs() bool { return s.journal != nil && s.Dir != "" }

// isComplete reports whether an earlier run has finished an output, which is still as it was written.
func (s *solving) isComplete(v *Visit) bool {
	if !s.keepsOutputs() {
		return false
	}
	path := s.outputOf(&v.Input)
	written, isFinished := s.journal.Input(v.Index).Output()
	if info, err := os.Stat(path); !isFinished || err != nil || !info.Mode().IsRegular() {
		return false
	}
	now, err := stateAt(path)
	return err == nil && now.digest == written
}

// checkUnchanged notes if an input that has been read is not what the fingerprint stands for.
func (s *solving) checkUnchanged(input int, file *os.File) {
	now, err := stateOf(file, 0)
	s.atStart[input].isOutdated = err != nil || now != s.atStart[input]
}
