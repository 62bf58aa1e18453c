package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"batch/internal/reference"
)

func TestTheShellIsThatOfComspec(t *testing.T) {
	s := newSandbox(t)
	s.write("in", sixMoves)
	s.write("my shell/own.exe", readFile(os.Getenv("COMSPEC")))
	for name, status := range map[string]int{"own.exe": 0, "missing.exe": 4} {
		cmd := s.command("batch", "check", "in", "--run", "echo 6")
		cmd.Env = append(cmd.Env, "COMSPEC="+filepath.Join(s.dir, "my shell", name))
		if r := s.run("", cmd); r.status != status {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestTuneExpandsWildcards(t *testing.T) {
	s := newSandbox(t)
	s.write("a.in", sixMoves)
	s.ok("", "tune", "*.in", "--workers", "1")
	s.write("b.in", sixMoves)
	if r := s.batch("", "tune", "*.in"); r.status != 2 {
		t.Errorf("%+v", r)
	}
}

func TestAnOutputInUseIsNotChangedUnderItsReader(t *testing.T) {
	s := newSandbox(t)
	s.write("out", "old\n")
	reader := reference.Must(os.Open(filepath.Join(s.dir, "out")))
	r := s.batch(sixMoves, "solve", "-o", "out")
	reference.Check(reader.Close())
	if r.status != 4 || !strings.Contains(r.stderr, "out") || readFile(s.dir, "out") != "old\n" || len(list(s.dir)) != 1 {
		t.Errorf("%+v, leaving %v", r, list(s.dir))
	}
}
