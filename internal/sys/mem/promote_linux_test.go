package mem

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestPromoteKeepsTheContentAndLetsGoOfTheFile(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path, want := filepath.Join(t.TempDir(), "table"), make([]byte, 41*MiB)
	_, _ = rand.NewChaCha8([32]byte{}).Read(want)
	must(os.WriteFile(path, want, 0o666))
	file, err := os.Open(path)
	must(err)
	defer func() { must(file.Close()) }()
	mapped, err := syscall.Mmap(int(file.Fd()), 0, len(want), syscall.PROT_READ, syscall.MAP_SHARED)
	must(err)
	defer func() { must(syscall.Munmap(mapped)) }()

	Promote(AsWords(mapped[4096:]))
	if !bytes.Equal(mapped, want) {
		t.Error("the content has changed")
	}
	must(os.WriteFile(path, make([]byte, len(want)), 0o666))
	if middle := mapped[4*MiB : 38*MiB]; !bytes.Equal(middle, want[4*MiB:38*MiB]) {
		t.Error("the middle still follows the file")
	}
}
