package mem

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// AdviseHuge asks for huge pages under a page-aligned area. It is only a hint.
func AdviseHuge(area []byte) { _ = unix.Madvise(area, unix.MADV_HUGEPAGE) }

// Available returns what the machine, the process's cgroups and its resource limits leave for it.
func Available() Room {
	// What the Go heap may yet take for small things. It claims address space 64 MiB at a time.
	const addressMargin, dataMargin = 80 * MiB, 24 * MiB
	root := os.DirFS("/")
	room := available(root)
	room.Hard = min(room.Hard,
		leftBy(root, unix.RLIMIT_AS, "VmSize:", addressMargin),
		leftBy(root, unix.RLIMIT_DATA, "VmData:", dataMargin))
	return room
}

// leftBy returns what a resource limit leaves, given the key of its use in the process's status.
func leftBy(root fs.FS, resource int, key string, margin Size) Size {
	limit, isLimited := limitOf(resource)
	if !isLimited {
		return Unlimited
	}
	usedKiB, _ := number(root, "proc/self/status", key)
	return max(0, limit-usedKiB*KiB-margin)
}

func limitOf(resource int) (_ Size, isLimited bool) {
	var limit unix.Rlimit
	err := unix.Getrlimit(resource, &limit)
	return Size(limit.Cur), err == nil && limit.Cur < 1<<62
}

// cgroupFiles says where one version of cgroups keeps its figures.
type cgroupFiles struct {
	mount  string
	limits []string
	// held names the figures in memory.stat that cannot be reclaimed without swap. Shared memory and
	// tmpfs are among them, though the kernel counts them with the cache of files.
	held []string
}

func available(root fs.FS) Room {
	room := Room{Unlimited, Unlimited}
	if kib, ok := number(root, "proc/meminfo", "MemAvailable:"); ok {
		room.Free = kib * KiB
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		// A line is ID:CONTROLLERS:GROUP, with no controllers in version 2.
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		switch {
		case controllers == "":
			held := []string{"anon", "shmem", "unevictable", "kernel_stack", "pagetables", "slab_unreclaimable", "sock"}
			files := cgroupFiles{"sys/fs/cgroup", []string{"memory.max", "memory.high"}, held}
			room.Hard = min(room.Hard, files.left(root, group))
		case slices.Contains(strings.Split(controllers, ","), "memory"):
			held := []string{"total_rss", "total_shmem", "total_unevictable"}
			for _, folder := range []string{controllers, "memory"} {
				files := cgroupFiles{"sys/fs/cgroup/" + folder, []string{"memory.limit_in_bytes"}, held}
				room.Hard = min(room.Hard, files.left(root, group))
			}
		}
	}
	return room
}

// left returns the least that a group or any of its ancestors has left.
func (c cgroupFiles) left(root fs.FS, group string) Size {
	least := Unlimited
	for dir := path.Join(c.mount, group); strings.HasPrefix(dir, c.mount); dir = path.Dir(dir) {
		for _, file := range c.limits {
			if limit, ok := number(root, path.Join(dir, file), ""); ok {
				least = min(least, max(0, limit-c.used(root, dir)))
			}
		}
	}
	return least
}

func (c cgroupFiles) used(root fs.FS, dir string) (used Size) {
	text, _ := fs.ReadFile(root, path.Join(dir, "memory.stat"))
	for _, key := range c.held {
		size, _ := numberIn(text, key+" ")
		used += size
	}
	return used
}

// number reads the figure that follows key at the start of a line.
func number(root fs.FS, name, key string) (Size, bool) {
	text, _ := fs.ReadFile(root, name)
	return numberIn(text, key)
}

func numberIn(text []byte, key string) (Size, bool) {
	for line := range strings.Lines(string(text)) {
		if rest, found := strings.CutPrefix(line, key); found {
			figure, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			n, err := strconv.ParseInt(figure, 10, 64)
			return Size(n), err == nil
		}
	}
	return 0, false
}
