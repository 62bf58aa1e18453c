//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"batch/internal/reference"
)

// mixedFolder fills t with files of every kind, and returns their names in order.
func (s sandbox) mixedFolder(count int, withBad bool) (names []string) {
	gen := func(flags string) string { return s.ok("", append([]string{"gen"}, strings.Fields(flags)...)...) }
	kinds := []string{
		gen("-n 1 -f boj1525"), gen("-n 30"), gen("-n 5 -f csv"), gen("-n 5 -f jsonl"), gen("-n 6 --unsolvable"),
		gen("-n 1 --size 4x4 --scramble 20"), gen("-n 9 --size 4x4 --scramble 20"), "A title\n413726058\n",
	}
	if withBad {
		kinds = append(kinds, "413726058\n413726055\n867254301\n", "", strings.Repeat("413726058\n413726055\n", 100))
	}
	r := reference.Random(1)
	for i := range count {
		name, text := fmt.Sprintf("t/%d/%03d.in", i/10, i), kinds[r.IntN(len(kinds))]
		if i%20 == 7 {
			text = strings.Repeat("1 2 3 4 0 5 7 8 6\n", i*560) // the first is small, but has much to write
		}
		s.write(name, text)
		names = append(names, name)
	}
	return names
}

// Each file alone is the plain twin of a folder's side by side.
func TestAFolderGivesWhatItsFilesGiveOneByOne(t *testing.T) {
	s := newSandbox(t)
	names := s.mixedFolder(40, true)
	flags := []string{"solve", "--keep-going", "--print", "jsonl", "--max-errors", "1000"}
	isTotal := func(line string) bool { return strings.Contains(line, " in all, ") }
	withoutTotals := func(text string) string {
		return strings.Join(slices.DeleteFunc(strings.SplitAfter(text, "\n"), isTotal), "")
	}
	var want result
	for _, name := range names {
		r := s.batch("", append(flags, name)...)
		want = result{want.stdout + r.stdout, want.stderr + withoutTotals(r.stderr), max(want.status, r.status)}
	}
	for _, workers := range []string{"-j1", "-j2", "-j16"} {
		got := s.batch("", append(flags, "t", workers)...)
		if got.stderr = withoutTotals(got.stderr); got != want {
			t.Errorf("%s: status %d, %d bytes for %d, and\n%s", workers, got.status, len(got.stdout), len(want.stdout), got.stderr)
		}
	}
	s.batch("", append(flags, "t", "-j16", "--output-dir", "o")...)
	if s.shell("cat o/*/*.ans").stdout != want.stdout {
		t.Error("the outputs hold other answers")
	}
}

func TestAFolderGivesTheSameAtAnyWorkerCount(t *testing.T) {
	s := newSandbox(t)
	s.mixedFolder(30, false)
	s.ok("", "solve", "t", "--output-dir", "t")
	s.write("t/1/011.ans", "99\n")
	for i := range 30 {
		name, seed := fmt.Sprintf("rows/%02d", i), fmt.Sprint(i)
		s.write(name+".in", s.ok("", "gen", "-n", "3", "-f", "csv", "--seed", seed))
		s.write(name+".ans", "7\n8\n9\n")
	}
	for command, status := range map[string]int{
		"solve t --print csv": 0, "solve t --print histogram": 0, "solve rows --add moves": 0, "convert t --to lines": 0,
		"convert rows --to boj11112": 0, "validate t -f boj11112": 3, "check t": 1, "check rows --add verdict": 1,
	} {
		args := strings.Fields(command)
		if alone, many := s.batch("", append(args, "-j1")...), s.batch("", append(args, "-j16")...); alone != many || alone.status != status {
			t.Errorf("%s: status %d and %d, with\n%s\n%s", command, alone.status, many.status, alone.stderr, many.stderr)
		}
	}
}

func TestAnEmptyLinePartsTheAnswersOfTwoFiles(t *testing.T) {
	s := newSandbox(t)
	s.write("t/0.in", "0\n")
	s.write("t/1.in", "2\n\n1 2 3 4 x 5 7 8 6\n\n1 2 3 4 5 6 7 x 8\n")
	s.write("t/2.in", "1\n\n1 2 3 4 5 x 7 8 6\n")
	if got := s.ok("", "solve", "-f", "uva652", "t"); got != "rd\n\nr\n\nd\n" {
		t.Errorf("%q", got)
	}
}

// smallFiles fills t with inputs whose answer is 6.
func (s sandbox) smallFiles(count int) {
	for i := range count {
		s.write(fmt.Sprintf("t/%03d/%d.in", i/2, i%2), "413726058\n")
	}
}

func TestManyFilesNeedFewDescriptors(t *testing.T) {
	s := newSandbox(t)
	s.smallFiles(600)
	r := s.shell("ulimit -n 256; batch solve -j 1024 t --output-dir t && batch solve -j 1024 t --output-dir t && batch check -j 1024 t")
	if r.status != 0 || !strings.HasSuffix(r.stdout, "600 passed, 0 failed\n") {
		t.Errorf("status %d: %s", r.status, r.stderr)
	}
}

// startStalled starts a run over t and then a pipe, which nobody writes to. It returns once
// the pipe's own output has been begun, and how to kill the run.
func (s sandbox) startStalled() (kill func()) {
	fifo := filepath.Join(s.dir, "fifo")
	reference.Check(syscall.Mkfifo(fifo, 0o666))
	cmd := s.command("batch", "solve", "-f", "lines", "t", "fifo", "--output-dir", "o")
	reference.Check(cmd.Start())
	writer := reference.Must(os.OpenFile(fifo, os.O_WRONLY, 0))
	reference.Must(writer.WriteString("413726058\n"))
	const lockAndOutput = 2
	waitUntil(func() bool { return len(reference.Must(filepath.Glob(s.dir+"/o/.batch-*"))) >= lockAndOutput })
	return func() {
		reference.Check(cmd.Process.Kill())
		killedBy(cmd)
		reference.Check(writer.Close())
	}
}

// outputs counts the files below o, and demands that each answer be whole.
func (s sandbox) outputs() (answers, litter int) {
	reference.Check(filepath.WalkDir(filepath.Join(s.dir, "o"), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case filepath.Ext(path) != ".ans":
			litter++
		case readFile(path) == "6\n":
			answers++
		default:
			s.Errorf("%s holds %q", path, readFile(path))
		}
		return err
	}))
	return answers, litter
}

func TestAKilledFolderRunLeavesWholeOutputsAndUpdateFinishesIt(t *testing.T) {
	const files = 1000
	s := newSandbox(t)
	s.smallFiles(files)
	s.shell("touch -t 202001010000 t/*/*.in")
	s.startStalled()()
	finished, litter := s.outputs()
	if litter == 0 {
		t.Fatal("the kill has left nothing to remove")
	}
	var report struct{ Files []struct{ Result string } }
	reference.Check(json.Unmarshal([]byte(s.ok("", "solve", "t", "--output-dir", "o", "--update", "--json", "-")), &report))
	results := map[string]int{}
	for _, file := range report.Files {
		results[file.Result]++
	}
	if answers, litter := s.outputs(); answers != files || litter != 0 || results["skipped"] != finished || results["ok"] != files-finished {
		t.Errorf("%d finished before; then %v, %d answers and %d other files", finished, results, answers, litter)
	}
}

func TestFinishedOutputsLandWhileARunIsStalled(t *testing.T) {
	s := newSandbox(t)
	s.smallFiles(2)
	defer s.startStalled()()
	waitUntil(func() bool { return sizeOrZero(filepath.Join(s.dir, "o/000/1.ans")) > 0 })
	s.ok("", "solve", "t", "--output-dir", "o")
	if answers, live := s.outputs(); answers != 2 || live != 2 {
		t.Errorf("%d answers, and %d of the live run's 2 files", answers, live)
	}
}

func TestAFolderThatCannotBeReadStopsNoOther(t *testing.T) {
	s, run := unprivileged(t)
	s.smallFiles(6)
	s.shell("chmod 0 t/001; mkdir -m 777 o")
	defer s.shell("chmod 755 t/001")
	r := run("solve", "t", "--output-dir", "o", "--no-cache")
	if answers, _ := s.outputs(); r.status != 4 || answers != 4 || !strings.Contains(r.stderr, "cannot read t/001: permission denied") {
		t.Errorf("%d answers: %+v", answers, r)
	}
}

func TestALinkThatCannotBeFollowedMayHideInputs(t *testing.T) {
	s, run := unprivileged(t)
	s.smallFiles(2)
	s.shell("mkdir -p locked/more; ln -s ../locked/more t/more; ln -s nowhere t/broken; chmod 0 locked")
	defer s.shell("chmod 755 locked")
	if r := run("solve", "t", "--no-cache"); r.status != 4 || !strings.Contains(r.stderr, "cannot read t/more: permission denied") {
		t.Errorf("%+v", r)
	}
}

func TestAnOutputThatCannotBeReadIsReplaced(t *testing.T) {
	s, run := unprivileged(t)
	s.smallFiles(2)
	s.shell("mkdir -m 777 o")
	run("solve", "t", "--output-dir", "o", "--no-cache")
	s.shell("echo old > o/000/0.ans; chmod 200 o/000/0.ans")
	r := run("solve", "t", "--output-dir", "o", "--no-cache")
	s.shell("chmod 600 o/000/0.ans")
	if answers, litter := s.outputs(); r.status != 0 || answers != 2 || litter != 0 {
		t.Errorf("%d answers and %d other files: %+v", answers, litter, r)
	}
}

func TestUpdateFailsAnOutputWithErrorsThatItCannotBackdate(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the output must be another user's")
	}
	s, run := unprivileged(t)
	s.write("t/1.in", "413726058\n413726055\n867254301\n")
	s.write("o/1.ans", "old\n")
	s.shell("chmod 666 o/1.ans; touch -t 201901010000 o/1.ans; touch -t 202001010000 t/1.in")
	args := []string{"solve", "t", "--output-dir", "o", "--keep-going", "--no-cache"}
	r := run(append(args, "--update")...)
	if r.status != 4 || readFile(s.dir, "o/1.ans") != "old\n" || !strings.Contains(r.stderr, "its time cannot be set") {
		t.Errorf("%+v", r)
	}
	if r := run(args...); r.status != 3 || readFile(s.dir, "o/1.ans") != "6\ninvalid\n31\n" {
		t.Errorf("without --update: %+v", r)
	}
}

func TestTheProgressLineCountsFiles(t *testing.T) {
	if needs(t, "script"); runtime.GOOS != "linux" {
		t.Skip("script has other flags")
	}
	t.Parallel()
	s := newSandbox(t)
	s.smallFiles(2)
	r := s.shell(`mkfifo fifo; touch log; (until grep -q files log; do sleep 0.05; done; echo 413726058 > fifo) &
		TERM=xterm script -qfc 'batch solve t fifo' log`)
	if !strings.Contains(r.stdout, "\r2 of 3 files, ") {
		t.Errorf("%+v", r)
	}
}
