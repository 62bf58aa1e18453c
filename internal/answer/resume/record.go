package resume

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"io"
)

var order = binary.LittleEndian

// Digest is a SHA-256.
type Digest = [sha256.Size]byte

// fields is the part of a record that has a fixed size.
type fields struct {
	Input   uint32 // from 0
	Board   uint64 // from 1, or wholeOutput
	Flags   uint8
	First   uint8
	Moves   uint32
	Lower   uint32
	Nodes   uint64
	Took    uint64 // nanoseconds
	Limit   uint64 // nanoseconds
	Letters uint32 // of the path
}

// wholeOutput, in place of a board, says that the input's own output is complete.
const wholeOutput = 0

// The flags of a record.
const (
	timedOut  = 1 << 0
	hasDigest = 1 << 1 // as all have since version 2
)

const maxPath = 1 << 20

type record struct {
	fields
	path   []byte
	digest Digest // of the board and its goal, or of the output
}

func (r *record) isAnswer() bool { return r.Board != wholeOutput && r.Flags&timedOut == 0 }

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func (r record) encode() []byte {
	r.Flags |= hasDigest
	r.Letters = uint32(len(r.path))
	data, _ := binary.Append(nil, order, r.fields)
	data = append(data, r.path...)
	data = append(data, r.digest[:]...)
	return order.AppendUint32(data, checksum(data))
}

// readRecord returns a size of 0 if the next record is short or damaged.
func readRecord(reader io.Reader) (r record, size int) {
	fixed := make([]byte, binary.Size(r.fields))
	if _, err := io.ReadFull(reader, fixed); err != nil {
		return r, 0
	}
	_, _ = binary.Decode(fixed, order, &r.fields)
	if r.Letters > maxPath {
		return r, 0
	}
	bodySize := int(r.Letters)
	if r.Flags&hasDigest != 0 {
		bodySize += len(r.digest)
	}
	rest := make([]byte, bodySize+crc32.Size)
	if _, err := io.ReadFull(reader, rest); err != nil {
		return r, 0
	}
	body, sum := rest[:bodySize], order.Uint32(rest[bodySize:])
	if sum != checksum(append(fixed, body...)) {
		return r, 0
	}
	r.path = body[:r.Letters]
	copy(r.digest[:], body[r.Letters:])
	return r, len(fixed) + len(rest)
}
