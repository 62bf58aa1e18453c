package program

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// allChildren returns those that there are now. If this process is a subreaper, a
// descendant whose parent has ended becomes one, even after it has left its process group.
func allChildren() []int {
	running, ended := children()
	return append(running, ended...)
}

func children() (running, ended []int) {
	err := unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	if errors.Is(err, unix.ECHILD) {
		return nil, nil
	}
	entries, _ := os.ReadDir("/proc")
	self := strconv.Itoa(os.Getpid())
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		// The state and the parent follow the name, which is in brackets and may hold anything.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		switch {
		case pid == 0 || len(fields) < 2 || string(fields[1]) != self:
		case string(fields[0]) == "Z":
			ended = append(ended, pid)
		default:
			running = append(running, pid)
		}
	}
	return running, ended
}

// endStrays kills the children that the program has left, and theirs in turn. It reports whether any was running.
func (p *process) endStrays() (anyRunning bool) {
	for {
		running, ended := children()
		isEarlier := func(pid int) bool { return slices.Contains(p.earlier, pid) }
		running = slices.DeleteFunc(running, isEarlier)
		strays := append(slices.DeleteFunc(ended, isEarlier), running...)
		if len(strays) == 0 {
			return anyRunning
		}
		anyRunning = anyRunning || len(running) > 0
		p.end()
		for _, pid := range strays {
			if unix.Kill(pid, unix.SIGKILL) != nil {
				p.earlier = append(p.earlier, pid) // it is not ours to end
				continue
			}
			_, _ = unix.Wait4(pid, nil, 0, nil)
		}
	}
}
