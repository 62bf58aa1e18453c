package partial

import (
	"os"
	"strings"
)

// SweepBeside sweeps the folder of a file.
func SweepBeside(path string) { Sweep(folderOf(path)) }

// Sweep removes from a folder the unfinished files of writers that were killed.
func Sweep(dir string) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	entries, _ := folder.ReadDir(-1) // unsorted, unlike os.ReadDir
	_ = folder.Close()
	members := map[string][]string{} // by the name of their group's lock
	for _, entry := range entries {
		name := entry.Name()
		isPartial := strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
		if !isPartial || !entry.Type().IsRegular() {
			continue
		}
		path := dir + separator + name
		if groupName, _, isMember := strings.Cut(name, memberMark); isMember {
			members[groupName+suffix] = append(members[groupName+suffix], path)
		} else {
			removeUnlessLocked(path)
		}
	}
	for lockName, paths := range members {
		if path := findAbove(dir, lockName); path != "" && !removeUnlessLocked(path) {
			continue
		}
		for _, path := range paths {
			_ = os.Remove(path)
		}
	}
}

func removeUnlessLocked(path string) (isDead bool) {
	held, isDead := lock(path, false)
	if isDead {
		_ = os.Remove(path)
		_ = held.Close()
	}
	return isDead
}

// findAbove returns the path of a file of some name in a folder, or in one above that, or else "".
func findAbove(dir, name string) string {
	var below os.FileInfo
	for {
		path := dir + separator + name
		if _, err := os.Lstat(path); err == nil {
			return path
		}
		here, err := os.Stat(dir)
		if isPastRoot := err != nil || os.SameFile(here, below); isPastRoot {
			return ""
		}
		below = here
		dir += separator + ".."
	}
}
