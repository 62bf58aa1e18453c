package partial_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"batch/internal/reference"
)

// listFor returns, as the kernel stores it, an access control list that lets one more user read and write.
func listFor(user byte) string {
	const nobody = "\xff\xff\xff\xff"
	return "\x02\x00\x00\x00" + "\x01\x00\x06\x00" + nobody + "\x02\x00\x06\x00" + string([]byte{user, 0, 0, 0}) +
		"\x04\x00\x00\x00" + nobody + "\x10\x00\x06\x00" + nobody + "\x20\x00\x00\x00" + nobody
}

func TestAReplacedFileKeepsItsAccessControlList(t *testing.T) {
	const access = "system.posix_acl_access"
	for _, want := range []string{listFor(7), ""} {
		dir := t.TempDir()
		path := filepath.Join(dir, "out")
		reference.Check(os.WriteFile(path, nil, 0o640))
		if unix.Setxattr(dir, "system.posix_acl_default", []byte(listFor(8)), 0) != nil {
			t.Skip("this file system has no such lists")
		}
		if want != "" {
			reference.Check(unix.Setxattr(path, access, []byte(want), 0))
		}
		before := reference.Must(os.Stat(path))
		reference.Check(writeOutput(path))
		after, got := reference.Must(os.Stat(path)), make([]byte, 100)
		size, _ := unix.Getxattr(path, access, got)
		if got = got[:max(size, 0)]; string(got) != want || after.Mode() != before.Mode() || os.SameFile(before, after) {
			t.Errorf("the list %x and mode %v became %x and %v, or the file was not replaced", want, before.Mode(), got, after.Mode())
		}
	}
}
