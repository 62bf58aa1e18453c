package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"batch/internal/format"
	"batch/internal/reference"
)

// A suite's bytes are a promise, as those of any seed are: these digests never change.
func TestSuiteDigests(t *testing.T) {
	for line := range strings.Lines(readFile(testdata, "suite.sha256")) {
		want, flags, _ := strings.Cut(strings.TrimSpace(line), "  ")
		t.Run(flags, func(t *testing.T) {
			if testing.Short() && !strings.Contains(flags, "boj11112") {
				t.Skip()
			}
			t.Parallel()
			s, hash := newSandbox(t), sha256.New()
			with := func(args ...string) []string { return slices.Concat(args, strings.Fields(flags)) }
			s.ok("", with("gen", "--suite", ".", "--seed", "1")...)
			s.ok("", with("validate", ".")...)
			s.ok("", with("check", ".", "--exact", "--optimal")...)
			for _, name := range list(s.dir) {
				reference.Must(io.WriteString(hash, name+"\n"+readFile(s.dir, name)))
			}
			if got := fmt.Sprintf("%x", hash.Sum(nil)); got != want {
				t.Errorf("got %s  %s", got, flags)
			}
		})
	}
}

func TestLongSuitesOfEveryFormatAndKindOfSize(t *testing.T) {
	reference.Long(t)
	sets := []string{"--size 2x2", "--size 3x3", "--size 3x4", "--size 2x6", "--size 5x5", "--size 10x10 -f npuzzle42", "-f csv --goal paired"}
	for _, f := range format.All()[1:] {
		sets = append(sets, "-f "+f.Name)
	}
	for _, flags := range sets {
		s := newSandbox(t)
		with := func(args ...string) []string { return slices.Concat(args, strings.Fields(flags)) }
		s.ok("", with("gen", "--suite", ".")...)
		s.ok("", with("validate", ".", "--min-boards", "1", "--max-boards", "100")...)
		s.ok("", with("check", ".", "--exact", "--optimal")...)
		if files := len(list(s.dir)) / 2; files < 10 || files > 150 {
			t.Errorf("%s: %d inputs", flags, files)
		}
	}
}
