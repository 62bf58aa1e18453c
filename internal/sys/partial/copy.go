package partial

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// forbidsRename reports whether a rename failed for what its target is: a mount
// point, or somebody else's file in a sticky folder.
func forbidsRename(err error) bool {
	return errors.Is(err, syscall.EBUSY) || errors.Is(err, syscall.EXDEV) || errors.Is(err, fs.ErrPermission)
}

// syncFile passes over file systems that cannot sync.
func syncFile(file *os.File) error {
	if err := Intercept("sync"); err != nil {
		return err
	}
	err := file.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}

// copyIn overwrites the existing target with the finished file. That is not
// atomic, so it first saves the old content, to put back if the copy fails.
func (f *File) copyIn() error {
	finished, err := os.Open(f.Name())
	if err != nil {
		return err
	}
	defer func() { _ = finished.Close() }()
	backup, err := f.backUp()
	if err != nil {
		return err
	}
	defer backup.Discard()

	mutex.Lock() // a signal must not end the process in mid-copy
	defer mutex.Unlock()
	err = overwrite(f.existing, finished, f.written)
	if err != nil && overwrite(f.existing, backup, backup.written) != nil {
		return fmt.Errorf("%v, and its old content could not be put back", err) //nolint:errorlint // unwrapping would drop the warning
	}
	return err
}

func (f *File) backUp() (*File, error) {
	backup, err := Scratch()
	if err != nil {
		return nil, err
	}
	old, err := os.Open(f.existing.Name())
	if err == nil {
		_, err = io.Copy(backup, old)
		_ = old.Close()
	}
	if err != nil {
		backup.Discard()
		return nil, err
	}
	return backup, nil
}

func overwrite(target *os.File, content io.ReaderAt, size int64) error {
	if err := Intercept("write"); err != nil {
		return err
	}
	if _, err := io.Copy(io.NewOffsetWriter(target, 0), io.NewSectionReader(content, 0, size)); err != nil {
		return err
	}
	if err := target.Truncate(size); err != nil {
		return err
	}
	return syncFile(target)
}
