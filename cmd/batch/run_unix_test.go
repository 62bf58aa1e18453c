//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"batch/internal/reference"
)

// outlives reports whether the process whose number a program wrote to the file pid is still running.
func (s sandbox) outlives() bool {
	pid := strings.TrimSpace(readFile(s.dir, "pid"))
	for range 100 {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		if isZombie := err == nil && strings.Contains(string(stat), ") Z "); isZombie || syscall.Kill(reference.Must(strconv.Atoi(pid)), 0) != nil {
			return false
		}
		time.Sleep(10 * time.Millisecond)
	}
	return true
}

func TestEachKindOfProgramGetsItsOwnCause(t *testing.T) {
	input := newSandbox(t).ok("", "gen", "-n", "20000", "-f", "boj1525", "--solvable")
	for name, c := range map[string]struct {
		program, says string
		status        int
	}{
		"right":        {"batch solve", "20000 boards, all right", 0},
		"wrong":        {"batch solve | sed 7s/.*/99/", "1 wrong answer for 20000 boards", 1},
		"short":        {"batch solve | sed 12,\\$d", "output ends after 11 of 20000 boards", 1},
		"failing":      {"batch solve; echo oops >&2; exit 7", `exited with status 7; its last words on standard error were "oops"`, 1},
		"crashing":     {"batch solve; kill -SEGV $$", "killed by SIGSEGV", 1},
		"hanging":      {"batch solve; sleep 600 & echo $! > pid; wait", "did not finish within 2s", 1},
		"deaf":         {"exec <&-; batch solve in", "all right", 0},
		"endless":      {"exec yes", "printed more than", 1},
		"leaving":      {"batch solve; sleep 600 & echo $! > pid", "left a process running", 0},
		"leaving afar": {"batch solve; setsid sh -c 'echo $$ > pid.new; mv pid.new pid; exec sleep 600' & until grep -vqx $$ pid; do :; done", "left a process running", 0},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "leaving afar" && runtime.GOOS != "linux" {
				t.Skip("only Linux can follow a process out of its group")
			}
			t.Parallel()
			s, timeout := newSandbox(t), "60s"
			if name == "hanging" {
				timeout = "2s"
			}
			s.write("in", input)
			cmd := s.command("batch", "check", "in", "--run", "echo $$ > pid; "+c.program, "--timeout", timeout, "--junit", "report", "--github")
			r := s.run("", cmd)
			if r.status != c.status || !strings.Contains(r.stdout, c.says) || s.outlives() {
				t.Errorf("%+v", r)
			}
			if failed := c.status != 0; strings.Contains(readFile(s.dir, "report"), "<failure") != failed || strings.Contains(r.stdout, "::error") != failed {
				t.Errorf("the reports disagree: %+v", r)
			}
			if name == "endless" && !testing.Short() && peakMiB(cmd) > 64 {
				t.Errorf("it took %d MiB", peakMiB(cmd))
			}
		})
	}
}

func peakMiB(cmd *exec.Cmd) int64 {
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss >> 20
	}
	return usage.Maxrss >> 10
}

func TestASignalEndsTheProgramToo(t *testing.T) {
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		if signal.Ignored(sent) {
			continue
		}
		s, scratch := newSandbox(t), t.TempDir()
		s.write("in", "413726058\n")
		cmd := s.command("batch", "check", "in", "--timeout", "0", "--run", "sleep 600 & echo $! > $TMPDIR/pid; mv $TMPDIR/pid .; wait")
		cmd.Env = append(cmd.Env, "TMPDIR="+scratch)
		reference.Check(cmd.Start())
		waitForFiles(s.dir, 2)
		reference.Check(cmd.Process.Signal(sent))
		if killedBy(cmd) != sent || s.outlives() || len(list(scratch)) > 0 {
			t.Errorf("%v: %v, leaving %v", sent, cmd.ProcessState, list(scratch))
		}
	}
}

func TestNoFileNameEntersTheCommand(t *testing.T) {
	s := newSandbox(t)
	s.write("tests/$(touch ran); touch ran.in", "413726058\n")
	s.ok("", "check", "tests", "--run", "batch solve")
	if _, err := os.Stat(filepath.Join(s.dir, "ran")); err == nil || len(list(s.dir)) != 1 {
		t.Errorf("a name was run: %v", list(s.dir))
	}
}

func TestNothingKeepsCheckFromAVerdict(t *testing.T) {
	s := newSandbox(t)
	s.write("tests/1.in", "413726058\n")
	for script, says := range map[string]string{
		"mkfifo tests/1.ans; batch check tests":                                "no regular file",
		"yes '' | batch check tests/1.in -":                                    "wrong answer",
		"yes '' | batch check tests/1.in - --lines":                            "wrong answer",
		"yes ud | tr -d '\\n' | batch check tests/1.in - -f hdu1043":           "wrong answer",
		"yes ud | tr -d '\\n' | batch check tests/1.in - --lines --any-length": "wrong answer",
	} {
		if r := s.shell(script); r.status != 1 || !strings.Contains(r.stdout, says) {
			t.Errorf("%s: %+v", script, r)
		}
	}
}
