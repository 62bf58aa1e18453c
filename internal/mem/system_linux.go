package mem

import (
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// AdviseHuge asks for huge pages under a page-aligned area. It is only a hint.
func AdviseHuge(area []byte) { _ = unix.Madvise(area, unix.MADV_HUGEPAGE) }

// Available returns what the machine, the process's cgroups and its limit on
// address space leave for it.
func Available() Size {
	root := os.DirFS("/")
	room := available(root)
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) == nil && limit.Cur < 1<<62 {
		// The runtime reserves address space 64 MiB at a time, for each large array.
		const reserved = 192 * MiB
		used, _ := number(root, "proc/self/status", "VmSize:")
		room = min(room, max(0, Size(limit.Cur)-used*KiB-reserved))
	}
	return room
}

func available(root fs.FS) Size {
	room := Unlimited
	if kib, ok := number(root, "proc/meminfo", "MemAvailable:"); ok {
		room = kib * KiB
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(rest, ":")
		mount, limitFile, usedKey := "sys/fs/cgroup", "memory.max", "anon "
		if controller == "memory" {
			mount, limitFile, usedKey = "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "
		} else if controller != "" {
			continue
		}
		for dir := path.Join(mount, group); strings.HasPrefix(dir, mount); dir = path.Dir(dir) {
			if limit, ok := number(root, path.Join(dir, limitFile), ""); ok {
				used, _ := number(root, path.Join(dir, "memory.stat"), usedKey)
				room = min(room, max(0, limit-used))
			}
		}
	}
	return room
}

// number reads the figure that follows key at the start of a line.
func number(root fs.FS, name, key string) (Size, bool) {
	text, _ := fs.ReadFile(root, name)
	for line := range strings.Lines(string(text)) {
		if rest, found := strings.CutPrefix(line, key); found {
			figure, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			n, err := strconv.ParseInt(figure, 10, 64)
			return Size(n), err == nil
		}
	}
	return 0, false
}
