package io

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// firstRead keeps the start-up of a small file cheap.
	firstRead = 16 << 10
	// busyPipe is how much passes through a pipe before it is worth kernel memory to speed it up.
	busyPipe = 1 << 20
	// narrowPipe is what a full pipe holds if it cannot be widened.
	narrowPipe = 64 << 10
)

// block is a piece of the decoded input.
type block struct {
	seq     int64
	offset  int64
	data    []byte
	drained bool // it is all that a pipe had
	last    bool
	err     error // why it is the last, unless the input simply ended
}

// input hands out numbered blocks. Workers read a plain regular file side by
// side, each at its own offset, and anything else in turn.
type input struct {
	name      string
	blockSize int
	isPipe    bool
	size      int64        // of a regular file, from where reading began
	consumed  atomic.Int64 // bytes, before decoding

	mutex   sync.Mutex
	stream  io.Reader
	decoder interface{ Close() } // if it has goroutines
	file    *os.File             // set if blocks can be read at an offset
	base    int64                // the file's offset when reading began
	pending []byte               // read, but not handed out yet
	err     error                // what ended the stream
	seq     int64
	offset  int64
}

func newInput(r io.Reader, name string, blockSize int) *input {
	in := &input{name: name, blockSize: blockSize}
	in.stream = readerFunc(func(p []byte) (int, error) { return in.count(r.Read(p)) })
	if file, ok := r.(*os.File); ok {
		info, err := file.Stat()
		if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			if in.base, err = file.Seek(0, io.SeekCurrent); err == nil {
				in.file, in.size = file, info.Size()-in.base
			}
		} else if err == nil && info.Mode()&os.ModeNamedPipe != 0 {
			r, in.isPipe = newPipeReader(file), true
		}
	}
	return in
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (in *input) count(n int, err error) (int, error) {
	in.consumed.Add(int64(n))
	if err != nil && !errors.Is(err, io.EOF) {
		err = Failed("read", in.name, err)
	}
	return n, err
}

// fill reads more into pending, and reports whether there may be more still.
func (in *input) fill() bool {
	if in.err != nil {
		return false
	}
	size := min(firstRead, in.blockSize)
	in.pending = slices.Grow(in.pending, size)
	var n int
	n, in.err = in.stream.Read(in.pending[len(in.pending):][:size])
	in.pending = in.pending[:len(in.pending)+n]
	return n > 0 || in.err == nil
}

func (in *input) advance(n int) {
	in.pending = in.pending[n:]
	in.offset += int64(n)
}

// wrap puts a decoder in front of the whole input.
func (in *input) wrap(decoder func(io.Reader) io.Reader) {
	rest, err := in.stream, in.err
	if err != nil {
		rest = readerFunc(func([]byte) (int, error) { return 0, err })
	}
	in.stream = decoder(io.MultiReader(bytes.NewReader(in.pending), rest))
	in.file, in.pending, in.err, in.isPipe = nil, nil, nil, false
}

// next returns the next block, in a buffer that it asks for only if it must read.
// Blocks after the last are empty.
func (in *input) next(buffer func() []byte) block {
	in.mutex.Lock()
	b := block{seq: in.seq, offset: in.offset}
	in.seq++
	switch {
	case len(in.pending) > 0 || b.seq == 0: // Open may have left whole boards queued: they wait for no read
		b.data = in.pending[:min(len(in.pending), in.blockSize)]
		in.advance(len(b.data))
	case in.err != nil:
		b.err = in.err
	case in.file != nil:
		// Reads that start on a page copy faster.
		b.data = buffer()[:in.blockSize-int((in.base+in.offset)%int64(in.blockSize))]
		in.offset += int64(len(b.data))
		in.mutex.Unlock()
		n, err := in.count(in.file.ReadAt(b.data, in.base+b.offset))
		b.data = b.data[:n]
		return b.endedBy(err)
	default:
		b.data = in.readStream(buffer())
		in.offset += int64(len(b.data))
		b.err, b.drained = in.err, in.isPipe && len(b.data) < in.blockSize && len(b.data) != narrowPipe
	}
	in.mutex.Unlock()
	return b.endedBy(b.err)
}

// backlogToRecruit is how many blocks in a row must be waiting to call for another
// worker. A pipe that fills up while a table is built is not yet too fast for one.
func (in *input) backlogToRecruit() int {
	if in.isPipe {
		return 32
	}
	return 1
}

// readStream takes what a pipe has now, but fills the buffer from a file, which never stalls.
func (in *input) readStream(buffer []byte) []byte {
	filled := 0
	for in.err == nil && (filled == 0 || in.size > 0 && filled < len(buffer)) {
		var n int
		n, in.err = in.stream.Read(buffer[filled:])
		filled += n
	}
	return buffer[:filled]
}

func (b block) endedBy(err error) block {
	if b.last, b.err = err != nil, err; errors.Is(err, io.EOF) {
		b.err = nil
	}
	return b
}

// close frees a decoder, once any read in flight has returned.
func (in *input) close() {
	if in.decoder != nil {
		go func() {
			in.mutex.Lock()
			defer in.mutex.Unlock()
			in.decoder.Close()
		}()
	}
}
