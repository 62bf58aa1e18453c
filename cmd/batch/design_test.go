package main

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"batch/internal/reference"
)

// These are the seams that docs/design.md promises: what the code below each folder must not hold.
func TestTheSeamsHold(t *testing.T) {
	const flagsOrProcess = `[ "(]--[a-z]{2}|urfave|os/signal|os\.(Exit|Setenv|Chdir)|debug\.Set(GC|Memory|Traceback)|Prctl`
	root := os.DirFS("../..")
	for _, seam := range [][2]string{
		{"internal", flagsOrProcess},
		{"tiles", flagsOrProcess + `|/internal/(console|answer)"`},
		{"internal/sys", `/internal/(puzzle|rank|io|solve|format)\b`},
		{"internal/frontier", `/internal/(puzzle|rank|io|solve|format)\b`},
		{"internal/solve", `/internal/(io|format|answer|console)\b`},
		{"internal/io", `/internal/(solve|answer|console)\b`},
	} {
		forbidden := regexp.MustCompile(seam[1])
		reference.Check(fs.WalkDir(root, seam[0], func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				if found := forbidden.Find(reference.Must(fs.ReadFile(root, path))); found != nil {
					t.Errorf("%s holds %s", path, found)
				}
			}
			return err
		}))
	}
}
