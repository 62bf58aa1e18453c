package decode

import (
	"bytes"
	"fmt"
	"strconv"

	"batch/internal/fault"
)

// refuseArchive names a kind of file that is not read, and the command that unpacks it to standard output.
func (in *Input) refuseArchive() error {
	refuse := func(kind, unpack string, lacks fault.Lack) error {
		message := fmt.Sprintf("this is %s data, which batch does not unpack; run: %s FILE", kind, unpack)
		return &fault.Input{Name: in.name, Position: fault.LineStart(1), Message: message, Lacks: lacks}
	}
	switch {
	case in.startsWith("\xfd7zXZ\x00"):
		return refuse("xz", "xz -dc", fault.UnpackedData)
	case in.startsWith("\x04\x22\x4d\x18"), in.startsWith("\x02\x21\x4c\x18"):
		return refuse("lz4", "lz4 -dc", fault.UnpackedData)
	case in.startsWith("PK\x03\x04"), in.startsWith("PK\x05\x06"), in.startsWith("PK\x07\x08"):
		return refuse("zip", "unzip -p", fault.UnzippedData)
	case in.isBzip2():
		return refuse("bzip2", "bzip2 -dc", fault.UnpackedData)
	case in.isTar():
		return refuse("tar", "tar -xOf", fault.UnpackedData)
	}
	return nil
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
