package io

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	gzipMagic     = "\x1f\x8b"
	zstdMagic     = "\x28\xb5\x2f\xfd"
	zstdSkippable = "\x50\x2a\x4d\x18" // as pzstd starts its output
	littleEndian  = "\xff\xfe"
	bigEndian     = "\xfe\xff"
	maxZstdWindow = 128 << 20
)

// damageError is a fault in compressed data: bad input, not a failure to read.
type damageError struct {
	codec string
	err   error
}

func (e damageError) Error() string {
	switch {
	case errors.Is(e.err, zstd.ErrWindowSizeExceeded), errors.Is(e.err, zstd.ErrDecoderSizeExceeded):
		return "the zstd window is over the limit of 128 MiB"
	case errors.Is(e.err, io.ErrUnexpectedEOF):
		return "the " + e.codec + " data is cut short"
	}
	return "the " + e.codec + " data is damaged: " + e.err.Error()
}

// decode recognises compression and then UTF-16 by content, and undoes them.
func (in *input) decode(o *Options) {
	if !o.Verbatim {
		switch in.sniff(gzipMagic, zstdMagic, zstdSkippable) {
		case gzipMagic:
			in.wrap(func(r io.Reader) io.Reader {
				return &unpacker{codec: "gzip", open: func() (io.Reader, error) { return gzip.NewReader(bufio.NewReaderSize(r, 64<<10)) }}
			})
		case zstdMagic, zstdSkippable:
			in.wrap(func(r io.Reader) io.Reader {
				return &unpacker{codec: "zstd", open: func() (io.Reader, error) {
					// Its stages run ahead of the workers, each in a goroutine.
					decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(4), zstd.WithDecoderMaxWindow(maxZstdWindow))
					if err == nil {
						in.decoder = decoder
					}
					return decoder, err
				}}
			})
		}
	}
	if !o.Strict {
		switch in.sniff(littleEndian, bigEndian) {
		case littleEndian:
			in.wrap(func(r io.Reader) io.Reader { return newUTF16Reader(r, unicode.LittleEndian) })
		case bigEndian:
			in.wrap(func(r io.Reader) io.Reader { return newUTF16Reader(r, unicode.BigEndian) })
		}
	}
}

// sniff returns the magic that the input starts with. It waits for more input
// only while that could still complete one.
func (in *input) sniff(magics ...string) string {
	for _, magic := range magics {
		for len(in.pending) < len(magic) && strings.HasPrefix(magic, string(in.pending)) && in.fill() {
		}
		if bytes.HasPrefix(in.pending, []byte(magic)) {
			return magic
		}
	}
	return ""
}

// unpacker opens a decompressor at the first read, and tells its faults from the file's.
type unpacker struct {
	codec  string
	open   func() (io.Reader, error)
	reader io.Reader
}

func (u *unpacker) Read(p []byte) (n int, err error) {
	if u.reader == nil {
		u.reader, err = u.open()
	}
	if err == nil {
		n, err = u.reader.Read(p)
	}
	var fileErr *FileError
	if err != nil && !errors.Is(err, io.EOF) && !errors.As(err, &fileErr) {
		err = damageError{u.codec, err}
	}
	return n, err
}

func newUTF16Reader(r io.Reader, order unicode.Endianness) io.Reader {
	narrow := asciiFirst{Transformer: unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder()}
	if order == unicode.BigEndian {
		narrow.shift = 8
	}
	return transform.NewReader(bufio.NewReaderSize(r, 64<<10), narrow)
}

// asciiFirst narrows UTF-16 four characters at a time while it is ASCII, as
// boards are, and leaves the rest to a full decoder.
type asciiFirst struct {
	transform.Transformer
	shift uint
}

func (a asciiFirst) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	const ascii = 0x007f007f007f007f
	for ; read+8 <= len(src) && written+4 <= len(dst); read, written = read+8, written+4 {
		four := binary.LittleEndian.Uint64(src[read:])
		if four&^(ascii<<a.shift) != 0 {
			break
		}
		four >>= a.shift
		four = (four | four>>8) & 0x0000ffff0000ffff
		binary.LittleEndian.PutUint32(dst[written:], uint32(four|four>>16))
	}
	moreWritten, moreRead, err := a.Transformer.Transform(dst[written:], src[read:], atEOF)
	return written + moreWritten, read + moreRead, err
}
