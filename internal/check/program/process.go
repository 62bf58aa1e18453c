package program

import (
	"errors"
	"os"
	"os/exec"
	"time"
)

// process is a shell and all that it starts.
type process struct {
	command        *exec.Cmd
	stdout, stderr *os.File
	// earlier holds the children that this process had before, which are not the program's.
	earlier []int
}

func launch(command string, input *os.File) (*process, error) {
	mutex.Lock()
	defer mutex.Unlock()
	stdout, toStdout, outErr := os.Pipe()
	stderr, toStderr, errErr := os.Pipe()
	p := &process{command: shell(command), stdout: stdout, stderr: stderr, earlier: allChildren()}
	p.command.Stdin, p.command.Stdout, p.command.Stderr = input, toStdout, toStderr
	err := errors.Join(outErr, errErr)
	if err == nil {
		err = p.command.Start()
	}
	_ = errors.Join(toStdout.Close(), toStderr.Close())
	if err != nil {
		_ = errors.Join(stdout.Close(), stderr.Close())
		return nil, err
	}
	current = p
	return p, nil
}

// finish ends what the shell has left behind, and reports whether there was anything.
func (p *process) finish() (leftRunning bool) {
	mutex.Lock()
	defer mutex.Unlock()
	leftRunning = p.endStrays()
	leftRunning = p.end() || leftRunning
	current = nil
	// What is in the pipes can still be read, but a writer that could not be ended is not waited for.
	deadline := time.Now().Add(5 * time.Second)
	_ = errors.Join(p.stdout.SetReadDeadline(deadline), p.stderr.SetReadDeadline(deadline))
	return leftRunning
}
