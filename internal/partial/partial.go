// Package partial writes a file under a temporary name beside its target, so
// that the target is replaced whole or not at all.
package partial

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

const prefix, suffix = ".batch-", ".partial"

// File is a file that is still being written.
type File struct {
	*os.File
	target string
	lock   *os.File // tells Sweep that the writer is alive
}

var (
	mutex sync.Mutex
	open  = map[*File]bool{}
)

// Create starts a file that is to become target.
func Create(target string) (*File, error) {
	mutex.Lock()
	defer mutex.Unlock()
	dir, _ := filepath.Split(target)
	for {
		name := dir + prefix + strconv.FormatUint(rand.Uint64(), 36) + suffix
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return nil, err
		}
		f := &File{File: file, target: target}
		f.lock, _ = lock(name, true)
		if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			open[f] = true
			return f, nil
		}
		f.remove() // a Sweep came before the lock
		f.release()
	}
}

// Sweep removes from a folder the unfinished files of writers that were killed.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); entry.Type().IsRegular() && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			if held, ok := lock(filepath.Join(dir, name), false); ok {
				_ = errors.Join(os.Remove(filepath.Join(dir, name)), held.Close())
			}
		}
	}
}

func (f *File) release() {
	_ = f.lock.Close()
	delete(open, f)
}

// Commit puts the file in its target's place.
func (f *File) Commit() error {
	err := f.Close()
	mutex.Lock()
	defer mutex.Unlock()
	if err == nil {
		err = os.Rename(f.Name(), f.target)
	}
	if err != nil {
		f.remove()
	}
	f.release()
	return err
}

// Discard removes the file, unless it was committed.
func (f *File) Discard() {
	mutex.Lock()
	defer mutex.Unlock()
	if open[f] {
		f.remove()
		f.release()
	}
}

// remove is the clean-up after another failure, which is the one to report.
func (f *File) remove() { _ = errors.Join(f.Close(), os.Remove(f.Name())) }

// Abandon removes every unfinished file and blocks all later calls. It is for a
// process that is about to die of a signal.
func Abandon() {
	mutex.Lock()
	for f := range open {
		// Closing first could fail a write in flight, but Windows insists.
		if os.Remove(f.Name()) != nil {
			f.remove()
		}
	}
}
