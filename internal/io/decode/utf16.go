package decode

import (
	"bufio"
	"encoding/binary"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeUTF16 undoes UTF-16, if the text starts with its byte order mark.
func (in *Input) DecodeUTF16() {
	order, shift := unicode.LittleEndian, uint(0)
	if in.startsWith("\xfe\xff") {
		order, shift = unicode.BigEndian, 8
	} else if !in.startsWith("\xff\xfe") {
		return
	}
	narrow := asciiFirst{unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder(), shift}
	in.Wrap(func(r io.Reader) io.Reader { return transform.NewReader(bufio.NewReaderSize(r, 64<<10), narrow) })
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
		binary.LittleEndian.PutUint32(dst[written:], lowBytes(four>>a.shift))
	}
	moreWritten, moreRead, err := a.Transformer.Transform(dst[written:], src[read:], atEOF)
	return written + moreWritten, read + moreRead, err
}

// lowBytes joins the low bytes of four 16-bit units whose high bytes are zero.
func lowBytes(four uint64) uint32 {
	pairs := (four | four>>8) & 0x0000ffff0000ffff
	return uint32(pairs | pairs>>16)
}
