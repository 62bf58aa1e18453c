package partial

import (
	"fmt"
	"io"
	"os"
)

// copyIn overwrites the existing target with the finished file. That is not
// atomic, so it first saves the old content, to put back if the copy fails.
func (f *File) copyIn() error {
	finished, err := os.Open(f.Name())
	if err != nil {
		return err
	}
	defer func() { _ = finished.Close() }()
	existing, err := os.OpenFile(f.target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = existing.Close() }() // it has been synced
	// Tried first too, so that a refusal leaves the old content.
	if err := f.Backdating.apply(f.target); err != nil {
		return err
	}
	backup, err := f.backUp()
	if err != nil {
		return err
	}
	defer backup.Discard()

	alive.RLock() // a signal must not end the process in mid-copy
	defer alive.RUnlock()
	err = overwrite(existing, finished, f.written)
	if err == nil {
		return f.Backdating.apply(f.target)
	}
	if overwrite(existing, backup, backup.written) != nil {
		return fmt.Errorf("%v, and its old content could not be put back", err) //nolint:errorlint // unwrapping would drop the warning
	}
	return err
}

func (f *File) backUp() (*File, error) {
	backup, err := Scratch()
	if err != nil {
		return nil, err
	}
	old, err := os.Open(f.target)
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
