package program

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"batch/internal/sys/mem"
)

// family is the descendants of a supervisor, and the rest of its session, as /proc shows them.
type family struct {
	root int
	// older holds the processes that started before the root, which need not be read again.
	older map[int]bool
}

// process is some fields of /proc/PID/stat.
type process struct {
	pid, parent, session int
	started              int // in ticks
	faults               int // of pages
	resident             mem.Size
	isZombie             bool
}

func readProcess(pid int) (p process, exists bool) {
	// These count from the state, which follows the name. That is in brackets, and may hold anything.
	const state, parent, session, minorFaults, started, residentPages = 0, 1, 3, 7, 19, 21
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= residentPages {
		return process{}, false
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(string(fields[field]))
		return n
	}
	return process{
		pid: pid, parent: number(parent), session: number(session), started: number(started), faults: number(minorFaults),
		resident: mem.Size(number(residentPages) * os.Getpagesize()), isZombie: string(fields[state]) == "Z",
	}, true
}

// younger returns the processes that have not started before the root.
func (f *family) younger() (all []process) {
	// The /proc of another namespace has other numbers.
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return nil
	}
	root, _ := readProcess(f.root)
	entries, _ := os.ReadDir("/proc")
	older := map[int]bool{}
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if pid == 0 || pid == f.root || f.older[pid] {
			older[pid] = true
		} else if p, exists := readProcess(pid); exists && p.started < root.started {
			older[pid] = true
		} else if exists {
			all = append(all, p)
		}
	}
	f.older = older // without those that have ended, whose numbers may be used again
	return all
}

func (f *family) members() map[int]process {
	members, candidates := map[int]process{}, f.younger()
	for known := -1; known < len(members); {
		known = len(members)
		for _, p := range candidates {
			if _, isChild := members[p.parent]; isChild || p.parent == f.root || p.session == f.root {
				members[p.pid] = p
			}
		}
	}
	return members
}

// signal signals every member, and reports whether any was running.
func (f *family) signal(s syscall.Signal) (anyRunning bool) {
	f.older = nil // a number may have been used again since the last look
	for _, p := range f.members() {
		_ = syscall.Kill(p.pid, s) // a zombie too, which may have threads that run
		anyRunning = anyRunning || !p.isZombie
	}
	return anyRunning
}

// resident returns the memory that the members have now. What they share is counted once.
func (f *family) resident() mem.Size {
	members := f.members()
	var largest, sum mem.Size
	for _, p := range members {
		largest = max(largest, p.resident)
		if len(members) > 1 && !p.hasOnlyMemoryOf(members[p.parent]) {
			sum += p.proportionalSize()
		}
	}
	return max(largest, sum)
}

// hasOnlyMemoryOf finds a child between vfork and exec, which shows its parent's memory as its own.
// One that has made copies of its own has taken a fault for each page.
func (p process) hasOnlyMemoryOf(parent process) bool {
	const fewFaults = 100
	return p.resident == parent.resident && p.faults < fewFaults
}

// proportionalSize divides each page among the processes that have it.
func (p process) proportionalSize() mem.Size {
	sums, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", p.pid))
	if err != nil {
		now, _ := readProcess(p.pid) // it has ended, or it keeps that to itself
		return now.resident
	}
	_, rest, _ := bytes.Cut(sums, []byte("\nPss:"))
	var size mem.Size
	_, _ = fmt.Sscan(string(rest), &size)
	return size * mem.KiB
}
