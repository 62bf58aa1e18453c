package decode

import (
	"bytes"
	"fmt"
	"strconv"

	"batch/internal/fault"
)

// archive is a kind of file that is not read, and the command that unpacks it to standard output.
type archive struct{ name, unpack string }

var archiveMagics = []struct {
	magic string
	archive
}{
	{"\xfd7zXZ\x00", archive{"xz", "xz -dc"}},
	{"\x04\x22\x4d\x18", archive{"lz4", "lz4 -dc"}},
	{"\x02\x21\x4c\x18", archive{"lz4", "lz4 -dc"}},
	{"PK\x03\x04", archive{"zip", "unzip -p"}},
	{"PK\x05\x06", archive{"zip", "unzip -p"}},
	{"PK\x07\x08", archive{"zip", "unzip -p"}},
}

func (in *Input) refuseArchive() error {
	kind, found := in.archiveKind()
	if !found {
		return nil
	}
	message, lacks := fmt.Sprintf("this is %s data, which batch does not unpack; run: %s FILE", kind.name, kind.unpack), fault.UnpackedData
	if kind.name == "zip" {
		lacks = fault.UnzippedData
	}
	return &fault.Input{Name: in.name, Position: fault.LineStart(1), Message: message, Lacks: lacks}
}

func (in *Input) archiveKind() (archive, bool) {
	for _, known := range archiveMagics {
		if in.startsWith(known.magic) {
			return known.archive, true
		}
	}
	if in.isBzip2() {
		return archive{"bzip2", "bzip2 -dc"}, true
	}
	return archive{"tar", "tar -xOf"}, in.isTar()
}

// isBzip2 looks past the first three letters, with which a title might start too.
func (in *Input) isBzip2() bool {
	const firstBlock, endOfStream = "1AY&SY", "\x17\x72\x45\x38\x50\x90"
	if !in.startsWith("BZh") || len(in.Peek(4)) < 4 {
		return false
	}
	withLevel := string(in.pending[:4])
	return in.startsWith(withLevel+firstBlock) || in.startsWith(withLevel+endOfStream)
}

// isTar checks the first header's checksum, since old archives have no magic.
func (in *Input) isTar() bool {
	const headerSize, sumStart, sumEnd = 512, 148, 156
	// A header has a NUL before any line end, so a pipe of text is not waited for.
	for n := 1; n < sumEnd; n++ {
		head := in.Peek(n)
		if len(head) < n || head[n-1] == '\n' || head[n-1] == '\r' {
			return false
		}
		if head[n-1] == 0 {
			break
		}
	}
	header := in.pending
	if bytes.IndexByte(header[:min(len(header), sumEnd)], 0) <= 0 || bytes.HasPrefix(header, []byte{0xff}) || bytes.HasPrefix(header, []byte{0xfe}) {
		return false // UTF-16 has NULs too
	}
	if header = in.Peek(headerSize); len(header) < headerSize {
		return false
	}
	sum := int64(' ' * (sumEnd - sumStart))
	for i, c := range header[:headerSize] {
		if i < sumStart || i >= sumEnd {
			sum += int64(c)
		}
	}
	recorded, err := strconv.ParseInt(string(bytes.Trim(header[sumStart:sumEnd], " \x00")), 8, 64)
	return err == nil && recorded == sum
}
