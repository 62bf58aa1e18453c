package answer

import (
	"os"
	"testing"
	"time"

	"batch/internal/io"
	"batch/internal/io/folder"
	"batch/internal/reference"
)

func TestUpdateAnswersAgainAnInputThatWasEditedAsItWasRead(t *testing.T) {
	t.Chdir(t.TempDir())
	writeAt := func(text string, age time.Duration) {
		write("a", text)
		reference.Check(os.Chtimes("a", time.Time{}, time.Now().Add(-age)))
	}
	update := func(afterReading func()) string {
		job := &Job{Inputs: folder.Inputs([]string{"a"}), Dir: "out", Extension: "ans", Update: true, OnOpened: func(*io.Source) {}}
		job.OnAnswered = func(*io.Source, Totals, bool) { afterReading() }
		reference.Check(newSession(1).Solve(t.Context(), job))
		return string(reference.Must(os.ReadFile("out/a.ans")))
	}
	writeAt("413726058\n", time.Hour)
	first := update(func() { writeAt("123456708\n", time.Minute) })
	second := update(func() {})
	update(func() { t.Error("an input whose output is up to date was read") })
	if first != "6\n" || second != "1\n" {
		t.Errorf("%q, and then %q", first, second)
	}
}
