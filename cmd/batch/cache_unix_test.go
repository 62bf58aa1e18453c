//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"batch/internal/reference"
)

const (
	twelveCells = "solve --size 3x4 -b 0,3,2,1,8,7,6,5,4,11,10,9"
	twelveTable = "4x3-blank11.table"
)

func TestLongNoStateOfTheCacheGivesAWrongAnswer(t *testing.T) {
	reference.Long(t)
	s := coldSandbox(t)
	path := filepath.Join(s.cache, twelveTable)
	expect := func(what, prefix, note string, files ...string) {
		t.Helper()
		r := s.shell(prefix + "batch " + twelveCells)
		if r.status != 0 || r.stdout != "53\n" || !strings.Contains(r.stderr, note) || (note == "") != (r.stderr == "") || !slices.Equal(list(s.cache), files) {
			t.Fatalf("%s: %+v, leaving %v", what, r, list(s.cache))
		}
	}
	patch := func(at int64) {
		file, b := reference.Must(os.OpenFile(path, os.O_RDWR, 0)), []byte{0}
		reference.Must(file.ReadAt(b, at))
		reference.Must(file.WriteAt([]byte{b[0] ^ 2}, at))
		reference.Check(file.Close())
	}

	// A limit on file size fails a write in mid-file, as a full disk does.
	expect("a full disk", "ulimit -f 4096; ", "going on without storing it")
	s.write("file", "")
	expect("no folder", "BATCH_CACHE_DIR=file/cache ", "going on without storing it")

	killed := s.command("batch", strings.Fields(twelveCells)...)
	reference.Check(killed.Start())
	waitForFiles(s.cache, 1)
	reference.Check(killed.Process.Kill())
	killedBy(killed)
	expect("after a kill", "", "", twelveTable)

	patch(100 << 20)
	expect("a flipped bit", "", "is damaged", twelveTable)
	expect("a warm cache", "", "", twelveTable)
	reference.Check(os.Truncate(path, 1<<20))
	expect("a short file", "", "is cut short", twelveTable)
	patch(8)
	expect("another version", "", "has format version 3", twelveTable)
	reference.Check(os.Remove(path))
	if r := s.shell("batch " + twelveCells + " & batch " + twelveCells + "; wait"); r.stdout != "53\n53\n" || r.stderr != "" {
		t.Errorf("two builders: %+v", r)
	}
	expect("after two builders", "", "", twelveTable)
}

func TestLongAReadOnlyCacheCostsANote(t *testing.T) {
	reference.Long(t)
	s, run := unprivileged(t)
	reference.Check(os.Mkdir(s.cache, 0o555))
	if r := run(strings.Fields(twelveCells)...); r.status != 0 || r.stdout != "53\n" || !strings.Contains(r.stderr, "permission denied") || len(list(s.cache)) > 0 {
		t.Errorf("%+v", r)
	}
}

func TestATableCutShortWhileInUseEndsTheRunCleanly(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	r := coldSandbox(t).shell(`batch cache build -q --size 3x4 --cache-dir ` + sharedCache + `
		cp ` + filepath.Join(sharedCache, twelveTable) + ` "$BATCH_CACHE_DIR"; mkfifo in
		batch solve --size 3x4 in -o out --print path 2> err &
		exec 3> in; batch gen --size 3x4 --solvable -n 20000 >&3
		: > "$BATCH_CACHE_DIR/` + twelveTable + `"
		(trap '' PIPE; batch gen --size 3x4 --solvable -n 1000 >&3); exec 3>&-
		wait $!; echo $?; ls -A; cat err >&2`)
	if r.stdout != "4\nerr\nin\n" || !strings.Contains(r.stderr, "table") {
		t.Errorf("%+v", r)
	}
}
