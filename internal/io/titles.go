package io

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"batch/internal/quote"
)

const maxTitles = 1 << 20

// skipTitles passes over the lines above the data in which at least half of the
// characters cannot be cells. It shows them to the scanner as spaces, which
// keeps positions right, and returns a note if there were any.
func skipTitles(in *input, s *scanner) (note string) {
	var titles, total int64
	for !s.done {
		size, isTitle := measureLine(in, s)
		if !isTitle {
			break
		}
		if total += int64(size) + 1; total > maxTitles+1 {
			s.done, s.err = true, s.fault(s.Position, 0, "more than 1 MiB of titles above the first board")
			return ""
		}
		title := in.pending[:size]
		if titles++; titles == 1 {
			note = fmt.Sprintf("%s:%d: skipped the title %s", s.name, s.Line, quote.Cut(string(title[:min(size, 100)]), int64(size)))
			s.emptyHint = ", only titles"
			if bytes.IndexByte(title, 0) >= 0 {
				s.emptyHint = "; this looks like binary data, or UTF-16 without a byte order mark"
			}
		}
		for i := range title {
			title[i] = ' '
		}
		in.advance(s.feed(title, 0, size))
	}
	if titles > 1 {
		note += " and " + quote.Count(titles-1, "more title line")
	}
	return note
}

// measureLine scans past separators to the next line's first character, and
// returns the size of the rest of that line if it is a title.
func measureLine(in *input, s *scanner) (size int, isTitle bool) {
	var cells, others, tokenSize int
	for size <= maxTitles {
		for !utf8.FullRune(in.pending[size:]) && in.fill() {
		}
		r, width := utf8.DecodeRune(in.pending[size:])
		c := classOfRune(r)
		comment := s.inComment || r == '#' && s.comments
		if width > 0 && size == 0 && (c == separator || comment) {
			in.advance(s.take(in.pending[:width]))
			continue
		}
		if width == 0 || r == '\n' || r == '\r' {
			break
		}
		if comment && others < cells {
			return 0, false
		}
		size += width
		switch tokenSize += width; {
		case c == separator:
			tokenSize = 0
		case tokenSize > maxToken:
			return 0, false // the scanner has the error for this
		case c == junk:
			others++
		default:
			cells++
		}
	}
	return size, others > 0 && others >= cells
}
