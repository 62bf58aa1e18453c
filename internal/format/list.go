package format

import (
	"bytes"
	"io"
)

// The exact text around the elements of a JSON list.
const (
	ListOpen  = "[\n"
	ListGap   = ",\n"
	ListClose = "\n]\n"
)

// Enclose returns where to write whole cases so that they make a file, and what ends that file.
func (f *Format) Enclose(w io.Writer) (cases io.Writer, finish func() error) {
	if !f.InList {
		return w, func() error { return nil }
	}
	list := &listWriter{out: w}
	return list, list.finish
}

// listWriter makes each line an element.
type listWriter struct {
	out    io.Writer
	opened bool
	text   []byte
}

func (l *listWriter) Write(lines []byte) (int, error) {
	l.text = l.text[:0]
	for line := range bytes.Lines(lines) {
		before := ListGap
		if !l.opened {
			before, l.opened = ListOpen, true
		}
		l.text = append(append(l.text, before...), bytes.TrimSuffix(line, []byte("\n"))...)
	}
	_, err := l.out.Write(l.text)
	return len(lines), err
}

func (l *listWriter) finish() error {
	text := ListClose
	if !l.opened {
		text = "[]\n"
	}
	_, err := io.WriteString(l.out, text)
	return err
}
