package decode

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"batch/internal/fault"
	"batch/internal/sys/mem"
)

const (
	gzipMagic       = "\x1f\x8b"
	zstdMagic       = "\x28\xb5\x2f\xfd"
	maxZstdWindow   = 128 << 20
	usualZstdWindow = 8 << 20 // the largest that zstd takes unasked
)

// DamageError is a fault in compressed data: bad input, not a failure to read.
type DamageError struct {
	codec string
	err   error
}

// errTrailing is the fault of bytes that follow a whole stream, and start no other.
var errTrailing = errors.New("trailing bytes")

func (e *DamageError) Error() string {
	switch {
	case errors.Is(e.err, zstd.ErrWindowSizeExceeded), errors.Is(e.err, zstd.ErrDecoderSizeExceeded):
		return "the zstd window is over the limit of 128 MiB"
	case errors.Is(e.err, errTrailing), errors.Is(e.err, zstd.ErrMagicMismatch):
		return "the " + e.codec + " data is whole, but is followed by bytes that are not " + e.codec
	case errors.Is(e.err, io.ErrUnexpectedEOF):
		return "the " + e.codec + " data is cut short"
	}
	return "the " + e.codec + " data is damaged: " + e.err.Error()
}

// Locate turns damage, or a fault.Message from a decoder, into bad input at the place
// where the text ends. It leaves other errors alone.
func Locate(err error, name string, at fault.Position) error {
	_, isDamage := errors.AsType[*DamageError](err)
	if message, isMalformed := errors.AsType[fault.Message](err); isDamage || isMalformed {
		return &fault.Input{Name: name, Position: at, Message: err.Error(), Lacks: message.Lacks, LostSync: true}
	}
	return err
}

// Decompress undoes gzip and zstd, and refuses other archives by name.
func (in *Input) Decompress() error {
	switch {
	case in.startsWith(gzipMagic):
		in.Wrap(func(r io.Reader) io.Reader {
			return &decompressor{codec: "gzip", open: func() (io.Reader, error) { return newGzipReader(r) }}
		})
	case in.isZstd():
		in.Wrap(func(r io.Reader) io.Reader {
			return &decompressor{codec: "zstd", open: func() (io.Reader, error) { return in.newZstdReader(r) }}
		})
	}
	return in.refuseArchive()
}

// MayNeedLargeWindow reports whether the input is zstd, and does not promise to unpack to a block at most.
func (in *Input) MayNeedLargeWindow() bool {
	if !in.isZstd() {
		return false
	}
	var header zstd.Header
	statesSize := header.Decode(in.Peek(zstd.HeaderMaxSize)) == nil && header.HasFCS
	return !statesSize || header.FrameContentSize > uint64(in.blockSize)
}

func (in *Input) isZstd() bool { return in.startsWith(zstdMagic) || in.startsWithSkippableFrame() }

// startsWithSkippableFrame finds any of zstd's sixteen, such as pzstd starts its output with.
func (in *Input) startsWithSkippableFrame() bool {
	head := in.Peek(1)
	return len(head) > 0 && head[0]>>4 == 5 && in.startsWith(string(head[:1])+"\x2a\x4d\x18")
}

func (in *Input) newZstdReader(r io.Reader) (io.Reader, error) {
	// The decoder takes twice its window at once, which the first frame's header gives.
	source := bufio.NewReader(r)
	start, _ := source.Peek(zstd.HeaderMaxSize)
	var header zstd.Header
	if header.Decode(start) == nil && usualZstdWindow < header.WindowSize && header.WindowSize <= maxZstdWindow {
		if err := mem.Check("its zstd window", 2*mem.Size(header.WindowSize)); err != nil {
			return nil, fault.Read.Failed(in.name, err)
		}
	}
	// Its stages run ahead of the workers, each in a goroutine.
	decoder, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(4), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err == nil {
		in.decoder = decoder
	}
	return decoder, err
}

// decompressor opens its reader at the first read, and tells its faults from the file's.
type decompressor struct {
	codec  string
	open   func() (io.Reader, error)
	reader io.Reader
}

func (d *decompressor) Read(p []byte) (n int, err error) {
	if d.reader == nil {
		d.reader, err = d.open()
	}
	if err == nil {
		n, err = d.reader.Read(p)
	}
	if err != nil && !errors.Is(err, io.EOF) && fault.Unreadable(err) == nil {
		err = &DamageError{d.codec, err}
	}
	return n, err
}

// gzipReader reads one member after another, and passes over the zeros that tapes
// and block devices pad them with.
type gzipReader struct {
	source *bufio.Reader
	member *gzip.Reader
	ended  bool // the member has
}

func newGzipReader(r io.Reader) (io.Reader, error) {
	g := &gzipReader{source: bufio.NewReaderSize(r, 64<<10), member: new(gzip.Reader)}
	return g, g.nextMember()
}

func (g *gzipReader) Read(p []byte) (int, error) {
	if g.ended {
		if err := g.nextMember(); err != nil {
			return 0, err
		}
	}
	n, err := g.member.Read(p)
	if g.ended = errors.Is(err, io.EOF); g.ended {
		err = nil
	}
	return n, err
}

func (g *gzipReader) nextMember() error {
	for padding := true; padding; {
		c, err := g.source.ReadByte()
		if err != nil {
			return err
		}
		padding = c == 0
	}
	_ = g.source.UnreadByte() // cannot fail after ReadByte
	if next, _ := g.source.Peek(len(gzipMagic)); !strings.HasPrefix(gzipMagic, string(next)) {
		return errTrailing
	}
	err := g.member.Reset(g.source)
	g.member.Multistream(false)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
