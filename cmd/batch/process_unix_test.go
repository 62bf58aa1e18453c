//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"batch/internal/reference"
)

func (s sandbox) shell(script string) result {
	s.Helper()
	return s.run("", s.command("sh", "-c", script))
}

// killedBy waits for a command, and returns the signal that ended it.
func killedBy(cmd *exec.Cmd) syscall.Signal {
	_ = cmd.Wait() // the status tells
	status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signal()
}

func waitForFiles(dir string, n int) {
	for len(list(dir)) < n {
		time.Sleep(200 * time.Microsecond)
	}
}

func TestSignalsEndAWaitingRunAndLeaveTheOutputAlone(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		s := newSandbox(t)
		s.write("out", "old\n")
		cmd := s.command("batch", "solve", "-o", "out")
		reference.Must(cmd.StdinPipe())
		reference.Check(cmd.Start())
		waitForFiles(s.dir, 2)
		reference.Check(cmd.Process.Signal(signal))
		// A signal that the caller ignores cannot kill, and gives the shell's status instead.
		if killedBy(cmd) != signal && cmd.ProcessState.ExitCode() != 128+int(signal) || len(list(s.dir)) != 1 || readFile(s.dir, "out") != "old\n" {
			t.Errorf("%v: %v, leaving %v", signal, cmd.ProcessState, list(s.dir))
		}
	}
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	s := newSandbox(t)
	if r := s.shell("batch gen -n 100000000000 | batch solve | head -n 1"); r.stderr != "" || strings.Count(r.stdout, "\n") != 1 {
		t.Errorf("%+v", r)
	}
	if r := s.shell("mkfifo f; head -c 1 f & batch gen -n 100000000000 -o f"); r.stderr != "" || r.status != 141 {
		t.Errorf("through a named pipe: %+v", r)
	}
}

func TestServesAsACoprocess(t *testing.T) {
	cmd := newSandbox(t).command("batch", "solve")
	in, out := reference.Must(cmd.StdinPipe()), bufio.NewReader(reference.Must(cmd.StdoutPipe()))
	reference.Check(cmd.Start())
	for board, want := range map[string]string{"4 1 3\n7 2 6\n0 5 8\n": "6\n", "8 6 7 2 5 4 3 0 1\n": "31\n", "2 1 3\n4 5 6\n7 8 0\n": "-1\n"} {
		reference.Must(io.WriteString(in, board))
		if got := reference.Must(out.ReadString('\n')); got != want {
			t.Errorf("%q: got %q", board, got)
		}
	}
	reference.Must(io.WriteString(in, "1 1 1 1 1 1 1 1 1\n"))
	if killedBy(cmd); cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("a bad board with the pipe still open: %v", cmd.ProcessState)
	}
}

func TestOutputKeepsWhatItIs(t *testing.T) {
	r := newSandbox(t).shell(`set -e
		echo old > real; chmod 640 real; ln -s real link; ln -s new dangling; mkfifo fifo; echo first > log
		for to in link dangling; do batch solve -b 413726058 -o $to; test -L $to; done
		batch solve -b 867254301 -o fifo & cat fifo; test -p fifo
		batch solve -b 123456780 -o /dev/stdout >> log
		cat real new log; ls -l real | cut -c 1-10
		(ulimit -f 1; batch gen -n 100000 -o real) || echo $?
		cat real; ls -A`)
	if want := "31\n6\n6\nfirst\n0\n-rw-r-----\n4\n6\ndangling\nfifo\nlink\nlog\nnew\nreal\n"; r.stdout != want {
		t.Errorf("%+v", r)
	}
}

const (
	twelveCells = "solve --size 3x4 -b 0,3,2,1,8,7,6,5,4,11,10,9"
	twelveTable = "4x3-blank11.table"
)

func TestNoStateOfTheCacheGivesAWrongAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	s := newSandbox(t)
	path := filepath.Join(s.cache, twelveTable)
	expect := func(what, prefix, note string, files ...string) {
		t.Helper()
		r := s.shell(prefix + "batch " + twelveCells)
		if r.status != 0 || r.stdout != "53\n" || !strings.Contains(r.stderr, note) || (note == "") != (r.stderr == "") || !slices.Equal(list(s.cache), files) {
			t.Fatalf("%s: %+v, leaving %v", what, r, list(s.cache))
		}
	}
	patch := func(at int64) {
		file, b := reference.Must(os.OpenFile(path, os.O_RDWR, 0)), []byte{0}
		reference.Must(file.ReadAt(b, at))
		reference.Must(file.WriteAt([]byte{b[0] ^ 2}, at))
		reference.Check(file.Close())
	}

	// A limit on file size fails a write in mid-file, as a full disk does.
	expect("a full disk", "ulimit -f 4096; ", "going on without storing it")
	s.write("file", "")
	expect("no folder", "BATCH_CACHE_DIR=file/cache ", "going on without storing it")

	killed := s.command("batch", strings.Fields(twelveCells)...)
	reference.Check(killed.Start())
	waitForFiles(s.cache, 1)
	reference.Check(killed.Process.Kill())
	killedBy(killed)
	expect("after a kill", "", "", twelveTable)

	patch(100 << 20)
	expect("a flipped bit", "", "is damaged", twelveTable)
	expect("a warm cache", "", "", twelveTable)
	reference.Check(os.Truncate(path, 1<<20))
	expect("a short file", "", "is cut short", twelveTable)
	patch(8)
	expect("another version", "", "has format version 3", twelveTable)
	reference.Check(os.Remove(path))
	if r := s.shell("batch " + twelveCells + " & batch " + twelveCells + "; wait"); r.stdout != "53\n53\n" || r.stderr != "" {
		t.Errorf("two builders: %+v", r)
	}
	expect("after two builders", "", "", twelveTable)
}

func TestAReadOnlyCacheCostsANote(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	// Modes do not bind root, so root runs a copy of the program as nobody.
	dir := reference.Must(os.MkdirTemp("/tmp", "batch-test")) //nolint:usetesting // only its owner can enter t.TempDir
	defer func() { reference.Check(os.RemoveAll(dir)) }()
	s := sandbox{t, dir, filepath.Join(dir, "cache")}
	s.write("batch", readFile(reference.Must(exec.LookPath("batch"))))
	reference.Check(os.Mkdir(s.cache, 0o555))
	reference.Check(os.Chmod(dir, 0o755))
	cmd := s.command("./batch", strings.Fields(twelveCells)...)
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	if r := s.run("", cmd); r.status != 0 || r.stdout != "53\n" || !strings.Contains(r.stderr, "permission denied") || len(list(s.cache)) > 0 {
		t.Errorf("%+v", r)
	}
}
