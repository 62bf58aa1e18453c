package resume

import (
	"bytes"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve"
)

var (
	fingerprint = Digest{1, 2, 3}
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

// versionTwo is the same for caseAt's boards, and an output whose digest starts with 9. It must open in every later release too.
var versionTwo = reference.Must(hex.DecodeString(strings.Join(strings.Fields(`
	6261746368726573020000000102030000000000000000000000000000000000000000000000000000000000
	0400000001000000000000000205030000000300000046000000000000000900000000000000000000000000000003000000726464c7985d9d3045a653edbafc78b3235955f0626ed648effe10ab0d69460da8f7708f5b94fc
	0400000002000000000000000300000000005800000000000000000100000800000000000000070000000000000000000000c7985d9d3045a653edbafc78b3235955f0626ed648effe10ab0d69460da8f7707aa9c32b
	0400000000000000000000000200000000000000000000000000000000000000000000000000000000000000000000000000090000000000000000000000000000000000000000000000000000000000000018156847
`), "")))

const headerSize, recordSize = 44, 86

func caseAt(number int) *Case {
	return &Case{Number: int64(number), Shape: puzzle.Square(2), Board: puzzle.Board{1, 2, 0, 3}, Goal: puzzle.Board{1, 2, 3, 0}}
}

func openBytes(t *testing.T, content []byte) (j *Journal, path string, err error) {
	path = filepath.Join(t.TempDir(), "out.resume")
	reference.Check(os.WriteFile(path, content, 0o666))
	if j, err = Open(path, fingerprint); err == nil {
		t.Cleanup(j.Close)
	}
	return j, path, err
}

func TestVersionTwoIsWrittenAsItIsDocumented(t *testing.T) {
	j, path, _ := openBytes(t, nil)
	for i := range results {
		reference.Check(j.Input(4).Record(caseAt(i+1), &results[i]))
	}
	reference.Check(j.Input(4).RecordOutput(Digest{9}))
	if got := reference.Must(os.ReadFile(path)); !reflect.DeepEqual(got, versionTwo) {
		t.Errorf("got %x", got)
	}
}

func TestVersionOneGoesOnAsVersionTwo(t *testing.T) {
	j, path, err := openBytes(t, versionOne)
	reference.Check(err)
	reference.Check(j.Input(0).Record(caseAt(9), &results[0]))
	content := reference.Must(os.ReadFile(path))
	j, _, _ = openBytes(t, content)
	for i, want := range results {
		if got, _ := j.Input(4).Recall(caseAt(i + 1)); !reflect.DeepEqual(got, want) {
			t.Errorf("board %d is %+v", i+1, got)
		}
	}
	_, hasNew := j.Input(0).Recall(caseAt(9))
	if _, isComplete := j.Input(4).Output(); isComplete || !hasNew || content[len(magic)] != 2 {
		t.Errorf("complete %t, new record %t, version %d", isComplete, hasNew, content[len(magic)])
	}
}

func TestAnAnswerIsOnlyForItsOwnSizeBoardAndGoal(t *testing.T) {
	j, _, _ := openBytes(t, versionTwo)
	for i, change := range []func(*Case){
		func(c *Case) { c.Shape.Rows++ }, func(c *Case) { c.Shape.Cols++ }, func(c *Case) { c.Board.SwapTiles() }, func(c *Case) { c.Goal.SwapTiles() },
	} {
		c := caseAt(1)
		change(c)
		if _, found := j.Input(4).Recall(c); found {
			t.Errorf("change %d is not seen", i)
		}
	}
}

func TestOnlyAnswersBlockAnotherRun(t *testing.T) {
	foreign := bytes.Clone(versionTwo)
	foreign[headerSize-1]++
	if _, _, err := openBytes(t, foreign); !fault.Is[*fault.Usage](err) {
		t.Errorf("with an answer: %v", err)
	}
	j, path, err := openBytes(t, slices.Delete(foreign, headerSize, headerSize+recordSize+len("rdd")))
	reference.Check(err)
	if _, found := j.Input(4).Output(); found || !bytes.Equal(reference.Must(os.ReadFile(path)), versionTwo[:headerSize]) {
		t.Error("another run's records are kept")
	}
	for _, content := range []string{"batch\n", magic + strings.Repeat("\x00", 36), magic + "\x03" + strings.Repeat("\x00", 35)} {
		if _, _, err := openBytes(t, []byte(content)); !fault.Is[*fault.Usage](err) {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestTheIndexGrowsOnlyWithTheAnswers(t *testing.T) {
	const late = 100_000_000
	j, path, _ := openBytes(t, nil)
	reference.Check(j.Input(0).Record(caseAt(late), &results[0]))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	j, _, _ = openBytes(t, reference.Must(os.ReadFile(path)))
	runtime.ReadMemStats(&after)
	if _, found := j.Input(0).Recall(caseAt(late)); !found || after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("found %t, with %d bytes", found, after.TotalAlloc-before.TotalAlloc)
	}
}

func TestAFileTornAnywhereKeepsItsWholeRecords(t *testing.T) {
	ends := []int{headerSize + recordSize + len("rdd"), len(versionTwo) - recordSize}
	for size := range len(versionTwo) + 1 {
		j, path, err := openBytes(t, versionTwo[:size])
		reference.Check(err)
		for i, want := range results {
			if got, found := j.Input(4).Recall(caseAt(i + 1)); found != (size >= ends[i]) || found && !reflect.DeepEqual(got, want) {
				t.Fatalf("cut at %d: board %d is %+v, %t", size, i+1, got, found)
			}
		}
		_, isOtherComplete := j.Input(3).Output()
		if written, isComplete := j.Input(4).Output(); isComplete != (size == len(versionTwo)) || isComplete && written != (Digest{9}) || isOtherComplete {
			t.Fatalf("cut at %d: wrongly complete, or not", size)
		}
		// What is added after the tear must be found again.
		reference.Check(j.Input(0).Record(caseAt(9), &results[0]))
		j, _, _ = openBytes(t, reference.Must(os.ReadFile(path)))
		if _, found := j.Input(0).Recall(caseAt(9)); !found {
			t.Fatalf("cut at %d: a later record is lost", size)
		}
	}
}

func FuzzNoFileGivesAWrongResultOrIsHarmed(f *testing.F) {
	for at := 0; at < len(versionTwo); at += 5 {
		f.Add(at, []byte{versionTwo[at] ^ 1})
	}
	f.Fuzz(func(t *testing.T, at int, patch []byte) {
		content := append([]byte(nil), versionTwo...)
		copy(content[uint(at)%uint(len(content)):], patch)
		j, path, err := openBytes(t, content)
		if _, isUsage := errors.AsType[*fault.Usage](err); err != nil {
			if !isUsage || !reflect.DeepEqual(reference.Must(os.ReadFile(path)), content) {
				t.Fatalf("%v, or the file was touched", err)
			}
			return
		}
		for i, want := range results {
			if got, found := j.Input(4).Recall(caseAt(i + 1)); found && !reflect.DeepEqual(got, want) {
				t.Fatalf("board %d is %+v", i+1, got)
			}
		}
	})
}

func TestOneRunAtATimeHasTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.resume")
	first := reference.Must(Open(path, Digest{}))
	if _, err := Open(path, Digest{}); err == nil || !strings.Contains(err.Error(), "another run is using it") {
		t.Errorf("got %v", err)
	}
	first.Close()
	reference.Check(reference.Must(Open(path, Digest{})).Remove())
}
