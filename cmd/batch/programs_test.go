package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"batch/internal/reference"
	"batch/internal/sys/partial"
)

// sixMoves is an input whose answer is 6.
const sixMoves = "4 1 3\n7 2 6\n0 5 8\n"

// solution is a program under test for any system. It does what its first argument says.
func solution() {
	switch os.Args[1] {
	case "say":
		fmt.Println(os.Args[2])
	case "crash":
		fmt.Println(6)
		os.Exit(3)
	case "flood":
		for text := []byte(strings.Repeat("6\n", 1<<15)); ; {
			reference.Must(os.Stdout.Write(text))
		}
	case "hog":
		memory := make([]byte, 400<<20)
		for i := 0; i < len(memory); i += 1 << 12 {
			memory[i] = 1
		}
		time.Sleep(time.Hour)
		runtime.KeepAlive(memory)
	case "linger":
		held := reference.Must(os.Create("lock"))
		partial.TryLock(held)
		reference.Check(os.WriteFile("ready", nil, 0o666))
		time.Sleep(time.Hour)
		runtime.KeepAlive(held)
	case "leave", "wait":
		child := exec.Command("solution", "linger")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		reference.Check(child.Start())
		waitUntil(func() bool { return exists("ready") })
		fmt.Println(6)
		if os.Args[1] == "wait" {
			reference.Check(child.Wait())
		}
	}
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// stillLingers reports whether the solution that was told to linger has its lock.
func (s sandbox) stillLingers() bool {
	if !exists(s.dir, "lock") {
		return false // it was ended before it got so far
	}
	lock := reference.Must(os.Open(filepath.Join(s.dir, "lock")))
	defer func() { reference.Check(lock.Close()) }()
	return !partial.TryLock(lock)
}

type runEntry struct {
	File, Program, Verdict, Result string
	Seconds                        float64
	CPU                            *float64 `json:"cpu_seconds"`
	Peak                           int64    `json:"peak_bytes"`
}

// judge runs check, and returns the entries of its report too.
func (s sandbox) judge(args ...string) (result, []runEntry) {
	s.Helper()
	r := s.batch("", append([]string{"check", "--json", "report.json"}, args...)...)
	return r, s.entries()
}

func (s sandbox) entries() []runEntry {
	var report struct{ Files []runEntry }
	reference.Check(json.Unmarshal([]byte(readFile(s.dir, "report.json")), &report))
	return report.Files
}

func TestEachVerdict(t *testing.T) {
	for verdict, c := range map[string]struct{ flags, does, says string }{
		"AC":  {"--memory-limit 1G", "say 6", "ok   in: 1 board, all right"},
		"WA":  {"", "say 7", "FAIL in: 1 wrong answer for 1 board"},
		"TLE": {"--timeout 300ms", "linger", "FAIL in: the program did not finish within 300ms"},
		"MLE": {"--memory-limit 150M", "hog", "FAIL in: the program took more than 150 MiB of memory"},
		"OLE": {"", "flood", "FAIL in: the program printed more than 65 MiB"},
		"RE":  {"", "crash", "FAIL in: the program exited with status 3"},
	} {
		t.Run(verdict, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.write("in", sixMoves)
			r, entries := s.judge(append(strings.Fields("in --junit report.xml --timeout 60s "+c.flags), "--run", "solution "+c.does)...)
			todaysForm := regexp.MustCompile(`(?m)^` + c.says + ` \(\d+\.\d{3} s\)\n\z`)
			if !todaysForm.MatchString(r.stdout) || (r.status == 0) != (verdict == "AC") || r.status > 1 {
				t.Errorf("%+v", r)
			}
			if e := entries[0]; len(entries) != 1 || e.Verdict != verdict || e.CPU == nil || e.Peak <= 0 || verdict == "MLE" && e.Peak <= 150<<20 {
				t.Errorf("%+v", entries)
			}
			if junit := readFile(s.dir, "report.xml"); !containsAll(junit, `classname="batch"`, `"verdict" value="`+verdict, `"cpu_seconds"`, fmt.Sprintf(`"peak_bytes" value="%d"`, entries[0].Peak)) {
				t.Error(junit)
			}
		})
	}
}

func TestAChildThatIsLeftBehindIsEnded(t *testing.T) {
	s := newSandbox(t)
	s.write("in", sixMoves)
	if r := s.batch("", "check", "in", "--run", "solution leave", "--timeout", "0"); r.status != 0 || !strings.Contains(r.stdout, "left a process running") || s.stillLingers() {
		t.Errorf("%+v", r)
	}
}

func TestKillingCheckEndsTheProgramAndItsChild(t *testing.T) {
	s := newSandbox(t)
	s.write("in", sixMoves)
	cmd := s.command("batch", "check", "in", "--run", "solution wait", "--timeout", "0")
	cmd.Env = append(cmd.Env, "TMPDIR="+s.dir, "TMP="+s.dir)
	output := reference.Must(cmd.StdoutPipe())
	reference.Check(cmd.Start())
	waitUntil(func() bool { return exists(s.dir, "ready") })
	if !s.stillLingers() {
		t.Error("the child has no lock, so its end cannot be told")
	}
	reference.Check(cmd.Process.Kill())
	reference.Must(io.ReadAll(output))
	_ = cmd.Wait() // it was killed
	waitUntil(func() bool { return !s.stillLingers() })
	if left := strings.Join(list(s.dir), " "); left != "in lock ready" && runtime.GOOS != "windows" {
		t.Errorf("it has left %s", left)
	}
}

func TestQuotesReachTheShellAsTheyAre(t *testing.T) {
	s := newSandbox(t)
	s.write("in", sixMoves)
	s.write("my folder/six.txt", "6\n")
	show := map[bool]string{false: "cat", true: "type"}[runtime.GOOS == "windows"]
	s.ok("", "check", "in", "--run", `"solution" say " " && `+show+` "`+filepath.Join("my folder", "six.txt")+`"`)
}

func TestAClassGetsATableAndAnEntryForEachRun(t *testing.T) {
	s := newSandbox(t)
	s.write("t/1.in", sixMoves)
	s.write("t/2.in", "1 2 3 4 5 6 7 0 8\n")
	s.write("t/3.in", "1 2 3\n")
	r, entries := s.judge("t", "--run", "solution say 6", "--run", "solution crash", "--run", "no-such-program", "--junit", "report.xml", "--github", "--stats")
	table := `(?m)^ +AC +WA +TLE +MLE +OLE +RE +slowest +CPU +peak  program
 +1 +1 +0 +0 +0 +0 +\S+ s +\S+ s +\d+ .iB  solution say 6
 +0 +0 +0 +0 +0 +2 .* solution crash
 +0 +0 +0 +0 +0 +2 .* no-such-program$`
	line := `(?m)^WA   solution say 6 on t.2.in: 1 wrong answer for 1 board \(\S+ s, \S+ s of CPU, \d+ .iB\)$`
	for _, pattern := range []string{table, line, `(?m)^::error .*::solution crash: the program exited`} {
		if !regexp.MustCompile(pattern).MatchString(r.stdout) {
			t.Errorf("no %s in\n%s", pattern, r.stdout)
		}
	}
	wasSolvedOnce := regexp.MustCompile(`(?m)^boards +2$`).MatchString(r.stderr)
	if r.status != 3 || !wasSolvedOnce || strings.Count(r.stdout, "RE   no-such-program on") != 1 || !strings.Contains(r.stdout, "cannot find or start the command") {
		t.Errorf("%+v", r)
	}
	var got []string
	for _, e := range entries {
		got = append(got, filepath.Base(e.File)+" "+e.Program+": "+e.Verdict+" "+e.Result)
	}
	want := "1.in solution say 6: AC ok, 1.in solution crash: RE wrong, 1.in no-such-program: RE wrong, " +
		"2.in solution say 6: WA wrong, 2.in solution crash: RE wrong, 2.in no-such-program: RE wrong, " +
		"3.in solution say 6:  invalid, 3.in solution crash:  invalid, 3.in no-such-program:  invalid"
	if strings.Join(got, ", ") != want || !containsAll(readFile(s.dir, "report.xml"), `tests="9" failures="5" errors="3"`, `classname="solution crash"`) {
		t.Errorf("%q\n%s", got, readFile(s.dir, "report.xml"))
	}
}
