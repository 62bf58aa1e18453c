package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"batch/internal/reference"
)

func TestAProgramThatLeavesItsGroupIsEndedAtItsTimeout(t *testing.T) {
	needs(t, "setsid")
	for _, command := range []string{"exec setsid solution linger", "setsid solution linger & wait", "(setsid solution linger &); sleep 600"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.write("in", sixMoves)
			if _, entries := s.judge("in", "--run", command, "--timeout", "700ms"); entries[0].Verdict != "TLE" || s.stillLingers() {
				t.Errorf("%+v", entries)
			}
		})
	}
}

func TestAProgramThatEndsItsSupervisorIsEndedAndNotJudged(t *testing.T) {
	for _, signal := range []string{"KILL", "TERM"} {
		s := newSandbox(t)
		s.write("in", sixMoves)
		r := s.batch("", "check", "in", "--run", "solution leave; kill -s "+signal+" $PPID; sleep 600", "--timeout", "0")
		if r.status != 4 || !strings.Contains(r.stderr, "supervisor") {
			t.Errorf("%s: %+v", signal, r)
		}
		waitUntil(func() bool { return !s.stillLingers() })
	}
}

func TestOrphansAreReapedWhereBatchIsProcessOne(t *testing.T) {
	s := newSandbox(t)
	s.write("in", sixMoves)
	// A zombie still takes signals, so the loop ends only once the orphan is reaped.
	const command = `(true & echo $! > pid); while kill -0 $(cat pid); do sleep 0.01; done; sleep 600 & echo 6`
	for _, flags := range []string{"-rpf --mount-proc", "-rpf"} {
		if s.shell("unshare "+flags+" true").status != 0 {
			t.Skip("this user cannot make namespaces")
		}
		if r := s.shell("unshare " + flags + " batch check in --run '" + command + "'"); r.status != 0 {
			t.Errorf("%s: %+v", flags, r)
		}
	}
}

func isStopped(pid int) bool {
	return strings.Contains(readFile("/proc", strconv.Itoa(pid), "stat"), ") T ")
}

func TestCtrlZStopsTheProgramAndItsClock(t *testing.T) {
	t.Parallel()
	const timeout = 2 * time.Second
	s := newSandbox(t)
	s.write("in", sixMoves)
	s.shell("mkfifo go")
	cmd := s.command("batch", "check", "in", "--timeout", timeout.String(), "--json", "report.json", "--run", "echo $$ > new; mv new pid; : < go; echo 6")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // as a shell starts a job
	reference.Check(cmd.Start())
	waitUntil(func() bool { return exists(s.dir, "pid") })
	program := reference.Must(strconv.Atoi(strings.TrimSpace(readFile(s.dir, "pid"))))
	reference.Check(cmd.Process.Signal(syscall.SIGTSTP))
	waitUntil(func() bool { return isStopped(cmd.Process.Pid) && isStopped(program) })
	time.Sleep(timeout)
	reference.Check(cmd.Process.Signal(syscall.SIGCONT))
	// Opened both ways, the pipe does not wait for a reader that may have been ended.
	defer reference.Must(os.OpenFile(s.dir+"/go", os.O_RDWR, 0)).Close() //nolint:errcheck // nothing is written
	if err := cmd.Wait(); err != nil || s.entries()[0].Seconds >= timeout.Seconds() {
		t.Errorf("%v: %+v", err, s.entries())
	}
}

// atTerminal runs batch with a terminal of its own, and returns what that shows.
func (s sandbox) atTerminal(args ...string) string {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		s.Skip(err)
	}
	defer func() { reference.Check(screen.Close()) }()
	reference.Check(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number := reference.Must(unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN))
	terminal := reference.Must(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0))
	cmd := s.command("batch", args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	reference.Check(cmd.Start())
	reference.Check(terminal.Close())
	shown, _ := io.ReadAll(screen) // it ends with an error once the terminal is closed
	_ = cmd.Wait()                 // the screen tells
	return string(shown)
}

func TestATerminalShowsTheVerdictAndIsNotThePrograms(t *testing.T) {
	s := newSandbox(t)
	s.write("in", sixMoves)
	if shown := s.atTerminal("check", "in", "--run", "read line < /dev/tty"); !containsAll(shown, "RE   in: ", "/dev/tty", " s of CPU, ") {
		t.Error(shown)
	}
}

func TestEachEndingHasItsOwnCause(t *testing.T) {
	s := newSandbox(t)
	s.write("t/1.in", sixMoves)
	s.write("t/2.in", sixMoves)
	for command, c := range map[string]struct {
		says  string
		times int
	}{
		"kill -40 $$":                   {"killed by signal 40", 2},
		"kill -INT $$":                  {"killed by SIGINT", 2},
		"./missing":                     {"cannot find or start the command", 1},
		"./t":                           {"cannot find or start the command", 1},
		"echo not found >&2; exit 127":  {"exited with status 127", 2},
		"./missing; exit 1":             {"exited with status 1", 2},
		"trap 'kill 0' EXIT; echo 6":    {"killed by SIGTERM", 2},
		"echo seen >&3; echo \xff >&3;": {"seen\n\xff\n", 2},
	} {
		cmd := s.command("sh", "-c", `batch check t --run "$0" 3>&1`, command)
		if r := s.run("", cmd); r.status != 1 || strings.Count(r.stdout, c.says) != c.times || !strings.HasSuffix(r.stdout, "0 passed, 2 failed\n") {
			t.Errorf("%s: %+v", command, r)
		}
	}
}

func TestThePeakIsTheProgramsOwn(t *testing.T) {
	s := newSandbox(t)
	s.write("in", sixMoves)
	// The shell tells its own peak as it ends. That of any process of batch is several MiB more.
	_, entries := s.judge("in", "--run", "while read name kib unit; do [ $name = VmHWM: ] && echo $kib > own; done < /proc/self/status; echo 6")
	own := reference.Must(strconv.ParseInt(strings.TrimSpace(readFile(s.dir, "own")), 10, 64)) << 10
	if peak := entries[0].Peak; peak < own/2 || peak > own+1<<20 {
		t.Errorf("%d bytes, for a program of %d", peak, own)
	}
}

func TestMemoryIsThatOfAllProcessesTogether(t *testing.T) {
	needs(t, "python3")
	const hold = "held = b'x' * (60 << 20)"
	for code, verdict := range map[string]string{
		"os.fork(); " + hold + "; time.sleep(600)":                                                           "MLE",
		hold + "; child = os.fork(); time.sleep(0.3); child and (os.wait(), print(6))":                       "AC",  // they share it
		"held = bytearray(40 << 20); os.fork(); os.fork(); held[::512] = b'x' * (80 << 10); time.sleep(600)": "MLE", // each makes its own copy
		hold + "; [os.system('true') for _ in range(200)]; print(6)":                                         "AC",
		"len(b'x' * (101 << 20)); os.write(1, b'6'); os._exit(0)":                                            "MLE", // however short the peak
	} {
		s := newSandbox(t)
		s.write("in", sixMoves)
		if _, entries := s.judge("in", "--memory-limit", "100M", "--timeout", "60s", "--run", `python3 -c "import os, time; `+code+`"`); entries[0].Verdict != verdict {
			t.Errorf("%s: %+v", code, entries)
		}
	}
}

func TestAnInputThatTheProgramChangesIsNotJudged(t *testing.T) {
	s := newSandbox(t)
	s.write("in", sixMoves)
	if r := s.batch("", "check", "in", "--run", "sleep 0.05; echo 123456780 > /dev/stdin; echo 0"); r.status != 4 || !strings.Contains(r.stderr, "changed while the program ran") {
		t.Errorf("%+v", r)
	}
}

func TestCPUTimeIncludesAChildThatNobodyWaitsFor(t *testing.T) {
	s := newSandbox(t)
	s.write("in", sixMoves)
	// The child ends once it has used a second, and the pipe with it.
	_, entries := s.judge("in", "--timeout", "60s", "--run", "( (ulimit -t 1; while :; do :; done) & ) | cat; echo 6")
	if e := entries[0]; e.Verdict != "AC" || *e.CPU < 0.5 {
		t.Errorf("%+v, %v", e, *e.CPU)
	}
}
