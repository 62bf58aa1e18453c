//go:build unix

package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"runtime"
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

func waitForFiles(dir string, n int) { waitUntil(func() bool { return len(list(dir)) >= n }) }

func TestSignalsEndAWaitingRunAndLeaveTheOutputAlone(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if ossignal.Ignored(signal) {
			continue // batch would ignore it too
		}
		s := newSandbox(t)
		s.write("out", "old\n")
		cmd := s.command("batch", "solve", "-o", "out")
		reference.Must(cmd.StdinPipe())
		reference.Check(cmd.Start())
		waitForFiles(s.dir, 2)
		reference.Check(cmd.Process.Signal(signal))
		// SIGQUIT would dump the goroutines, and gives the shell's status instead.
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

func TestAFileThatShrinksDuringTheRunGivesStatusFour(t *testing.T) {
	s := newSandbox(t)
	for _, c := range [][2]string{{"boj11112", ""}, {"csv", "--add moves"}} {
		// The pipe holds the run up until the file has been cut.
		r := s.shell("batch gen -n 1500000 -f " + c[0] + " -o in; { batch solve -j 2 in " + c[1] + "; echo $? > status; } | { head -c 400000; : > in; cat; } > out")
		if readFile(s.dir, "status") != "4\n" || r.stderr != "batch: cannot read in: it shrank while it was being read\n" {
			t.Errorf("%s: status %s%+v", c[0], readFile(s.dir, "status"), r)
		}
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

func TestAnIgnoredInterruptStaysIgnored(t *testing.T) {
	s := newSandbox(t)
	cmd := s.command("sh", "-c", "trap '' INT; exec batch solve -o out")
	in := reference.Must(cmd.StdinPipe())
	reference.Check(cmd.Start())
	waitForFiles(s.dir, 1)
	reference.Check(cmd.Process.Signal(syscall.SIGINT))
	time.Sleep(50 * time.Millisecond)
	reference.Must(io.WriteString(in, "4 1 3 7 2 6 0 5 8\n"))
	reference.Check(in.Close())
	if err := cmd.Wait(); err != nil || readFile(s.dir, "out") != "6\n" {
		t.Errorf("%v, leaving %v", err, list(s.dir))
	}
}

func TestAClosedStandardErrorLeavesNoLitter(t *testing.T) {
	s := newSandbox(t)
	s.write("in", strings.Repeat("413726058\n413726055\n", 50))
	reader, writer, err := os.Pipe()
	reference.Check(errors.Join(err, reader.Close()))
	cmd := s.command("batch", "solve", "--keep-going", "in", "-o", "out")
	cmd.Stderr = writer
	reference.Check(cmd.Start())
	killedBy(cmd)
	if cmd.ProcessState.ExitCode() != 3 || len(list(s.dir)) != 2 || readFile(s.dir, "out") != strings.Repeat("6\ninvalid\n", 50) {
		t.Errorf("%v, leaving %v", cmd.ProcessState, list(s.dir))
	}
}

// unprivileged makes a folder that anybody can enter, with a copy of the program. Modes
// do not bind root, so root runs that copy as nobody.
func unprivileged(t *testing.T) (s sandbox, run func(args ...string) result) {
	dir := reference.Must(os.MkdirTemp("/tmp", "batch-test")) //nolint:usetesting // only its owner can enter t.TempDir
	t.Cleanup(func() { reference.Check(os.RemoveAll(dir)) })
	s = sandbox{t, dir, filepath.Join(dir, "cache")}
	s.shell(`cp "$(command -v batch)" batch && chmod 755 batch`)
	reference.Check(os.Chmod(dir, 0o755))
	return s, func(args ...string) result {
		cmd := s.command("./batch", args...)
		cmd.Env = append(cmd.Env, "TMPDIR=/tmp")
		if os.Geteuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return s.run("", cmd)
	}
}

const nobody = 65534

func TestAFileInAReadOnlyFolderIsWritten(t *testing.T) {
	s, run := unprivileged(t)
	s.write("locked/out", "a longer old text\n")
	s.shell("chmod 666 locked/out; chmod 555 locked")
	defer s.shell("chmod 755 locked")
	if r := run("solve", "-b", "413726055", "-o", "locked/out"); r.status != 3 || readFile(s.dir, "locked/out") != "a longer old text\n" {
		t.Errorf("a failed run: %+v", r)
	}
	if r := run("solve", "-b", "413726058", "-o", "locked/out"); r.status != 0 || readFile(s.dir, "locked/out") != "6\n" {
		t.Errorf("%+v", r)
	}
}

func TestAnOutputKeepsItsOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give files away")
	}
	r := newSandbox(t).shell("echo old > out; chown 65534:65534 out; batch solve -b 413726058 -o out; cat out; find out -user 65534 -group 65534")
	if r.stdout != "6\nout\n" {
		t.Errorf("%+v", r)
	}
}

func TestABindMountedFileIsWritten(t *testing.T) {
	s := newSandbox(t)
	if s.shell("echo old > real; touch out; unshare -rm mount --bind real out").status != 0 {
		t.Skip("this user cannot mount")
	}
	if r := s.shell("unshare -rm sh -c 'mount --bind real out; batch solve -b 413726058 -o out' && cat real; ls -A"); r.stdout != "6\nout\nreal\n" {
		t.Errorf("%+v", r)
	}
}

func TestTightLimitsEndInASlowerRunOrStatusFour(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip()
	}
	s := newSandbox(t)
	// The test binary links the C library, whose threads take far more address space.
	reference.Check(exec.CommandContext(t.Context(), "go", "build", "-o", s.dir, ".").Run())
	if r := s.shell("ulimit -d 150000; ./batch gen -n 1 --size 3x4 --distance 9 --no-cache"); r.status != 4 || !strings.Contains(r.stderr, "of memory") {
		t.Errorf("a limit on data: %+v", r)
	}
	mixed := s.shell("for size in 2x7 3x5 2x8 4x4 2x9 3x6 2x10 4x5 3x7 3x8 4x6 5x5; do batch gen -n 20 --size $size --scramble 40 -f lines; done | tee sizes | batch solve -f lines --no-cache")
	for _, limit := range []string{"90000", "130000", "200000"} {
		if r := s.shell("ulimit -d " + limit + "; ./batch solve -f lines sizes --no-cache"); r.status != 0 || r.stdout != mixed.stdout {
			t.Errorf("twelve sizes within %s KiB: %+v", limit, r)
		}
	}
	if r := s.shell("batch gen -n 1 --size 6x6 --solvable -o six; ulimit -d 90000; ./batch solve six --approximate -q"); r.status != 4 || strings.Count(r.stderr, "\n") != 1 {
		t.Errorf("with no slower method: %+v", r)
	}
	s.write("wide.zst", "\x28\xb5\x2f\xfd\x00\x88\x51\x00\x00413726058\n") // one raw block in a window of 128 MiB
	s.shell(`(echo board,note; yes 413726058,a | head -n 20000; printf 413726058,; head -c 15000000 /dev/zero | tr '\0' a) > long.csv`)
	for _, name := range []string{"wide.zst", "long.csv"} {
		if r := s.shell("./batch solve " + name + " && ulimit -d 100000 && ./batch solve " + name); r.status != 4 || !strings.Contains(r.stderr, "of memory") {
			t.Errorf("%s: status %d, %s", name, r.status, r.stderr)
		}
	}
	want := s.shell("batch gen -n 20 --size 4x4 --solvable -o in; batch solve in").stdout
	if r := s.shell("ulimit -v 1500000; ./batch solve -j 64 in"); r.status != 0 || r.stdout != want {
		t.Errorf("a limit on address space: %+v", r)
	}
}
