// Package resume is the resume file: what a run has found so far.
//
// It holds results, not text, and only those of boards that were searched: all
// others are looked up faster than they could be read back. A resumed run writes
// its whole output again, and takes each result that the journal has for the same board
// and goal.
//
// The file is a header and then records, which are only ever appended. Each has a
// checksum, so one that a kill has torn is found and dropped. docs/resume.md gives the format.
package resume

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"batch/internal/fault"
	"batch/internal/sys/partial"
	"batch/internal/sys/quote"
)

// Version is the format of the file. Version 1 differs only in that no record has a digest.
const Version = 2

const (
	magic      = "batchres"
	versionEnd = len(magic) + 4
	syncEvery  = 5 * time.Second
)

// Journal is an open file. It is safe for concurrent use.
type Journal struct {
	file    *os.File
	offsets map[place]int64 // of earlier runs' records

	mutex  sync.Mutex
	size   int64
	synced time.Time
}

// place is what a record is about.
type place struct {
	input uint32
	board uint64
}

// Open goes on with the journal at a path, or starts one. The fingerprint stands for the
// run's inputs, and for the flags that change its answers. A file with the answers of
// another run is wrong usage, and is left as it is.
func Open(path string, fingerprint Digest) (*Journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fault.Write.Failed(path, err)
	}
	j := &Journal{file: file, offsets: map[place]int64{}, synced: time.Now()}
	if !partial.TryLock(file) {
		err = fault.Write.Failed(path, errors.New("another run is using it"))
	} else {
		err = j.load(fingerprint)
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return j, nil
}

func (j *Journal) load(fingerprint Digest) error {
	header := slices.Concat([]byte(magic), order.AppendUint32(nil, Version), fingerprint[:])
	reader, found := bufio.NewReader(j.file), make([]byte, len(header))
	n, err := io.ReadFull(reader, found)
	isWhole := err == nil
	startsRight := bytes.HasPrefix([]byte(magic), found[:min(n, len(magic))])
	version := order.Uint32(found[len(magic):])
	name := quote.Name(j.file.Name())
	switch {
	case !startsRight:
		return fault.Usagef("%s is not a resume file; move it away", name)
	case isWhole && (version < 1 || version > Version):
		return fault.Usagef("%s has format version %d, and this batch reads up to %d", name, version, Version)
	}
	j.size = int64(len(header))
	hasAnswers := j.index(reader)
	isOurs := isWhole && bytes.Equal(found[versionEnd:], fingerprint[:])
	switch {
	case !isOurs && hasAnswers:
		return fault.Usagef("%s is from a run with other inputs or flags; remove it to start anew", name)
	case !isOurs:
		clear(j.offsets)
		j.size = 0
	}
	// The cut comes first, or a kill could leave another run's records under this header.
	if err = j.file.Truncate(j.size); err == nil {
		_, err = j.file.WriteAt(header, 0)
	}
	j.size = max(j.size, int64(len(header)))
	return fault.Write.Failed(j.file.Name(), err)
}

// index notes the place of each record, up to the first that is torn.
func (j *Journal) index(reader io.Reader) (hasAnswers bool) {
	for {
		r, size := readRecord(reader)
		if size == 0 {
			return hasAnswers
		}
		hasAnswers = hasAnswers || r.isAnswer()
		j.offsets[place{r.Input, r.Board}] = j.size
		j.size += int64(size)
	}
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
