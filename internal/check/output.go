package check

import (
	"bytes"
	"errors"
	"io"

	"batch/internal/fault"
	"batch/internal/io/decode"
)

const minRead, maxRead = 4 << 10, 64 << 10

// output reads somebody's output in flat memory.
type output struct {
	reader   io.Reader
	readSize int
	space    []byte
	unread   []byte
	line     int64
	ended    bool
	err      error
	// overflowed says that too much blank space has ended it.
	overflowed bool
}

// newOutput decodes UTF-16, and passes over a byte order mark.
func newOutput(r io.Reader, name string) *output {
	in := decode.New(r, name, maxRead)
	in.DecodeUTF16()
	o := &output{reader: in.Rest(), line: 1, readSize: maxRead}
	if 0 < in.Size() && in.Size() < minRead {
		o.readSize = minRead
	}
	const mark = "\ufeff"
	o.ensure(len(mark))
	o.unread = bytes.TrimPrefix(o.unread, []byte(mark))
	return o
}

// ensure reads until n bytes are unread, and reports whether the output has so many.
func (o *output) ensure(n int) bool {
	if len(o.unread) >= n || o.ended {
		return len(o.unread) >= n
	}
	if len(o.space) < n+o.readSize {
		o.space = make([]byte, n+2*o.readSize)
	}
	filled := copy(o.space, o.unread)
	// Reading little more than is needed leaves little to move next time.
	more, err := io.ReadAtLeast(o.reader, o.space[filled:max(n+minRead, o.readSize)], n-filled)
	o.unread, o.ended = o.space[:filled+more], err != nil
	if failure := fault.Unreadable(err); failure != nil && !errors.Is(err, io.EOF) {
		o.err = failure
	}
	return err == nil
}

// giveUp takes the output to end here.
func (o *output) giveUp() { o.unread, o.ended = nil, true }

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// gap counts the white space between two words.
type gap struct{ newlines, spaces, others int64 }

// skipSpace adds to a gap all the white space that comes next.
func (o *output) skipSpace(g *gap) {
	for o.ensure(1) && isSpace(o.unread[0]) {
		switch o.unread[0] {
		case '\n':
			g.newlines++
			o.line++
		case ' ':
			g.spaces++
		default:
			g.others++
		}
		o.unread = o.unread[1:]
		if g.newlines+g.spaces+g.others > maxBlankSpace {
			o.overflowed = true
			o.giveUp()
		}
	}
}

// whyEnded is what to add to a report of the output's end.
func (o *output) whyEnded() string {
	if o.overflowed {
		return ", in " + tooBlank
	}
	return ""
}

// skipExactly consumes some whole lines, if the output goes on with just those bytes.
func (o *output) skipExactly(text []byte) bool {
	if !o.ensure(len(text)) || !bytes.HasPrefix(o.unread, text) {
		return false
	}
	o.line += int64(bytes.Count(text, []byte{'\n'}))
	o.unread = o.unread[len(text):]
	return true
}
