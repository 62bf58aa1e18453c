package answer

import (
	"fmt"
	"os"
	"testing"
	"time"

	"batch/internal/io"
	"batch/internal/io/folder"
	"batch/internal/reference"
)

func write(name, text string) { reference.Check(os.WriteFile(name, []byte(text), 0o666)) }

// nearly returns a 4x4 board whose last row has been moved so far to the right.
func nearly(moves int) string {
	lastRows := []string{"13 14 15 0", "13 14 0 15", "13 0 14 15", "0 13 14 15"}
	return "1 2 3 4 5 6 7 8 9 10 11 12 " + lastRows[moves]
}

// solveResumably answers the files a, b and bad into a folder, and fails on the last, which leaves the journal as a kill does.
// It calls onOpened with each input's name, and returns those names and the answers to b.
func solveResumably(t *testing.T, onOpened func(input string)) (opened, answers string) {
	s := newSession(1)
	job := &Job{Dir: "out", Extension: "ans", Resume: true, OnAnswered: func(*io.Source, Totals, bool) {}}
	job.OnOpened = func(source *io.Source) {
		opened += source.Name
		onOpened(source.Name)
	}
	job.Inputs, job.OnFailure = folder.Inputs([]string{"a", "b", "bad"}), func(error) {}
	if err := s.Solve(t.Context(), job); err != nil || s.Report.FailedFiles() != 1 {
		t.Fatalf("the last input is not the one that is refused: %v", err)
	}
	return opened, string(reference.Must(os.ReadFile("out/b.ans")))
}

func TestWhatWasFoundForAChangedInputIsNotUsed(t *testing.T) {
	pair := func(board, goal int) string { return fmt.Sprintf("board,goal\n%s,%s\n", nearly(board), nearly(goal)) }
	original := pair(3, 0)
	for name, c := range map[string]struct {
		changed   string
		putBackAt string // the input that has just been opened; or none
	}{
		"another board":       {pair(1, 0), ""},
		"another goal":        {pair(3, 2), ""},
		"put back in the run": {pair(1, 0), "b"},
	} {
		t.Chdir(t.TempDir())
		write("a", "413726058\n")
		write("b", original)
		write("bad", "")
		then := time.Now().Add(-time.Hour)
		reference.Check(os.Chtimes("b", then, then))
		_, first := solveResumably(t, func(input string) {
			switch input {
			case "a":
				write("b", c.changed)
				reference.Check(os.Chtimes("b", then, then))
			case c.putBackAt:
				time.Sleep(20 * time.Millisecond) // a file's times are coarse
				write("b", original)
				reference.Check(os.Chtimes("b", then, then))
			}
		})
		write("b", original)
		if opened, second := solveResumably(t, func(string) {}); first != "1\n" || second != "3\n" || opened != "b" {
			t.Errorf("%s: %q, and then %q from reading %s", name, first, second, opened)
		}
	}
}
