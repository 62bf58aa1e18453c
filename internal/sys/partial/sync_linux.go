package partial

import (
	"errors"
	"iter"
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback asks for part of a file to go to the disk. It is only a hint, and does not wait.
func startWriteback(file *os.File, offset, size int64) {
	go func() {
		if conn, err := file.SyscallConn(); err == nil {
			_ = conn.Control(func(fd uintptr) { _ = unix.SyncFileRange(int(fd), offset, size, unix.SYNC_FILE_RANGE_WRITE) })
		}
	}()
}

// syncFileSystems syncs all files on each file system that holds one of some folders.
func syncFileSystems(folders iter.Seq[string]) error {
	synced := map[uint64]bool{}
	for dir := range folders {
		var stat unix.Stat_t
		if err := unix.Stat(dir, &stat); err != nil {
			return err
		}
		device := uint64(stat.Dev) //nolint:unconvert // it has 32 bits on some processors
		if synced[device] {
			continue
		}
		synced[device] = true
		if err := syncFileSystem(dir); err != nil {
			return err
		}
	}
	return nil
}

func syncFileSystem(dir string) error {
	if err := Intercept("sync"); err != nil {
		return err
	}
	var system unix.Statfs_t
	if unix.Statfs(dir, &system) != nil || system.Type == unix.FUSE_SUPER_MAGIC { // whose server would not hear of it
		return errors.ErrUnsupported
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(unix.Syncfs(int(folder.Fd())), folder.Close())
}
