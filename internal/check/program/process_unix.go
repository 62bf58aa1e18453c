//go:build unix

package program

import (
	"errors"
	"fmt"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

func shell(command string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// end kills the shell's process group, and reports whether that had any members.
func (p *process) end() bool { return syscall.Kill(-p.command.Process.Pid, syscall.SIGKILL) == nil }

// describe words how a program ended, unless that was well.
func describe(waitErr error) string {
	exited, failed := errors.AsType[*exec.ExitError](waitErr)
	if !failed {
		return ""
	}
	// That is how a shell tells of a command that a signal has killed.
	const signalled = 128
	status, _ := exited.Sys().(syscall.WaitStatus)
	switch name := unix.SignalName(syscall.Signal(status.ExitStatus() - signalled)); {
	case status.Signaled():
		return "the program was killed by " + unix.SignalName(status.Signal())
	case status.ExitStatus() > signalled && name != "":
		return fmt.Sprintf("the program exited with status %d, as after %s", status.ExitStatus(), name)
	}
	return fmt.Sprintf("the program exited with status %d", status.ExitStatus())
}
