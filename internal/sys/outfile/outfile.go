// Package outfile opens the places where results go. A regular file is replaced
// only by a complete output; a device or a pipe is written in place.
package outfile

import (
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"batch/internal/fault"
	"batch/internal/sys/links"
	"batch/internal/sys/partial"
	"batch/internal/sys/pipe"
	"batch/internal/sys/quote"
)

// Output is where results go.
type Output struct {
	name       string
	written    int64
	writer     io.Writer
	compressor io.WriteCloser
	partial    *partial.File
	inPlace    *os.File
}

// The path of standard output, and what messages call it.
const (
	StdoutPath = "-"
	StdoutName = "<stdout>"
)

// Stdout returns the output that writes to a stream which is already open.
func Stdout(w io.Writer) *Output { return &Output{name: StdoutName, writer: w} }

// IsStdout reports whether a path stands for standard output.
func IsStdout(path string) bool { return path == "" || path == StdoutPath }

// LeadsToStdout is IsStdout, but also for a name such as /dev/stdout.
func LeadsToStdout(path string) bool {
	target, isDescriptor, _ := followLinks(path)
	return IsStdout(path) || isDescriptor && (target == "/dev/stdout" || strings.HasSuffix(target, "/fd/1"))
}

// CheckName refuses a name that promises an archive which Create cannot write.
func CheckName(name string) error {
	lower := strings.ToLower(name)
	for _, extension := range []string{".xz", ".bz2", ".lz4", ".zip", ".tar", ".tgz", ".txz", ".tbz2", ".tar.gz", ".tar.zst"} {
		if strings.HasSuffix(lower, extension) {
			return fault.Usagef("cannot write %s as %s: use .gz or .zst, or pipe the output to the program that makes it", quote.Name(name), extension[1:])
		}
	}
	return nil
}

// Create opens a named output, compressed if its name ends in .gz or .zst.
func Create(name string) (*Output, error) { return CreateIn(nil, name, nil) }

// CreateIn is Create for one of many files, whose commit a group completes.
// The digest gets the same bytes as the file. Either may be nil.
func CreateIn(group *partial.Group, name string, digest hash.Hash) (*Output, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	o := &Output{name: name}
	err := o.open(group)
	if digest != nil {
		o.writer = io.MultiWriter(o.writer, digest)
	}
	if err == nil {
		err = o.compress()
	}
	if err != nil {
		o.Discard()
		return nil, fault.Write.Failed(name, err)
	}
	return o, nil
}

// WriteFile makes a whole output at once.
func WriteFile(name string, data []byte) error { return WriteFileIn(nil, name, data) }

// WriteFileIn is WriteFile for one of many files, whose commit a group completes.
func WriteFileIn(group *partial.Group, name string, data []byte) error {
	o, err := CreateIn(group, name, nil)
	if err != nil {
		return err
	}
	defer o.Discard()
	if _, err := o.Write(data); err != nil {
		return err
	}
	return o.Commit()
}

func (o *Output) open(group *partial.Group) error {
	if _, err := os.Lstat(o.name); errors.Is(err, fs.ErrNotExist) && !isDescriptorPath(o.name) {
		o.partial, err = partial.Create(group, o.name)
		o.writer = o.partial
		return err
	}
	target, isDescriptor, err := followLinks(o.name)
	if err != nil {
		return err
	}
	if target != o.name {
		group = nil // the link may lead out of its folder
	}
	flags := os.O_WRONLY
	if isDescriptor {
		flags |= os.O_APPEND
	}
	// Opening what is there refuses a folder or a read-only file before any work is done.
	existing, err := os.OpenFile(o.name, flags, 0)
	if errors.Is(err, fs.ErrNotExist) {
		o.partial, err = partial.Create(group, target)
		o.writer = o.partial
		return err
	}
	if err != nil {
		return err
	}
	info, err := existing.Stat()
	if err != nil || isDescriptor || !info.Mode().IsRegular() {
		o.inPlace, o.writer = existing, existing
		return err
	}
	o.partial, err = partial.Replace(group, target, existing, info)
	o.writer = o.partial
	_ = existing.Close() // nothing was written
	return err
}

func (o *Output) compress() error {
	switch strings.ToLower(filepath.Ext(o.name)) {
	case ".gz":
		o.compressor = gzip.NewWriter(o.writer)
	case ".zst":
		// A small window and one goroutine keep memory flat and the bytes the same.
		encoder, err := zstd.NewWriter(o.writer, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
		if err != nil {
			return err
		}
		o.compressor = encoder
	default:
		return nil
	}
	o.writer = o.compressor
	return nil
}

// followLinks returns the file that a name leads to, which need not exist, and
// whether it does so through an open descriptor, as /dev/stdout does.
func followLinks(name string) (target string, isDescriptor bool, err error) {
	for range links.Max {
		if isDescriptorPath(name) {
			return name, true, nil
		}
		link, _ := os.Readlink(name)
		if link == "" {
			return name, false, nil
		}
		if !filepath.IsAbs(link) {
			dir, _ := filepath.Split(name)
			link = dir + link // not cleaned: .. may lead out of a linked folder
		}
		name = link
	}
	return "", false, syscall.ELOOP
}

func isDescriptorPath(name string) bool {
	return strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/") || name == "/dev/stdout"
}

func (o *Output) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	n, err := o.writer.Write(p)
	wasBusy := o.written >= pipe.Busy
	o.written += int64(n)
	if file, ok := o.writer.(*os.File); ok && !wasBusy && o.written >= pipe.Busy {
		pipe.Widen(file)
	}
	return n, fault.Write.Failed(o.name, err)
}

// Written returns the bytes written so far, before any compression.
func (o *Output) Written() int64 { return o.written }

// Replaces reports whether Commit would put a file in place, rather than end a stream.
func (o *Output) Replaces() bool { return o.partial != nil }

// Backdate gives the file that Commit puts in place an earlier time of modification.
func (o *Output) Backdate(b partial.Backdating) {
	if o.partial != nil {
		o.partial.Backdating = b
	}
}

// Commit completes the output.
func (o *Output) Commit() error {
	defer o.Discard()
	var err error
	if o.compressor != nil {
		err = o.compressor.Close()
		o.compressor = nil
	}
	if err == nil && o.partial != nil {
		err = o.partial.Commit()
	}
	if err == nil && o.inPlace != nil {
		err = o.inPlace.Close()
		o.inPlace = nil
	}
	return fault.Write.Failed(o.name, err)
}

// Discard gives the output up, unless it was committed. What went to a device
// or a pipe cannot be taken back, so it is flushed.
func (o *Output) Discard() {
	if o.partial != nil {
		o.partial.Discard()
	}
	if o.inPlace != nil {
		if o.compressor != nil {
			_ = o.compressor.Close()
		}
		_ = o.inPlace.Close()
		o.inPlace = nil
	}
}
