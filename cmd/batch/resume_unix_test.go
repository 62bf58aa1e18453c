//go:build unix

package main

import (
	"crypto/sha256"
	"encoding/hex"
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
}

func TestAFinishedOutputIsKeptOnlyWhileItIsAsWritten(t *testing.T) {
	for _, extension := range []string{"ans", "gz"} {
		s, name := newSandbox(t), "answers/in."+extension
		s.write("in", "413726058\n")
		s.write("bad", "not boards\n")
		run := func() os.FileInfo {
			s.batch("", "solve", "--resume", "in", "bad", "--output-dir", "answers", "--ext", extension)
			return reference.Must(os.Stat(filepath.Join(s.dir, name)))
		}
		first := run()
		if !os.SameFile(first, run()) {
			t.Error("a finished file was redone")
		}
		want := readFile(s.dir, name)
		s.write(name, "7"+want[1:])
		reference.Check(os.Chtimes(filepath.Join(s.dir, name), first.ModTime(), first.ModTime()))
		if run(); readFile(s.dir, name) != want {
			t.Error("a changed file was trusted")
		}

		// The file holds no answers, so it does not block the mended input.
		s.write("bad", "123456780\n")
		s.write("in", "123456708\n")
		if run(); readFile(s.dir, name) == want || len(list(filepath.Join(s.dir, "answers"))) != 2 {
			t.Errorf("after mending: %v", list(filepath.Join(s.dir, "answers")))
		}
	}
}

// With another fingerprint, the file that an earlier release left would be refused as another run's.
func TestTheFingerprintIsThatOfRelease110(t *testing.T) {
	const versionEnd = len("batchres") + 4
	for _, c := range []struct{ flag, journal, want string }{
		{"-o", "out.resume", "120e5587153bb55be5d8dd4f3fa534e618cb4bdace27af1ea958eb327825f213"},
		{"--output-dir", "out/batch.resume", "7cf9b2ce405bb75384713c738e74fc8f80a4c9fe4cf36122c99a5990b56086f9"},
	} {
		s := newSandbox(t)
		s.write("in", "413726058\n")
		s.write("bad", "not boards\n")
		s.batch("", "solve", "in", "bad", "--resume", c.flag, "out")
		fingerprint := readFile(s.dir, c.journal)[versionEnd:][:sha256.Size]
		if got := hex.EncodeToString([]byte(fingerprint)); got != c.want {
			t.Errorf("with %s: %s", c.flag, got)
		}
	}
}
