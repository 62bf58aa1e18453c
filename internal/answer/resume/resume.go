// Package resume is the resume file: what a run has found so far.
//
// It holds results, not text, and only those of boards that were searched: all
// others are looked up faster than they could be read back. A resumed run writes
// its whole output again, and takes each result that the journal has.
//
// The file is a header and then records, which are only ever appended. Each has a
// checksum, so one that a kill has torn is found and dropped. docs/resume.md gives the format.
package resume

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync"
	"time"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/solve"
	"batch/internal/sys/partial"
	"batch/internal/sys/quote"
)

// Version is the format of the file.
const Version = 1

const (
	magic     = "batchres"
	syncEvery = 5 * time.Second
	maxPath   = 1 << 20
)

var order = binary.LittleEndian

// Fingerprint stands for the inputs of a run, and for the flags that change its answers.
type Fingerprint = [32]byte

type header struct {
	Magic       [len(magic)]byte
	Version     uint32
	Fingerprint Fingerprint
}

// record is followed by its path, and by the checksum of both.
type record struct {
	Input   uint32 // from 0
	Board   uint64 // from 1; 0 says that the input's own output is complete
	Outcome uint8
	First   uint8
	Moves   uint32
	Lower   uint32
	Nodes   uint64
	Took    uint64 // nanoseconds
	Limit   uint64 // nanoseconds
	Path    uint32 // letters
}

// The outcomes, as the file has them.
const (
	solved   = 0
	timedOut = 1
)

// Journal is an open file. It is safe for concurrent use.
type Journal struct {
	file *os.File
	// offsets has, for each input, the place of each board's record, or 0. It holds only earlier runs'.
	offsets map[uint32][]int64

	mutex  sync.Mutex
	size   int64
	synced time.Time
}

// Open goes on with the journal at a path, or starts one. A file that is not this
// run's is wrong usage, and is left as it is.
func Open(path string, fingerprint Fingerprint) (*Journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fault.Write.Failed(path, err)
	}
	j := &Journal{file: file, offsets: map[uint32][]int64{}, synced: time.Now()}
	if !partial.TryLock(file) {
		err = fault.Write.Failed(path, errors.New("another run is using it"))
	} else {
		err = j.load(header{[len(magic)]byte([]byte(magic)), Version, fingerprint})
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return j, nil
}

func (j *Journal) load(want header) error {
	wanted, _ := binary.Append(nil, order, want)
	reader, found := bufio.NewReader(j.file), make([]byte, len(wanted))
	n, _ := io.ReadFull(reader, found)
	var h header
	_, _ = binary.Decode(found, order, &h)
	name := quote.Name(j.file.Name())
	switch {
	case n < len(wanted) && bytes.HasPrefix(wanted, found[:n]):
		return j.append(wanted) // it is new, or was torn as it began
	case h.Magic != want.Magic:
		return fault.Usagef("%s is not a resume file; move it away", name)
	case h.Version != Version:
		return fault.Usagef("%s has format version %d, and this batch reads %d", name, h.Version, Version)
	case h != want:
		return fault.Usagef("%s is from a run with other inputs or flags; remove it to start anew", name)
	}
	for j.size = int64(n); ; {
		r, path, ok := readRecord(reader)
		if !ok {
			return fault.Write.Failed(j.file.Name(), j.file.Truncate(j.size))
		}
		offsets := j.offsets[r.Input]
		offsets = append(offsets, make([]int64, max(0, int(r.Board)+1-len(offsets)))...)
		offsets[r.Board], j.offsets[r.Input] = j.size, offsets
		j.size += int64(binary.Size(r) + len(path) + crc32.Size)
	}
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// maxBoard keeps a record whose checksum is right by chance from taking all memory.
const maxBoard = 1 << 32

func readRecord(reader io.Reader) (r record, path []byte, ok bool) {
	fixed := make([]byte, binary.Size(r))
	if _, err := io.ReadFull(reader, fixed); err != nil {
		return r, nil, false
	}
	_, _ = binary.Decode(fixed, order, &r)
	rest := make([]byte, min(r.Path, maxPath)+crc32.Size)
	if _, err := io.ReadFull(reader, rest); err != nil || r.Path > maxPath || r.Board > maxBoard {
		return r, nil, false
	}
	path = rest[:r.Path]
	return r, path, order.Uint32(rest[r.Path:]) == checksum(append(fixed, path...))
}

func (j *Journal) append(data []byte) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	_, err := j.file.WriteAt(data, j.size)
	if err == nil {
		j.size += int64(len(data))
	}
	// A write outlives the process; only a crash of the machine calls for a sync.
	if err == nil && time.Since(j.synced) > syncEvery {
		err, j.synced = j.file.Sync(), time.Now()
	}
	return fault.Write.Failed(j.file.Name(), err)
}

func (j *Journal) add(r record, path []byte) error {
	r.Path = uint32(len(path))
	data, _ := binary.Append(nil, order, r)
	data = append(data, path...)
	return j.append(order.AppendUint32(data, checksum(data)))
}

// Close keeps the file for a later run.
func (j *Journal) Close() { _ = j.file.Close() }

// Remove ends the journal of a run that is complete.
func (j *Journal) Remove() error {
	j.Close()
	if err := os.Remove(j.file.Name()); err != nil {
		return fmt.Errorf("the output is complete, but: %w", fault.Write.Failed(j.file.Name(), err))
	}
	return nil
}

// Input is the part of a journal that is about one input.
type Input struct {
	*Journal
	number uint32
}

// Input returns the part about the input of some number, from 0.
func (j *Journal) Input(number int) Input { return Input{j, uint32(number)} }

func (in Input) find(board int64) (r record, path []byte, found bool) {
	if offsets := in.offsets[in.number]; board < int64(len(offsets)) && offsets[board] != 0 {
		return readRecord(io.NewSectionReader(in.file, offsets[board], 2*maxPath))
	}
	return r, nil, false
}

// Recall returns a board's result from an earlier run.
func (in Input) Recall(board int64) (solve.Result, bool) {
	r, path, found := in.find(board)
	result := solve.Result{
		Moves: int(r.Moves), Lower: int(r.Lower), Path: path, First: puzzle.MoveSet(r.First),
		Nodes: int64(r.Nodes), Took: time.Duration(r.Took), Limit: time.Duration(r.Limit),
	}
	if r.Outcome == timedOut {
		result.Outcome = solve.TimedOut
	}
	return result, found
}

// Record keeps the result of a solvable board.
func (in Input) Record(board int64, r *solve.Result) error {
	kept := record{
		Input: in.number, Board: uint64(board), Outcome: solved, First: uint8(r.First), Moves: uint32(r.Moves), Lower: uint32(r.Lower),
		Nodes: uint64(r.Nodes), Took: uint64(r.Took), Limit: uint64(r.Limit),
	}
	if r.Outcome == solve.TimedOut {
		kept.Outcome = timedOut
	}
	return in.add(kept, r.Path)
}

// Complete reports whether an earlier run has finished the input's own output without an error.
func (in Input) Complete() bool {
	_, _, found := in.find(0)
	return found
}

// MarkComplete records that.
func (in Input) MarkComplete() error { return in.add(record{Input: in.number}, nil) }
