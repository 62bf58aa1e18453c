// Package decode turns a file or a pipe into numbered blocks of UTF-8 text. It
// undoes compression and UTF-16, which it recognises by content, and maps a large plain file.
package decode

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"batch/internal/fault"
	"batch/internal/sys/pipe"
)

// firstRead keeps the start-up of a small file cheap.
const firstRead = 16 << 10

var errShrank = errors.New("it shrank while it was being read")

// Block is a piece of the decoded input.
type Block struct {
	Seq     int64
	Offset  int64
	Data    []byte // read-only, if it is mapped
	Drained bool   // it is all that a pipe had
	Last    bool
	Err     error // why it is the last, unless the input simply ended
}

// Input hands out blocks. Workers map or read a plain regular file side by side, each at
// its own offset, and read anything else in turn.
type Input struct {
	name      string
	blockSize int
	isPipe    bool
	mayStall  bool
	consumed  atomic.Int64 // bytes, before decoding

	// These are set for a regular file.
	file    *os.File
	info    fs.FileInfo
	base    int64 // its offset when reading began
	size    int64 // from there on
	decoded bool  // so blocks cannot be read at an offset
	mapping mapping
	// MayMap is for a reader that takes no output from a block's text, which follows any edit of the file if it is mapped.
	MayMap bool
	// LongBlockEnd, if it is set, lets a mapped block stand for several, so that the work between blocks
	// counts for less. It returns the offset at which one had best end, unless a short block is better.
	LongBlockEnd func(start, latest int64) (end int64, ok bool)

	mutex   sync.Mutex
	stream  io.Reader
	decoder interface{ Close() } // if it has goroutines
	pending []byte               // read, but not handed out yet
	err     error                // what ended the stream
	seq     int64
	offset  int64
}

// New starts to read r, as it is.
func New(r io.Reader, name string, blockSize int) *Input {
	_, isStored := r.(io.ReaderAt)
	in := &Input{name: name, blockSize: blockSize, mayStall: !isStored}
	if file, ok := r.(*os.File); ok {
		info, err := file.Stat()
		in.mayStall = err != nil || !info.Mode().IsRegular()
		if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			if in.base, err = file.Seek(0, io.SeekCurrent); err == nil {
				in.file, in.info, in.size = file, info, info.Size()-in.base
				in.mapping = mapping{file: file, fileSize: info.Size(), step: int64(blocksInStep * blockSize)}
			}
		} else if err == nil && info.Mode()&os.ModeNamedPipe != 0 {
			r, in.isPipe = pipe.NewReader(file), true
		}
	}
	in.stream = readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		return n, in.explain(err, in.consumed.Add(int64(n)))
	})
	return in
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// explain words the error of a read that got as far as the given offset.
func (in *Input) explain(err error, offset int64) error {
	switch {
	case !errors.Is(err, io.EOF):
		return fault.Read.Failed(in.name, err)
	case offset < in.size && in.changed():
		return fault.Read.Failed(in.name, errShrank)
	}
	return io.EOF
}

// changed tells a file that shrank from one whose size was never true, as in /sys.
func (in *Input) changed() bool {
	now, err := in.file.Stat()
	return err != nil || now.Size() != in.info.Size() || !now.ModTime().Equal(in.info.ModTime())
}

// Peek returns the text that is not handed out yet: at least n bytes, unless the
// input ends first. It waits for no more than that.
func (in *Input) Peek(n int) []byte {
	for len(in.pending) < n && in.err == nil {
		size := min(firstRead, in.blockSize)
		if left := in.size - in.Consumed(); in.Seekable() && left >= 0 {
			size = int(min(int64(size), left+1)) // one more, to find the end
		}
		if cap(in.pending)-len(in.pending) < size {
			in.pending = slices.Grow(in.pending, max(size, min(len(in.pending), n+size-len(in.pending))))
		}
		var read int
		read, in.err = in.stream.Read(in.pending[len(in.pending):][:size])
		in.pending = in.pending[:len(in.pending)+read]
	}
	return in.pending
}

// MayStall reports whether a read may wait for a writer.
func (in *Input) MayStall() bool { return in.mayStall }

// Ended reports whether Peek has met the end of the input, or an error.
func (in *Input) Ended() bool { return in.err != nil }

// Watch shows all further reads to a function, whose error replaces theirs.
func (in *Input) Watch(see func(data []byte, err error) error) {
	stream := in.stream
	in.stream = readerFunc(func(p []byte) (int, error) {
		n, err := stream.Read(p)
		return n, see(p[:n], err)
	})
}

// Skip passes over n bytes that Peek has returned.
func (in *Input) Skip(n int) {
	in.pending = in.pending[n:]
	in.offset += int64(n)
}

// Err returns what has cut Peek short, other than the end of the input.
func (in *Input) Err() error { return Block{}.endedBy(in.err).Err }

// Wrap puts a decoder in front of all that is not handed out yet.
func (in *Input) Wrap(decoder func(io.Reader) io.Reader) {
	in.stream = decoder(in.Rest())
	in.pending, in.err, in.isPipe, in.decoded = nil, nil, false, true
}

// Rest returns all that is not handed out yet, as a stream.
func (in *Input) Rest() io.Reader {
	rest, err := in.stream, in.err
	if err != nil {
		rest = readerFunc(func([]byte) (int, error) { return 0, err })
	}
	return io.MultiReader(bytes.NewReader(in.pending), rest)
}

// Next returns the next block, mapped or in a buffer that it asks for with the size needed.
// Blocks after the last are empty.
func (in *Input) Next(buffer func(size int) []byte) Block {
	b, unread := in.claim(buffer)
	if unread == 0 {
		return b.endedBy(b.Err)
	}
	if in.MayMap {
		if b.Data = in.mapping.view(in.base+b.Offset, unread); b.Data != nil {
			in.consumed.Add(int64(unread))
			return b
		}
	}
	b.Data = buffer(max(unread, in.blockSize))[:unread]
	n, err := in.file.ReadAt(b.Data, in.base+b.Offset)
	in.consumed.Add(int64(n))
	b.Data = b.Data[:n]
	return b.endedBy(in.explain(err, b.Offset+int64(n)))
}

// Release says that a block is no longer used, and neither are those before it.
func (in *Input) Release(b *Block) {
	if in.mapping.isUsed.Load() {
		start := in.base + b.Offset
		in.mapping.release(start, start+int64(len(b.Data)))
	}
}

// claim numbers the next block. It fills it, or returns how much is to be read at its offset.
func (in *Input) claim(buffer func(size int) []byte) (b Block, unread int) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	b = Block{Seq: in.seq, Offset: in.offset}
	in.seq++
	switch {
	case len(in.pending) > 0:
		b.Data = buffer(min(len(in.pending), in.blockSize))
		in.pending = in.pending[copy(b.Data, in.pending):]
		if len(in.pending) == 0 {
			in.pending = nil
		}
	case in.err != nil:
		b.Err = in.err
	case in.Seekable():
		unread = in.nextSize()
	default:
		b.Data = in.readStream(buffer(in.blockSize))
		b.Err = in.err
		b.Drained = in.isPipe && len(b.Data) < in.blockSize && len(b.Data) != pipe.Narrow
	}
	in.offset += int64(len(b.Data) + unread)
	return b, unread
}

// nextSize returns that of the next block of a regular file.
func (in *Input) nextSize() int {
	offset, long := in.base+in.offset, blocksInLong*in.blockSize
	repaysBuffers := in.size >= minLongBlocks*int64(long)
	if in.LongBlockEnd != nil && repaysBuffers && in.mapping.isUsed.Load() && in.mapping.hasMargin(offset, long) {
		if end, ok := in.LongBlockEnd(in.offset, in.offset+int64(long)); ok && end > in.offset {
			return int(end - in.offset)
		}
	}
	// Reads that start on a page copy faster.
	pastBoundary := int(offset % int64(in.blockSize))
	return in.blockSize - pastBoundary
}

// readStream takes what a pipe has now, but fills the buffer from a file, which never stalls.
func (in *Input) readStream(buffer []byte) []byte {
	filled := 0
	for in.err == nil && (filled == 0 || in.file != nil && filled < len(buffer)) {
		var n int
		n, in.err = in.stream.Read(buffer[filled:])
		filled += n
	}
	return buffer[:filled]
}

func (b Block) endedBy(err error) Block {
	b.Last, b.Err = err != nil, err
	if errors.Is(err, io.EOF) {
		b.Err = nil
	}
	return b
}

// Seekable reports whether workers read side by side, with no writer or decoder to wait for.
func (in *Input) Seekable() bool { return in.file != nil && !in.decoded }

// IsOneBlock reports whether all of the text fits in a block. It unpacks that much, but waits for no writer.
func (in *Input) IsOneBlock() bool {
	if in.Seekable() {
		return in.size <= int64(in.blockSize)
	}
	return !in.mayStall && len(in.Peek(in.blockSize+1)) <= in.blockSize
}

// IsPipe reports whether the text comes straight from a pipe.
func (in *Input) IsPipe() bool { return in.isPipe }

// Consumed returns how many bytes have been read, before any decoding.
func (in *Input) Consumed() int64 { return in.consumed.Load() }

// Size returns the bytes of a regular file, and 0 for anything else.
func (in *Input) Size() int64 { return in.size }

// LeaveAtEnd leaves a shared descriptor where a plain reader would have.
func (in *Input) LeaveAtEnd() {
	if in.Seekable() {
		_, _ = in.file.Seek(0, io.SeekEnd)
	}
}

// UnmapAndCheck ends the use of all blocks. It returns an error if a mapped file has shrunk:
// its lost bytes either fault or read as zeros, so nothing that was made of them stands.
func (in *Input) UnmapAndCheck() error {
	in.mapping.close()
	if !in.mapping.isUsed.Load() {
		return nil
	}
	now, err := in.file.Stat()
	if err == nil && now.Size() < in.info.Size() {
		err = errShrank
	}
	return fault.Read.Failed(in.name, err)
}

// Close frees a decoder, once any read in flight has returned.
func (in *Input) Close() {
	if !in.decoded {
		return
	}
	go func() {
		in.mutex.Lock()
		defer in.mutex.Unlock()
		if in.decoder != nil {
			in.decoder.Close()
		}
	}()
}

// startsWith waits for more input only while that could still complete the magic.
func (in *Input) startsWith(magic string) bool {
	for n := 1; n <= len(magic); n++ {
		if head := in.Peek(n); len(head) < n || head[n-1] != magic[n-1] {
			return false
		}
	}
	return true
}
