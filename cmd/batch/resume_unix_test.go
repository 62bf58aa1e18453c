//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"batch/internal/reference"
)

func sizeOrZero(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// killOnce starts a run, and kills it once a file has grown past some size. It reports whether the run had not ended by then.
func (s sandbox) killOnce(path string, size int64, args []string) bool {
	cmd, ended := s.command("batch", args...), make(chan struct{})
	reference.Check(cmd.Start())
	go func() {
		killedBy(cmd)
		close(ended)
	}()
	for sizeOrZero(path) <= size {
		select {
		case <-ended:
			return false
		case <-time.After(100 * time.Microsecond):
		}
	}
	_ = cmd.Process.Kill() // it may have just ended
	<-ended
	return sizeOrZero(path) > 0
}

func TestAKilledRunResumesToTheSameBytes(t *testing.T) {
	s, r := newSandbox(t), reference.Random(1)
	s.write("in", s.ok("", "gen", "--size", "6x6", "--scramble", "36", "-n", "400", "-f", "csv")+"1 2 3\n"+s.ok("", "gen", "-n", "50", "-f", "lines"))
	args := []string{"solve", "in", "--add", "moves,path,first,lower", "--keep-going", "-q"}
	want, journal := s.batch("", args...).stdout, filepath.Join(s.dir, "out.resume")
	args, kills := append(args, "-o", "out", "--resume"), 0
	for ; kills < 8 && s.killOnce(journal, sizeOrZero(journal)+r.Int64N(4000), args); kills++ {
		if kills%2 == 1 {
			reference.Check(os.Truncate(journal, max(1, sizeOrZero(journal)-1-r.Int64N(60)))) // as a kill in mid-write leaves it
		}
	}
	if kills < 3 {
		t.Errorf("only %d runs were killed", kills)
	}

	if before := sizeOrZero(journal); before > 0 {
		other := s.batch("", append(args, "--notation", "tile")...)
		if other.status != 2 || sizeOrZero(journal) != before {
			t.Errorf("with another flag: %+v", other)
		}
	}
	if got := s.batch("", args...); got.status != 3 || readFile(s.dir, "out") != want || !slices.Equal(list(s.dir), []string{"in", "out"}) {
		t.Errorf("%+v, leaving %v", got, list(s.dir))
	}
}

func TestResumeTakesItsAnswersFromTheFile(t *testing.T) {
	s := newSandbox(t)
	s.write("in", s.ok("", "gen", "--size", "6x6", "--scramble", "30", "-n", "20"))
	s.write("bad", "not boards\n")
	run := func(args ...string) result {
		return s.batch("", append([]string{"solve", "--resume", "--stats"}, args...)...)
	}
	first, again := run("in", "bad", "-o", "out"), run("in", "bad", "-o", "out")
	if !strings.Contains(first.stderr, "\nstates ") || strings.Contains(again.stderr, "\nstates ") || again.status != 3 {
		t.Errorf("the boards were searched again: %+v", again)
	}
	s.write("bad", "413726058\n")
	if changed := run("in", "bad", "-o", "out"); changed.status != 2 || !strings.Contains(changed.stderr, "other inputs") {
		t.Errorf("with another input: %+v", changed)
	}

	s.write("bad", "not boards\n")
	run("in", "bad", "--output-dir", "answers")
	s.write("answers/in.ans", "kept\n")
	if run("in", "bad", "--output-dir", "answers"); readFile(s.dir, "answers/in.ans") != "kept\n" {
		t.Error("a finished file was redone")
	}
}
