package io

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"batch/internal/partial"
)

// Output is where results go. A regular file is replaced only by Commit.
type Output struct {
	name    string
	written int64
	writer  io.Writer
	packer  io.WriteCloser
	partial *partial.File
	inPlace *os.File
}

// Stdout returns the output that writes to a stream which is already open.
func Stdout(w io.Writer) *Output { return &Output{name: "<stdout>", writer: w} }

// Create opens a named output, compressed if its name ends in .gz or .zst.
func Create(name string) (*Output, error) {
	o := &Output{name: name}
	err := o.open()
	if err == nil {
		switch strings.ToLower(filepath.Ext(name)) {
		case ".gz":
			o.packer = gzip.NewWriter(o.writer)
		case ".zst":
			// A small window and one goroutine keep memory flat and the bytes the same.
			o.packer, err = zstd.NewWriter(o.writer, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
		}
	}
	if err != nil {
		o.Discard()
		return nil, Failed("write", name, err)
	}
	if o.packer != nil {
		o.writer = o.packer
	}
	return o, nil
}

func (o *Output) open() error {
	target, isDescriptor, err := followLinks(o.name)
	if err != nil {
		return err
	}
	// Opening what is there refuses a folder or a read-only file before any work is done.
	existing, err := os.OpenFile(o.name, os.O_WRONLY|os.O_APPEND, 0)
	var info fs.FileInfo
	if err == nil {
		if info, err = existing.Stat(); err == nil && (isDescriptor || !info.Mode().IsRegular()) {
			o.inPlace, o.writer = existing, existing
			return nil
		}
		err = errors.Join(err, existing.Close())
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if o.partial, err = partial.Create(target); err != nil {
		return err
	}
	o.writer = o.partial
	if info != nil {
		_ = o.partial.Chmod(info.Mode().Perm()) // some file systems have no modes
	}
	return nil
}

// followLinks returns the file that a name leads to, which need not exist, and
// whether it does so through an open descriptor, as /dev/stdout does.
func followLinks(name string) (target string, isDescriptor bool, err error) {
	for range 40 {
		if strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/") || name == "/dev/stdout" {
			return name, true, nil
		}
		link, notLink := os.Readlink(name)
		if link == "" || notLink != nil {
			return name, false, nil //nolint:nilerr // what is no link is the target
		}
		if !filepath.IsAbs(link) {
			dir, _ := filepath.Split(name)
			link = dir + link // not cleaned: .. may lead out of a linked folder
		}
		name = link
	}
	return "", false, syscall.ELOOP
}

func (o *Output) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	n, err := o.writer.Write(p)
	if file, ok := o.writer.(*os.File); ok && o.written < busyPipe && o.written+int64(n) >= busyPipe {
		widenPipe(file)
	}
	o.written += int64(n)
	return n, Failed("write", o.name, err)
}

// Written returns the bytes written so far, before any compression.
func (o *Output) Written() int64 { return o.written }

// Commit completes the output.
func (o *Output) Commit() error {
	defer o.Discard()
	var err error
	if o.packer != nil {
		err, o.packer = o.packer.Close(), nil
	}
	if err == nil && o.partial != nil {
		err = o.partial.Commit()
	}
	if err == nil && o.inPlace != nil {
		err, o.inPlace = o.inPlace.Close(), nil
	}
	return Failed("write", o.name, err)
}

// Discard gives the output up, unless it was committed. What went to a device
// or a pipe cannot be taken back, so it is flushed.
func (o *Output) Discard() {
	if o.partial != nil {
		o.partial.Discard()
	}
	if o.inPlace != nil {
		if o.packer != nil {
			_ = o.packer.Close()
		}
		_ = o.inPlace.Close()
		o.inPlace = nil
	}
}
