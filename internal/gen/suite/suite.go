// Package suite writes a test set that tells right solutions from nearly right ones.
//
// Each kind of board is chosen from exact distances: those of the complete table, up to
// 12 cells, and at any size those of the ball of boards nearest to the goal. At 3x3 the
// ball is every solvable board. A kind lists its most telling boards first, and the kinds
// share the files evenly.
//
// The bytes are a promise, as those of package gen are: a change of any choice here changes what seeds give.
package suite

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"batch/internal/answer"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/folder"
	"batch/internal/puzzle"
	"batch/internal/sys/outfile"
	"batch/internal/sys/partial"
	"batch/internal/sys/quote"
)

// MaxPerFile is the most boards that a file may be asked to have.
const MaxPerFile = 1_000_000

// UsualPerFile returns the most boards that a format's judge gives a program in one run, or else 100.
func UsualPerFile(f *format.Format) int64 {
	if f.OneBoard {
		return 1
	}
	return 100
}

// Spec says what suite to write.
type Spec struct {
	Format format.Format
	Shape  puzzle.Shape
	Goal   puzzle.Board
	// DrawsGoals gives the cases of a paired format goals of their own.
	DrawsGoals bool
	Seed       uint64
	PerFile    int
}

// Write puts the inputs of a suite in a folder, and their answers beside them.
func Write(ctx context.Context, s *answer.Session, spec Spec, dir string) error {
	files, err := choose(ctx, s.Engine, spec)
	if err != nil {
		return err
	}
	var inputs []folder.Input
	for _, f := range files {
		inputs = append(inputs, folder.Input{Path: f.pathIn(dir), Stem: f.stem, InFolder: true, IsRegular: true})
	}
	if err := refuseOthers(dir, folder.Paths(inputs)); err != nil {
		return err
	}
	if err := writeInputs(&spec, dir, files); err != nil {
		return err
	}
	return writeAnswers(ctx, s, spec, &answer.Job{Inputs: inputs, Dir: dir, Extension: "ans"})
}

// refuseOthers refuses a folder in which check would find more inputs than the suite's.
func refuseOthers(dir string, own []string) error {
	for _, found := range folder.Below(dir) {
		if found.InFolder && !slices.Contains(own, found.Path) {
			return fault.Usagef("%s holds another input, %s; a suite needs a folder of its own", quote.Name(dir), quote.Name(found.Path))
		}
	}
	return nil
}

func (f *file) pathIn(dir string) string { return filepath.Join(dir, f.stem+".in") }

func writeInputs(spec *Spec, dir string, files []file) (err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fault.Write.Failed(dir, err)
	}
	group := partial.NewGroup(dir)
	for i := 0; i < len(files) && err == nil; i++ {
		err = outfile.WriteFileIn(group, files[i].pathIn(dir), spec.textOf(files[i].cases))
	}
	failures, syncErr := group.Close()
	for path, failure := range failures {
		err = cmp.Or(err, fault.Write.Failed(path, failure))
	}
	return cmp.Or(err, fault.Write.Failed(dir, syncErr))
}

func (s *Spec) textOf(cases []testCase) []byte {
	var lines []byte
	for _, c := range cases {
		if !s.Format.Paired {
			c.goal = nil
		}
		lines = s.Format.AppendCase(lines, s.Shape, c.board, c.goal)
	}
	text := bytes.NewBuffer(s.Format.AppendHead(nil, s.Shape, int64(len(cases))))
	body, finish := s.Format.Enclose(text)
	_, _ = body.Write(lines) // a Buffer takes anything
	_ = finish()
	return text.Bytes()
}

// writeAnswers reads the inputs back, so that their answers are just those of solve.
func writeAnswers(ctx context.Context, s *answer.Session, spec Spec, job *answer.Job) error {
	s.Reading.Shape = spec.Shape
	var failure error
	job.OnFailure = func(err error) { failure = err }
	job.OnOpened, job.OnAnswered = func(*io.Source) {}, func(*io.Source, answer.Totals, bool) {}
	if err := s.Solve(ctx, job); err != nil {
		return err
	}
	return failure
}
