//go:build unix

package partial_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"batch/internal/reference"
	"batch/internal/solve/cache"
	"batch/internal/sys/outfile"
	"batch/internal/sys/partial"
)

func writeOutput(path string) error {
	out, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer out.Discard()
	r := reference.Random(1)
	for range 3 {
		if _, err := out.Write([]byte(strings.Repeat(string(rune('a'+r.IntN(26))), 200_000))); err != nil {
			return err
		}
	}
	return out.Commit()
}

func writeTable(path string) error {
	return (&cache.Store{Dir: filepath.Dir(path)}).Save("t", make([]uint64, 400_000))
}

// Each write, sync and rename fails in turn, until a run has none left to fail.
func TestEveryFaultLeavesTheOldFileWholeAndNoLitter(t *testing.T) {
	defer func(original func(string) error) { partial.Intercept = original }(partial.Intercept)
	for _, c := range []struct {
		name       string
		write      func(path string) error
		mountPoint bool
		want       string // the kinds of operation that must have been tried
	}{
		{"out", writeOutput, false, "write sync rename sync"},
		{"out.gz", writeOutput, false, "write sync rename sync"},
		{"out.zst", writeOutput, false, "write sync rename sync"},
		{"t.table", writeTable, false, "write sync rename sync"},
		{"mounted", writeOutput, true, "write sync rename write sync"},
	} {
		dir := t.TempDir()
		t.Setenv("TMPDIR", dir)
		path := filepath.Join(dir, c.name)
		var failed []string
		for doomed := 0; ; doomed++ {
			reference.Check(os.WriteFile(path, []byte("old"), 0o666))
			seen, struck := 0, ""
			partial.Intercept = func(op string) error {
				seen++
				switch {
				case seen-1 == doomed:
					struck = op
					return syscall.EIO
				case op == "rename" && c.mountPoint:
					return syscall.EBUSY
				}
				return nil
			}
			err := c.write(path)
			isOld := string(reference.Must(os.ReadFile(path))) == "old"
			files := len(reference.Must(os.ReadDir(dir)))
			fails := struck != ""
			isRenamed := !c.mountPoint && slices.Contains(failed, "rename") // and only the folder's sync is left
			if errors.Is(err, syscall.EIO) != fails || isOld != (fails && !isRenamed) || files != 1 {
				t.Fatalf("%s, failing operation %d (%s): %v, old content %t, %d files", c.name, doomed, struck, err, isOld, files)
			}
			if struck == "" {
				break
			}
			if len(failed) == 0 || failed[len(failed)-1] != struck {
				failed = append(failed, struck)
			}
		}
		if got := strings.Join(failed, " "); got != c.want {
			t.Errorf("%s: failed %s, want %s", c.name, got, c.want)
		}
	}
}
