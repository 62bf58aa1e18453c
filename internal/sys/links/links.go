// Package links tells where paths lead. Package filepath takes link/.. for the folder
// that holds the link, but the system goes to the one above the link's target.
package links

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// Max is how many links a path may lead through, as on Linux.
const Max = 40

const separator = string(filepath.Separator)

// Joinable returns a path of a folder that still leads there after filepath.Join has cleaned it.
func Joinable(dir string) string {
	if !strings.Contains(dir, "..") {
		return dir
	}
	if resolved := Resolve(dir); resolved != Resolve(filepath.Clean(dir)) {
		return resolved
	}
	return dir
}

// Resolve returns the absolute path, with no links, of a file that need not exist yet.
func Resolve(path string) string {
	if runtime.GOOS == "windows" { // which cleans a path before it follows it
		path, _ = filepath.Abs(path)
	}
	linksLeft := Max
	path = resolve(path, &linksLeft)
	if filepath.IsAbs(path) {
		return path
	}
	current, _ := syscall.Getwd() // that of package os may hold links
	return filepath.Join(current, path)
}

func resolve(path string, linksLeft *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	dir, name := filepath.Split(strings.TrimRight(path, separator))
	if name == "" {
		return path
	}
	dir = filepath.Clean(resolve(dir, linksLeft))
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	if err != nil || *linksLeft == 0 {
		return path
	}
	*linksLeft--
	if !filepath.IsAbs(target) {
		target = dir + separator + target
	}
	return resolve(target, linksLeft)
}
