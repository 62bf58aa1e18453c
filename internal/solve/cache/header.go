package cache

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"golang.org/x/sync/errgroup"

	"batch/internal/sys/crash"
)

// Version is the format of the files, and of the tables in them: any change to
// an index, a code or a header needs a new one.
const Version = 1

// The header's fields, as docs/tables.md gives them. Numbers are in the
// machine's byte order, like the words; another order reads as another version.
const (
	magic      = "batchtbl"
	versionAt  = 8
	sizeAt     = 16
	nameAt     = 24
	sumsAt     = 128
	sumCount   = 64
	ownSumAt   = headerSize - 4
	headerSize = 4096
)

var (
	errForeign   = errors.New("is not a table")
	errTruncated = errors.New("is cut short")
	errDamaged   = errors.New("is damaged")
)

type header struct {
	ours bool // the file starts with the magic
	name string
	size int64
	sums [sumCount]uint32
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func (h *header) encode() []byte {
	raw, order := make([]byte, headerSize), binary.NativeEndian
	copy(raw, magic)
	order.PutUint32(raw[versionAt:], Version)
	order.PutUint64(raw[sizeAt:], uint64(h.size))
	copy(raw[nameAt:sumsAt], h.name)
	for i, sum := range h.sums {
		order.PutUint32(raw[sumsAt+4*i:], sum)
	}
	order.PutUint32(raw[ownSumAt:], checksum(raw[:ownSumAt]))
	return raw
}

func parseHeader(raw []byte) (header, error) {
	h, order := header{ours: bytes.HasPrefix(raw, []byte(magic))}, binary.NativeEndian
	switch {
	case !h.ours:
		return h, errForeign
	case len(raw) < headerSize:
		return h, errTruncated
	case order.Uint32(raw[versionAt:]) != Version:
		return h, fmt.Errorf("has format version %d, not %d", order.Uint32(raw[versionAt:]), Version)
	case order.Uint32(raw[ownSumAt:]) != checksum(raw[:ownSumAt]) || order.Uint64(raw[sizeAt:]) >= 1<<62:
		return h, errDamaged
	}
	h.size = int64(order.Uint64(raw[sizeAt:]))
	h.name = string(bytes.TrimRight(raw[nameAt:sumsAt], "\x00"))
	for i := range h.sums {
		h.sums[i] = order.Uint32(raw[sumsAt+4*i:])
	}
	return h, nil
}

// checksums returns the CRC-32C of each of sumCount equal parts. Mapped data is
// not readable if the disk fails or the file shrinks meanwhile.
func checksums(data []byte, workers int) (sums [sumCount]uint32, readable bool) {
	var group errgroup.Group
	workers = min(max(workers, 1), sumCount)
	for w := range workers {
		group.Go(func() error {
			return crash.Guard(func() error {
				for part := w * sumCount / workers; part < (w+1)*sumCount/workers; part++ {
					start, end := part*len(data)/sumCount, (part+1)*len(data)/sumCount
					sums[part] = checksum(data[start:end])
				}
				return nil
			})
		})
	}
	readable = group.Wait() == nil
	return sums, readable
}
