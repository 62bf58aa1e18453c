package partial

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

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
		path := filepath.Join(dir, name)
		if groupName, _, isMember := strings.Cut(name, memberMark); isMember {
			members[groupName+suffix] = append(members[groupName+suffix], path)
		} else {
			removeUnlessLocked(path)
		}
	}
	for lockName, paths := range members {
		if isLockedAbove(dir, lockName) {
			continue
		}
		for _, path := range paths {
			_ = os.Remove(path)
		}
	}
}

func removeUnlessLocked(path string) {
	if held, ok := lock(path, false); ok {
		_ = errors.Join(os.Remove(path), held.Close())
	}
}

// isLockedAbove reports whether a live writer has a file of some name in a folder, or in one above that.
func isLockedAbove(dir, name string) bool {
	dir, _ = filepath.Abs(dir)
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		path := filepath.Join(dir, name)
		removeUnlessLocked(path)
		if _, err := os.Lstat(path); err == nil {
			return true
		}
	}
	return false
}
