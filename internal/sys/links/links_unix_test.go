//go:build unix

package links

import (
	"os"
	"path/filepath"
	"testing"

	"batch/internal/reference"
)

func TestPathsLeadWhereTheSystemWouldGo(t *testing.T) {
	root := reference.Must(filepath.EvalSymlinks(t.TempDir()))
	t.Chdir(root)
	reference.Check(os.MkdirAll("a/b", 0o777))
	for link, target := range map[string]string{"link": "a/b", "a/broken": "new", "absolute": root + "/new", "loop": "new/../loop"} {
		reference.Check(os.Symlink(target, link))
	}
	for path, want := range map[string]string{
		".": "", "link/..": "/a", "link/../new/x/": "/a/new/x", "a/broken/x": "/a/new/x", "absolute": "/new", "loop": "/loop",
	} {
		if got := Resolve(path); got != root+want {
			t.Errorf("%s leads to %s", path, got)
		}
	}
	if plain, linked := Joinable("a/b/../x"), Joinable("link/../x"); plain != "a/b/../x" || linked != root+"/a/x" {
		t.Errorf("%s and %s", plain, linked)
	}
	t.Chdir(root + "/link")
	if got := Resolve("../x"); got != root+"/a/x" {
		t.Errorf("../x leads to %s", got)
	}
}
