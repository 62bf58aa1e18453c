// Package partial writes a file under a temporary name, so that its target is
// replaced whole or not at all.
//
// The file is written beside the target, synced and renamed. A target that can be
// written but not renamed over, such as a bind mount or a file in a read-only
// folder, is overwritten from the finished file instead: see copyIn.
package partial

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

const prefix, suffix = ".batch-", ".partial"

// Intercept is called before each write, sync and rename, and an error from it
// takes the place of that operation. Tests replace it to inject faults.
var Intercept = func(string) error { return nil }

// File is a file that is still being written.
type File struct {
	file   *os.File
	target string
	lock   *os.File // tells Sweep that the writer is alive
	// existing is the target, open for writing, if it may be overwritten in place.
	existing *os.File
	copiedIn bool // the file is never renamed: it is not beside its target, or would lack its rights
	written  int64
	flushed  int64
}

var (
	mutex      sync.Mutex
	unfinished = map[*File]bool{}
)

// Create starts a file that is to become target.
func Create(target string) (*File, error) {
	dir, _ := filepath.Split(target)
	return createIn(dir, target, 0o666)
}

// Replace is Create for a target that exists and is open for writing. The new file
// gets its mode, its access control list and, where that is allowed, its owner.
// The File closes existing.
func Replace(target string, existing *os.File, info fs.FileInfo) (*File, error) {
	dir, _ := filepath.Split(target)
	f, err := createIn(dir, target, 0o600)
	if err == nil {
		keepOwner(f.file, info)
		f.existing = existing
		if keepACL(f.file, existing) == nil {
			_ = f.file.Chmod(info.Mode().Perm()) // some file systems have no modes
		} else {
			f.copiedIn = true
		}
		return f, nil
	}
	f, elsewhereErr := Scratch()
	if elsewhereErr != nil {
		return nil, errors.Join(err, existing.Close())
	}
	f.existing = existing
	return f, nil
}

// Scratch starts a private file in the temporary folder, to be discarded after use.
func Scratch() (*File, error) {
	f, err := createIn(os.TempDir()+string(filepath.Separator), "", 0o600)
	if err == nil {
		f.copiedIn = true
	}
	return f, err
}

func createIn(dir, target string, mode fs.FileMode) (*File, error) {
	mutex.Lock()
	defer mutex.Unlock()
	for {
		name := dir + prefix + strconv.FormatUint(rand.Uint64(), 36) + suffix
		file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return nil, err
		}
		f := &File{file: file, target: target}
		f.lock, _ = lock(name, true)
		if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			unfinished[f] = true
			return f, nil
		}
		f.remove() // a Sweep came before the lock
		f.release()
	}
}

// Name returns the temporary name.
func (f *File) Name() string { return f.file.Name() }

// Size returns the bytes written so far.
func (f *File) Size() int64 { return f.written }

// ReadAt reads back what was written.
func (f *File) ReadAt(p []byte, offset int64) (int, error) { return f.file.ReadAt(p, offset) }

// flushEvery lets the disk work while the run does, which shortens the final sync.
const flushEvery = 8 << 20

func (f *File) Write(p []byte) (int, error) {
	if err := Intercept("write"); err != nil {
		return 0, err
	}
	n, err := f.file.Write(p)
	f.written += int64(n)
	if !f.copiedIn && f.written-f.flushed >= flushEvery {
		startWriteback(f.file, f.flushed, f.written-f.flushed)
		f.flushed = f.written
	}
	return n, err
}

// Commit puts the file in its target's place.
func (f *File) Commit() error {
	defer f.Discard()
	if f.copiedIn {
		return f.copyIn()
	}
	// Without the sync, a crash of the machine could leave the new name on an empty file.
	if err := errors.Join(syncFile(f.file), f.file.Close()); err != nil {
		return err
	}
	switch err := f.rename(); {
	case err == nil:
		return syncFolderOf(f.target)
	case f.existing != nil && forbidsRename(err):
		return f.copyIn()
	default:
		return err
	}
}

// syncFolderOf makes a file's new name outlast a crash of the machine. It passes over a
// folder that may not be read or synced, as none may on Windows.
func syncFolderOf(path string) error {
	dir, _ := filepath.Split(path)
	folder, err := os.Open(dir + ".")
	if err == nil {
		err = errors.Join(syncFile(folder), folder.Close())
	}
	if errors.Is(err, fs.ErrPermission) || runtime.GOOS == "windows" {
		return nil
	}
	return err
}

func (f *File) rename() error {
	mutex.Lock()
	defer mutex.Unlock()
	if err := Intercept("rename"); err != nil {
		return err
	}
	if !renamesOverOpenFiles && f.existing != nil {
		_ = f.existing.Close()
		f.existing = nil
	}
	if err := os.Rename(f.Name(), f.target); err != nil {
		return err
	}
	f.release()
	return nil
}

// Discard removes the file, unless it has become its target.
func (f *File) Discard() {
	mutex.Lock()
	defer mutex.Unlock()
	if unfinished[f] {
		f.remove()
		f.release()
	}
}

// remove is the clean-up after another failure, which is the one to report.
func (f *File) remove() { _ = errors.Join(f.file.Close(), os.Remove(f.Name())) }

func (f *File) release() {
	_ = errors.Join(f.lock.Close(), f.existing.Close())
	delete(unfinished, f)
}

// Sweep removes from a folder the unfinished files of writers that were killed.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		isPartial := strings.HasPrefix(entry.Name(), prefix) && strings.HasSuffix(entry.Name(), suffix)
		if !isPartial || !entry.Type().IsRegular() {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if held, ok := lock(path, false); ok {
			_ = errors.Join(os.Remove(path), held.Close())
		}
	}
}

// Abandon removes every unfinished file and blocks all later calls. It is for a
// process that is about to die of a signal, and waits for a copy in progress.
func Abandon() {
	mutex.Lock()
	for f := range unfinished {
		// Closing first could fail a write in flight, but Windows insists.
		if os.Remove(f.Name()) != nil {
			f.remove()
		}
	}
}
