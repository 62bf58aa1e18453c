//go:build unix

package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// The supervisor's standard input is the program's, and its standard output is a socket. Over
// that it gets a task and then orders, and gives a reply, all as JSON. It uses no other
// descriptor, so those that the user has opened still reach the program.

// SupervisorArgument tells this executable to call Supervise, if it is the only one.
const SupervisorArgument = "__supervise"

type reply struct {
	Outcome
	Error string
}

// start gives a task to a new supervisor.
func (t *task) start(input *os.File) (*running, error) {
	supervisor, socket, err := startSupervisor(input)
	if err != nil {
		return nil, err
	}
	// If the supervisor is gone, its reply tells that by being missing.
	send := func(message any) { _ = json.NewEncoder(socket).Encode(message) }
	send(t)
	return &running{
		tell: func(o order) { send(o) },
		wait: sync.OnceValues(func() (Outcome, error) { return awaitReply(supervisor, socket) }),
	}, nil
}

func awaitReply(supervisor *exec.Cmd, socket *os.File) (Outcome, error) {
	var r reply
	err := json.NewDecoder(socket).Decode(&r)
	if err != nil {
		orphans := family{root: supervisor.Process.Pid}
		orphans.signal(syscall.SIGKILL)
	}
	_ = errors.Join(socket.Close(), supervisor.Wait()) // its state is told below
	switch {
	case err != nil:
		return Outcome{}, fmt.Errorf("its supervisor has ended (%v)", supervisor.ProcessState)
	case r.Error != "":
		return Outcome{}, errors.New(r.Error)
	}
	return r.Outcome, nil
}

func startSupervisor(input *os.File) (supervisor *exec.Cmd, socket *os.File, err error) {
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	ours, theirs := os.NewFile(uintptr(ends[0]), "socket"), os.NewFile(uintptr(ends[1]), "socket")
	defer func() { _ = theirs.Close() }()
	supervisor = exec.Command(ownExecutable(), SupervisorArgument)
	supervisor.Args[0] = os.Args[0]
	supervisor.Stdin, supervisor.Stdout = input, theirs
	// A session of its own has no terminal to wait for, and gets no signal that is sent to our group.
	supervisor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := supervisor.Start(); err != nil {
		_ = ours.Close()
		return nil, nil, err
	}
	return supervisor, ours, nil
}

func ownExecutable() string {
	// By this name it is the same file after an upgrade, and is passed over by killall batch.
	const onLinux = "/proc/self/exe"
	if _, err := os.Stat(onLinux); err == nil {
		return onLinux
	}
	if path, err := os.Executable(); err == nil {
		return path
	}
	return os.Args[0]
}

// Supervise is all that a supervisor does. It ends the program early if the context ends.
// adoptsOrphans says that this process becomes the parent of any descendant whose own has ended.
func Supervise(ctx context.Context, adoptsOrphans bool) error {
	socket := os.Stdout
	messages := json.NewDecoder(socket)
	var t task
	if err := messages.Decode(&t); err != nil {
		return err
	}
	orders := make(chan order)
	context.AfterFunc(ctx, func() { orders <- quit })
	go func() {
		for o := resume; messages.Decode(&o) == nil; {
			orders <- o
		}
		orders <- quit
	}()
	outcome, err := t.watch(os.Stdin, orders, adoptsOrphans)
	r := reply{Outcome: outcome}
	if err != nil {
		r.Error = err.Error()
	}
	return json.NewEncoder(socket).Encode(r)
}
