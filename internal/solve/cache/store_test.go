package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"batch/internal/reference"
	"batch/internal/sys/partial"
)

func sample(n int) []uint64 {
	words := make([]uint64, n)
	for i := range words {
		words[i] = uint64(i+1) * 0x9e3779b97f4a7c15
	}
	return words
}

func trusted([]uint64) bool { return true }

func names(dir string) (all []string) {
	for _, entry := range reference.Must(os.ReadDir(dir)) {
		all = append(all, entry.Name())
	}
	return all
}

func TestTablesComeBackWhole(t *testing.T) {
	s := Store{Dir: filepath.Join(t.TempDir(), "new"), Workers: 3}
	if _, err := s.Load("t", 1, trusted); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent table gives %v", err)
	}
	for _, n := range []int{1, 1000, 400_000} {
		reference.Check(s.Save("t", sample(n)))
		if words, err := s.Load("t", n, trusted); err != nil || !slices.Equal(words.Words, sample(n)) {
			t.Errorf("%d words: %v", n, err)
		}
	}
}

func TestEveryChangedFileIsRefused(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	reference.Check(s.Save("t", sample(100)))
	good := reference.Must(os.ReadFile(s.Path("t")))
	refused := func(file []byte, want string) {
		t.Helper()
		reference.Check(os.WriteFile(s.Path("t"), file, 0o666))
		if _, err := s.Load("t", 100, trusted); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %q", err, want)
		}
	}
	for at := range good {
		if at < 400 || at > ownSumAt-8 {
			flipped := slices.Clone(good)
			flipped[at] ^= 1 << (at % 8)
			refused(flipped, "")
		}
	}
	refused(good[:len(good)-1], "cut short")
	refused(good[:100], "cut short")
	refused(append(slices.Clone(good), 0), "damaged")
	refused(nil, "not a table")
	refused(slices.Concat(good[:versionAt], []byte{2}, good[versionAt+1:]), "version 2")
	reference.Check(s.Save("other", sample(100)))
	refused(reference.Must(os.ReadFile(s.Path("other"))), "another table")
}

func TestWritersMayShareAFolder(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	var group errgroup.Group
	for range 8 {
		group.Go(func() error {
			err := s.Save("t", sample(50_000))
			if err == nil {
				_, err = s.Load("t", 50_000, trusted)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil || !slices.Equal(names(s.Dir), []string{"t.table"}) {
		t.Errorf("%v, leaving %v", err, names(s.Dir))
	}
}

func TestClearRemovesOnlyWhatWasWrittenHere(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	reference.Check(s.Save("t", sample(10)))
	table := reference.Must(os.ReadFile(s.Path("t")))
	for name, data := range map[string][]byte{
		"notes.txt": nil, "mine.table": []byte("a table of mine"), "backup.table": table, ".batch-killed.partial": table[:9],
	} {
		reference.Check(os.WriteFile(filepath.Join(s.Dir, name), data, 0o666))
	}
	alive := reference.Must(partial.Create(nil, s.Path("u")))
	defer alive.Discard()
	removed := reference.Must(s.Clear())
	want := []string{filepath.Base(alive.Name()), "backup.table", "mine.table", "notes.txt"}
	if len(removed) != 1 || !slices.Equal(names(s.Dir), want) {
		t.Errorf("removed %v, leaving %v", removed, names(s.Dir))
	}
}

func FuzzHeader(f *testing.F) {
	f.Add((&header{name: "t", size: 8}).encode())
	f.Add([]byte(magic))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if h, err := parseHeader(raw); err == nil {
			if again, err := parseHeader(h.encode()); err != nil || again != h || h.size < 0 {
				t.Errorf("%+v does not survive encoding", h)
			}
		}
	})
}

func TestALinkedTableIsListedAndOnlyItsLinkCleared(t *testing.T) {
	shared, own := Store{Dir: t.TempDir()}, Store{Dir: t.TempDir()}
	reference.Check(shared.Save("t", sample(100)))
	// Wine claims to have made one.
	if os.Symlink(shared.Path("t"), own.Path("t")) != nil || len(names(own.Dir)) == 0 {
		t.Skip("this user cannot make links")
	}
	if got, want := reference.Must(own.List()), reference.Must(shared.List()); len(got) != 1 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if reference.Must(own.Clear()); len(names(own.Dir)) > 0 || !shared.Has("t") {
		t.Errorf("clearing left %v and %v", names(own.Dir), names(shared.Dir))
	}
}
