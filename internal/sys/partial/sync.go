package partial

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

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

func syncPath(path string) error {
	file, err := os.OpenFile(path, openToSync, 0)
	if err != nil {
		return err
	}
	return errors.Join(syncFile(file), file.Close())
}

// syncFolder makes the new names in a folder outlast a crash of the machine. It passes
// over one that may not be read or synced, as none may on Windows.
func syncFolder(dir string) error {
	if err := syncPath(dir); !errors.Is(err, fs.ErrPermission) && runtime.GOOS != "windows" {
		return err
	}
	return nil
}

// folderOf is filepath.Dir without the cleaning.
func folderOf(path string) string {
	dir, _ := filepath.Split(path)
	return dir + "."
}
