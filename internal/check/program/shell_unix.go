//go:build unix

package program

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const shellPath = "/bin/sh"

// shell is the child that runs a command, and its process group.
type shell struct{ pid, group int }

func launch(input *os.File, output *streams, script string, args ...string) (*exec.Cmd, error) {
	cmd := exec.Command(shellPath, append([]string{"-c", script}, args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, output.stdout.writer, output.stderr.writer
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd, cmd.Start()
}

func startShell(command string, input *os.File, output *streams) (shell, error) {
	cmd, err := launch(input, output, command)
	if err != nil {
		return shell{}, err
	}
	return shell{pid: cmd.Process.Pid, group: cmd.Process.Pid}, nil
}

// adoptShell returns a shell that is stopped, and whose peak memory is its own.
//
// Linux carries a peak across exec, so that of our own child is never less than ours. The
// shell is therefore the child of a small one, and becomes ours when that is killed.
func adoptShell(command string, input *os.File, output *streams) (shell, error) {
	const (
		parentScript = `"$0" -c "$1" "$0" "$2"; exit` // a last command would replace the parent
		childScript  = `echo $$; kill -s STOP $$; exec "$0" -c "$1"`
	)
	parent, err := launch(input, output, parentScript, shellPath, childScript, command)
	if err != nil {
		return shell{}, err
	}
	_ = output.stdout.writer.Close() // or a shell that fails would leave the read waiting
	child := shell{group: parent.Process.Pid}
	_, err = fmt.Fscanln(output.stdout.reader, &child.pid)
	_ = parent.Process.Kill()
	_ = parent.Wait() // it was killed
	if err == nil {
		err = awaitStop(child.pid)
	}
	if err != nil {
		_ = syscall.Kill(-child.group, syscall.SIGKILL)
		return shell{}, fmt.Errorf("%s did not start: %w", shellPath, err)
	}
	return child, nil
}

func awaitStop(pid int) error {
	for {
		if _, err := syscall.Wait4(pid, nil, syscall.WUNTRACED, nil); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// The statuses that a shell gives a meaning.
const (
	notExecutable = 126
	notFound      = 127
	signalled     = 128 // plus the signal that has killed a command
)

func endingOf(status syscall.WaitStatus) ending {
	code := status.ExitStatus()
	signalName := unix.SignalName(syscall.Signal(code - signalled))
	switch {
	case status.Signaled():
		return ending{failure: "the program was killed by " + nameOf(status.Signal())}
	case code == 0:
		return ending{}
	case code > signalled && signalName != "":
		return ending{failure: fmt.Sprintf("the program exited with status %d, as after %s", code, signalName)}
	}
	return ending{fmt.Sprintf("the program exited with status %d", code), code == notExecutable || code == notFound}
}

func nameOf(s syscall.Signal) string {
	if name := unix.SignalName(s); name != "" {
		return name
	}
	return fmt.Sprintf("signal %d", int(s))
}

// cutShellName tells the shell's own complaints from those of a program.
func cutShellName(line string) (complaint string, isShells bool) {
	return strings.CutPrefix(line, shellPath+": ")
}
