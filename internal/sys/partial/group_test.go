package partial

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"batch/internal/reference"
)

// commitAll hands so many files to a group at once, and returns their failures.
func commitAll(dir string, count int) (map[string]error, error) {
	g := NewGroup(dir)
	var files []*File
	for i := range count {
		f := reference.Must(Create(g, filepath.Join(dir, fmt.Sprint(i))))
		reference.Must(f.Write([]byte("new")))
		files = append(files, f)
	}
	for _, f := range files {
		reference.Check(f.Commit())
		f.Discard()
	}
	return g.Close()
}

func TestAGroupRenamesOnlyWhatItHasSynced(t *testing.T) {
	defer func(original func(string) error) { Intercept = original }(Intercept)
	for _, c := range []struct {
		files     int
		fails     string // the kind of operation that always does
		mostSyncs int    // on Linux
	}{{3, "", 4}, {200, "", 50}, {3, "sync", 4}, {200, "sync", 250}, {200, "rename", 50}} {
		dir, syncs := t.TempDir(), 0
		Intercept = func(op string) error {
			if op == "sync" {
				syncs++
			} else if op == "rename" && syncs == 0 {
				t.Error("a rename before any sync")
			}
			if op == c.fails {
				return syscall.EIO
			}
			return nil
		}
		failures, err := commitAll(dir, c.files)
		wantFiles := c.files
		if c.fails != "" {
			wantFiles = 0
		}
		files := len(reference.Must(os.ReadDir(dir)))
		if files != wantFiles || len(failures) != c.files-wantFiles || runtime.GOOS == "linux" && syncs > c.mostSyncs {
			t.Errorf("%+v: %d files, %d failures, %d syncs", c, files, len(failures), syncs)
		}
		if folderFails := c.fails == "sync" && runtime.GOOS != "windows"; errors.Is(err, syscall.EIO) != folderFails {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestLaterFilesOfAGroupGetSyncsOfTheirOwn(t *testing.T) {
	defer func(original func(string) error) { Intercept = original }(Intercept)
	operations := make(chan string, 100)
	Intercept = func(op string) error {
		operations <- op
		return nil
	}
	dir := t.TempDir()
	g := NewGroup(dir)
	for i := range 3 {
		reference.Check(reference.Must(Create(g, filepath.Join(dir, fmt.Sprint(i)))).Commit())
		if first, second := <-operations, <-operations; first != "sync" || second != "rename" {
			t.Errorf("file %d: %s, and then %s", i, first, second)
		}
	}
	reference.Must(g.Close())
}

// Sweep could not find the group's lock from there.
func TestAGroupTakesNoFolderThatALinkLeadsOutTo(t *testing.T) {
	dir := t.TempDir()
	inside, outside := filepath.Join(dir, "inside"), filepath.Join(dir, "outside")
	reference.Check(os.Mkdir(inside, 0o777))
	if err := os.Symlink(t.TempDir(), outside); err != nil {
		t.Skip(err)
	}
	g := NewGroup(dir)
	if g.For(inside) != g || g.For(outside) != nil {
		t.Errorf("inside: %p, outside: %p", g.For(inside), g.For(outside))
	}
	reference.Must(g.Close())
}

func TestSweepSparesTheFilesOfALiveGroup(t *testing.T) {
	dir := t.TempDir()
	below := filepath.Join(dir, "a", "b")
	reference.Check(os.MkdirAll(below, 0o777))
	g := NewGroup(dir)
	live := reference.Must(Create(g, filepath.Join(below, "out")))
	dead := strings.Replace(filepath.Base(live.Name()), prefix, prefix+"dead", 1)
	deadLock, _, _ := strings.Cut(dead, memberMark)
	reference.Check(os.WriteFile(filepath.Join(below, dead), nil, 0o666))
	reference.Check(os.WriteFile(filepath.Join(dir, deadLock+suffix), nil, 0o666))
	Sweep(below)
	reference.Check(live.Commit())
	failures, err := g.Close()
	if left := len(reference.Must(os.ReadDir(dir))) + len(reference.Must(os.ReadDir(below))); len(failures) > 0 || err != nil || left != 2 {
		t.Errorf("%v, %v, %d files and folders", failures, err, left)
	}
}

// A finished file is closed before it is renamed.
func TestSweepSparesAFileThatIsAboutToBeRenamed(t *testing.T) {
	defer func(original func(string) error) { Intercept = original }(Intercept)
	dir := t.TempDir()
	Intercept = func(string) error {
		Sweep(dir)
		return nil
	}
	if err := reference.Must(Create(nil, filepath.Join(dir, "out"))).Commit(); err != nil {
		t.Error(err)
	}
	g := NewGroup(dir)
	reference.Check(reference.Must(Create(g, filepath.Join(dir, "one of many"))).Commit())
	if failures := reference.Must(g.Close()); len(failures) > 0 {
		t.Error(failures)
	}
}
