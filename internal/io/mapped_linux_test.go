package io

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/decode"
	"batch/internal/reference"
	"batch/internal/sys/simd"
)

func fileOf(t *testing.T, text []byte) *os.File {
	path := filepath.Join(t.TempDir(), "f")
	reference.Check(os.WriteFile(path, text, 0o666))
	file := reference.Must(os.OpenFile(path, os.O_RDWR, 0))
	t.Cleanup(func() { reference.Check(file.Close()) })
	return file
}

// windowsOf counts the mappings of a file.
func windowsOf(file *os.File) int {
	return bytes.Count(reference.Must(os.ReadFile("/proc/self/maps")), []byte(file.Name()))
}

func TestMappedFilesEqualThePlainScanner(t *testing.T) { checkMappedFiles(t, 6) }

func TestLongMappedFilesEqualThePlainScanner(t *testing.T) {
	reference.Long(t)
	checkMappedFiles(t, 200)
}

func checkMappedFiles(t *testing.T, seeds uint64) {
	for seed := range seeds {
		r, o := reference.Random(seed), options(format.Auto)
		boards, _ := randomBoards(r, threeByThree, 9000)
		text := damage(r, spell(r, threeByThree, boards))
		o.KeepGoing, o.plain = r.IntN(3) > 0, true
		want := readAll(bytes.NewReader(text), o, job{Workers: 1})

		// The text need not start where its file does.
		before := pick(r, 0, r.IntN(2*decode.Margin))
		file := fileOf(t, append(make([]byte, before), text...))
		reference.Must(file.Seek(int64(before), io.SeekStart))
		o.plain, o.Kernel, o.blockSize = false, simd.Best(), pick(r, 100+r.IntN(100), 256, 4096)
		got := readAll(file, o, job{Workers: 1 + r.IntN(4), IsBrief: true})
		if !slices.Equal(got.boards, want.boards) || !slices.Equal(got.detail, want.detail) || got.err != want.err {
			t.Fatalf("seed %d: %d boards and %q, not %d and %q", seed, len(got.boards), got.err, len(want.boards), want.err)
		}
	}
}

// runWatching calls see for each batch of a file.
func runWatching(t *testing.T, file *os.File, o Options, see func(b *cases.Batch)) error {
	o.blockSize = smallBlock
	var step Step[struct{}] = func(_ context.Context, b *cases.Batch, _ *struct{}) (bool, error) {
		see(b)
		return false, nil
	}
	return Run(t.Context(), reference.Must(Open(file, o)), Job[struct{}]{
		Workers: 2, IsBrief: true, NewStep: func() Step[struct{}] { return step }, Deliver: func(*struct{}) error { return nil },
	})
}

const (
	oneLine    = "4 1 3 7 2 6 0 5 8\n"
	smallBlock = 4 << 10
)

func TestOnlyAFewWindowsAreMappedAtOnce(t *testing.T) {
	file := fileOf(t, bytes.Repeat([]byte(oneLine), 150_000))
	var wasMapped atomic.Bool
	reference.Check(runWatching(t, file, options("boj1525"), func(b *cases.Batch) {
		if b.Len < minRun {
			return
		}
		windows := windowsOf(file)
		wasMapped.CompareAndSwap(false, windows > 0)
		if windows > 4 {
			t.Errorf("%d windows at board %d", windows, b.First)
		}
	}))
	if !wasMapped.Load() || windowsOf(file) > 0 {
		t.Errorf("mapped: %t, with %d windows left", wasMapped.Load(), windowsOf(file))
	}
}

func TestBlocksOfALargeFileLeaveTheScannerNoBoard(t *testing.T) {
	const boards = 150_000
	var alone, inLong atomic.Int64
	reference.Check(runWatching(t, fileOf(t, bytes.Repeat([]byte(oneLine), boards)), options("boj1525"), func(b *cases.Batch) {
		if b.Len == 1 {
			alone.Add(1)
		} else if b.Len*len(oneLine) > smallBlock {
			inLong.Add(int64(b.Len))
		}
	}))
	// The ends of the file take some dozens of short blocks.
	if alone.Load() > 50 || inLong.Load() < boards*9/10 {
		t.Errorf("%d boards came alone, and %d in long blocks", alone.Load(), inLong.Load())
	}
}

// Lost bytes fault, but those on the page of the new end read as zeros.
func TestAMappedFileThatShrinksIsAnError(t *testing.T) {
	const boards, middle = 30_000, 15_000
	text := bytes.Repeat([]byte(oneLine), boards)
	for _, c := range []struct{ atBoard, boardsLeft int64 }{
		{middle, 0}, {middle, middle}, {middle, middle + 1000}, {middle, boards - 1}, {boards, middle},
	} {
		file, o := fileOf(t, text), options("boj1525")
		o.KeepGoing = c.boardsLeft > 0
		err := runWatching(t, file, o, func(b *cases.Batch) {
			if b.First <= c.atBoard && c.atBoard < b.First+int64(b.Len) {
				reference.Check(file.Truncate(c.boardsLeft * int64(len(oneLine))))
			}
		})
		if fault.Unreadable(err) == nil || !strings.Contains(err.Error(), "shrank") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// A row that followed the edit would be written with the answer of the board that it had before.
func TestRowsKeepTheirTextWhenTheirFileIsEdited(t *testing.T) {
	const boards, middle = 30_000, 15_000
	file, o := fileOf(t, bytes.Repeat([]byte(oneLine), boards)), options("lines")
	o.KeepRows = true
	var kept string
	reference.Check(runWatching(t, file, o, func(b *cases.Batch) {
		if i := middle - b.First; 0 <= i && i < int64(b.Len) {
			reference.Must(file.WriteAt([]byte("1 4"), (middle-1)*int64(len(oneLine))))
			kept = string(b.Text[b.Rows[i].Start:b.Rows[i].Next])
		}
	}))
	if kept != oneLine {
		t.Errorf("got %q", kept)
	}
}

func TestAMappedFileThatGrowsIsReadToItsNewEnd(t *testing.T) {
	const boards = 30_000
	text := bytes.Repeat([]byte(oneLine), boards)
	file := fileOf(t, text)
	var seen atomic.Int64
	err := runWatching(t, file, options("boj1525"), func(b *cases.Batch) {
		if seen.Add(int64(b.Len)); b.First == 1 {
			reference.Must(file.WriteAt(text, int64(len(text))))
		}
	})
	if err != nil || seen.Load() != 2*boards {
		t.Errorf("%d boards, then %v", seen.Load(), err)
	}
}
