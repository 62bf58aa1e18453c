package check

import (
	"bytes"

	"batch/internal/check/reply"
)

const (
	// maxHeldLine is the longest line that is read whole, unless it must be searched.
	maxHeldLine = 1 << 20
	// maxLine leaves room for the longest path to be spelled in words.
	maxLine = 16 * maxPath
)

// takeLine consumes the next line, unless it has more than so many bytes.
func (o *output) takeLine(most int) (line []byte, found bool) {
	for {
		line, rest, ends := bytes.Cut(o.unread, []byte("\n"))
		switch {
		case len(line) > most:
			return nil, false
		case ends || o.ended:
			o.unread = rest
			return bytes.TrimSuffix(line, []byte("\r")), true
		}
		o.ensure(min(2*len(line), most) + 1)
	}
}

// longLine reads a line piece by piece. It may never end.
type longLine struct {
	out *output
	// isHopeless reports whether nothing that follows can make the answer right.
	isHopeless func() bool

	buffer     []byte
	size       int64
	ended, cut bool
}

// more is that of reply.Reader.Read.
func (l *longLine) more(unread []byte) []byte {
	for len(unread) < reply.LookAhead && !l.ended && l.out.ensure(1) {
		var piece []byte
		piece, l.out.unread, l.ended = bytes.Cut(l.out.unread, []byte("\n"))
		l.buffer = append(append(l.buffer[:0], unread...), piece...)
		unread = l.buffer
		l.size += int64(len(piece))
		if !l.ended && (l.size > maxLine || l.size > maxWrongText && l.isHopeless()) {
			l.ended, l.cut = true, true
			l.out.giveUp()
		}
	}
	return unread
}

// skipRest consumes what the verdict has not needed.
func (l *longLine) skipRest() {
	l.isHopeless = func() bool { return true }
	for len(l.more(nil)) > 0 {
	}
}
