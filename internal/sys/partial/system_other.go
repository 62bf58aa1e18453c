//go:build !(linux || darwin || freebsd || netbsd || openbsd)

package partial

import (
	"io/fs"
	"os"
)

// lock has nothing to do on Windows, which refuses to remove a file that is open.
func lock(string, bool) (held *os.File, ok bool) { return nil, true }

const unpolled = 0

// openToSync is how a file must be opened to be synced.
const openToSync = os.O_WRONLY

func keepOwner(*os.File, fs.FileInfo) {}

// TryLock takes no lock here.
func TryLock(*os.File) bool { return true }
