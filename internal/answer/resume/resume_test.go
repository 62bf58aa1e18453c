package resume

import (
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"batch/internal/fault"
	"batch/internal/reference"
	"batch/internal/solve"
)

var (
	fingerprint = Fingerprint{1, 2, 3}
	results     = []solve.Result{
		{Moves: 3, Lower: 3, Path: []byte("rdd"), First: 5, Nodes: 70, Took: 9},
		{Outcome: solve.TimedOut, Lower: 88, Path: []byte{}, Nodes: 1 << 40, Took: 8, Limit: 7},
	}
)

// versionOne is those results as boards 1 and 2 of input 4, which is complete. It must open in every later release.
var versionOne = reference.Must(hex.DecodeString(strings.Join(strings.Fields(`
	6261746368726573010000000102030000000000000000000000000000000000000000000000000000000000
	040000000100000000000000000503000000030000004600000000000000090000000000000000000000000000000300000072646492c3b0fe
	04000000020000000000000001000000000058000000000000000001000008000000000000000700000000000000000000008d1997ea
	040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000055cf9c16
`), "")))

const headerSize, recordSize = 44, 54

func openBytes(t *testing.T, content []byte) (j *Journal, path string, err error) {
	path = filepath.Join(t.TempDir(), "out.resume")
	reference.Check(os.WriteFile(path, content, 0o666))
	if j, err = Open(path, fingerprint); err == nil {
		t.Cleanup(j.Close)
	}
	return j, path, err
}

func TestVersionOneIsWrittenAsItIsDocumented(t *testing.T) {
	j, path, _ := openBytes(t, nil)
	for i := range results {
		reference.Check(j.Input(4).Record(int64(i+1), &results[i]))
	}
	reference.Check(j.Input(4).MarkComplete())
	if got := reference.Must(os.ReadFile(path)); !reflect.DeepEqual(got, versionOne) {
		t.Errorf("got %x", got)
	}
}

func TestAFileTornAnywhereKeepsItsWholeRecords(t *testing.T) {
	ends := []int{headerSize + recordSize + len("rdd"), len(versionOne) - recordSize}
	for size := range len(versionOne) + 1 {
		j, path, err := openBytes(t, versionOne[:size])
		reference.Check(err)
		for i, want := range results {
			if got, found := j.Input(4).Recall(int64(i + 1)); found != (size >= ends[i]) || found && !reflect.DeepEqual(got, want) {
				t.Fatalf("cut at %d: board %d is %+v, %t", size, i+1, got, found)
			}
		}
		if j.Input(4).Complete() != (size == len(versionOne)) || j.Input(3).Complete() {
			t.Fatalf("cut at %d: wrongly complete, or not", size)
		}
		// What is added after the tear must be found again.
		reference.Check(j.Input(0).Record(9, &results[0]))
		j, _, _ = openBytes(t, reference.Must(os.ReadFile(path)))
		if _, found := j.Input(0).Recall(9); !found {
			t.Fatalf("cut at %d: a later record is lost", size)
		}
	}
}

func FuzzNoFileGivesAWrongResultOrIsHarmed(f *testing.F) {
	for at := 0; at < len(versionOne); at += 5 {
		f.Add(at, []byte{versionOne[at] ^ 1})
	}
	f.Fuzz(func(t *testing.T, at int, patch []byte) {
		content := append([]byte(nil), versionOne...)
		copy(content[uint(at)%uint(len(content)):], patch)
		j, path, err := openBytes(t, content)
		if _, isUsage := errors.AsType[*fault.Usage](err); err != nil {
			if !isUsage || !reflect.DeepEqual(reference.Must(os.ReadFile(path)), content) {
				t.Fatalf("%v, or the file was touched", err)
			}
			return
		}
		for i, want := range results {
			if got, found := j.Input(4).Recall(int64(i + 1)); found && !reflect.DeepEqual(got, want) {
				t.Fatalf("board %d is %+v", i+1, got)
			}
		}
	})
}
