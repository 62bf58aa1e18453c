package program

import (
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"syscall"
)

func shell(command string) *exec.Cmd {
	cmd := exec.Command("cmd")
	// cmd has its own rules for quotes, so the line is passed as it is.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + command + `"`}
	return cmd
}

// end kills the shell and its descendants, and reports whether it was still there.
func (p *process) end() bool {
	return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(p.command.Process.Pid)).Run() == nil
}

func describe(waitErr error) string {
	if exited, failed := errors.AsType[*exec.ExitError](waitErr); failed {
		return fmt.Sprintf("the program exited with status %d", exited.ExitCode())
	}
	return ""
}
