package partial

import (
	"os"

	"golang.org/x/sys/unix"
)

// keepACL gives a file the access control list of another, in place of any that it has inherited from its folder.
func keepACL(file, old *os.File) error {
	const maxValue = 64 << 10 // of an extended attribute
	for _, name := range []string{"system.posix_acl_access", "system.nfs4_acl"} {
		if _, err := unix.Fgetxattr(int(old.Fd()), name, nil); err != nil {
			_ = unix.Fremovexattr(int(file.Fd()), name) // most files have none
			continue
		}
		value := make([]byte, maxValue)
		size, err := unix.Fgetxattr(int(old.Fd()), name, value)
		if err == nil {
			err = unix.Fsetxattr(int(file.Fd()), name, value[:size], 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
