// Package partial writes a file under a temporary name, so that its target is
// replaced whole or not at all.
//
// The file is written beside the target, synced and renamed. A target that can be
// written but not renamed over, such as a bind mount or a file in a read-only
// folder, is overwritten from the finished file instead: see copyIn. The files of a
// Group share their syncs.
package partial

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"
)

const prefix, suffix = ".batch-", ".partial"

// Paths are joined by hand, since filepath.Join cleans: .. may lead out of a linked folder.
const separator = string(filepath.Separator)

// Intercept is called before each write, sync and rename, and an error from it
// takes the place of that operation. Tests replace it to inject faults.
var Intercept = func(string) error { return nil }

// File is a file that is still being written.
type File struct {
	file   *os.File
	target string
	lock   *os.File // tells Sweep that the writer is alive
	group  *Group   // or nil

	Backdating Backdating

	replaces bool // the target exists, and may be overwritten in place
	copiedIn bool // the file is never renamed: it is not beside its target, or would lack its rights
	queued   bool // its group is to commit it
	written  int64
	flushed  int64
}

var (
	// alive is held for reading while a file comes or goes, and for good by Abandon.
	alive      sync.RWMutex
	unfinished sync.Map // its keys are each *File that is neither committed nor discarded
)

// Create starts a file that is to become target. The group may be nil.
func Create(group *Group, target string) (*File, error) { return create(group, target, 0o666) }

// Replace is Create for a target that exists and is open for writing. The new file
// gets its mode, its access control list and, where that is allowed, its owner.
func Replace(group *Group, target string, existing *os.File, info fs.FileInfo) (*File, error) {
	const ownerMayRead = 0o400
	if info.Mode()&ownerMayRead == 0 {
		group = nil // it could not open the file again to sync it
	}
	f, err := create(group, target, 0o600)
	if err == nil {
		keepOwner(f.file, info)
		if keepACL(f.file, existing) == nil {
			_ = f.file.Chmod(info.Mode().Perm()) // some file systems have no modes
		} else {
			f.copiedIn = true
		}
	} else if f, _ = Scratch(); f == nil {
		return nil, err
	}
	f.target, f.replaces = target, true
	return f, nil
}

// Scratch starts a private file in the temporary folder, to be discarded after use.
func Scratch() (*File, error) {
	f, err := create(nil, os.TempDir()+separator, 0o600)
	if err == nil {
		f.copiedIn = true
	}
	return f, err
}

// create starts a file beside its target.
func create(group *Group, target string, mode fs.FileMode) (f *File, err error) {
	alive.RLock()
	defer alive.RUnlock()
	dir, _ := filepath.Split(target)
	f = &File{target: target, group: group}
	if group != nil {
		f.file, err = createNew(dir+group.nextName(), mode)
	} else {
		f.file, f.lock, err = createLocked(dir, mode)
	}
	if err != nil {
		return nil, err
	}
	unfinished.Store(f, nil)
	return f, nil
}

func createNew(name string, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|unpolled, mode)
}

func createLocked(dir string, mode fs.FileMode) (file, held *os.File, err error) {
	for {
		name := dir + prefix + strconv.FormatUint(rand.Uint64(), 36) + suffix
		if file, err = createNew(name, mode); err != nil {
			return nil, nil, err
		}
		held, _ = lock(name, true)
		if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return file, held, nil
		}
		_ = errors.Join(file.Close(), held.Close()) // a Sweep came before the lock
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

// Commit puts the file in its target's place, or leaves that to its group.
func (f *File) Commit() error {
	defer f.Discard()
	if err := f.Backdating.apply(f.Name()); err != nil {
		return err
	}
	switch {
	case f.copiedIn:
		return f.copyIn()
	case f.group != nil:
		return f.group.take(f)
	}
	// Without the sync, a crash of the machine could leave the new name on an empty file.
	if err := errors.Join(syncFile(f.file), f.file.Close()); err != nil {
		return err
	}
	if renamed, err := f.putInPlace(); !renamed {
		return err
	}
	return syncFolder(folderOf(f.target))
}

// putInPlace renames a file that is synced, or else copies it.
func (f *File) putInPlace() (renamed bool, err error) {
	if err = f.rename(); f.replaces && forbidsRename(err) {
		return false, f.copyIn()
	}
	return err == nil, err
}

func (f *File) rename() error {
	alive.RLock()
	defer alive.RUnlock()
	if err := Intercept("rename"); err != nil {
		return err
	}
	if err := WhenFree(func() error { return os.Rename(f.Name(), f.target) }); err != nil {
		return err
	}
	f.release()
	return nil
}

// Backdating is the time of modification that a target is to get, if any.
type Backdating struct {
	To time.Time
	// IsRequired fails the commit where the time cannot be set, as on another user's file.
	IsRequired bool
}

func (b Backdating) apply(path string) error {
	if b.To.IsZero() {
		return nil
	}
	if err := os.Chtimes(path, time.Time{}, b.To); err != nil && b.IsRequired {
		return errors.New("its time cannot be set, so it would pass for up to date")
	}
	return nil
}

// Discard removes the file, unless it has been committed.
func (f *File) Discard() {
	if !f.queued {
		f.discard()
	}
}

func (f *File) discard() {
	alive.RLock()
	defer alive.RUnlock()
	if _, isThere := unfinished.Load(f); isThere {
		f.remove()
		f.release()
	}
}

// remove is the clean-up after another failure, which is the one to report.
func (f *File) remove() { _ = errors.Join(f.file.Close(), os.Remove(f.Name())) }

func (f *File) release() {
	_ = f.lock.Close()
	unfinished.Delete(f)
}

// Abandon removes every unfinished file and blocks all later calls. It is for a
// process that is about to die of a signal, and waits for a copy in progress.
func Abandon() {
	alive.Lock()
	for key := range unfinished.Range {
		// Closing first could fail a write in flight, but Windows insists.
		if f, _ := key.(*File); os.Remove(f.Name()) != nil {
			f.remove()
		}
	}
}
