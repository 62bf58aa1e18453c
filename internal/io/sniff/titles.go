package sniff

import (
	"bytes"
	"unicode/utf8"

	"batch/internal/fault"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/quote"
)

const maxTitles = 1 << 20

// line is one line of the text above the boards, from its first character that is no separator.
type line struct {
	start     int // of the whole line
	at        fault.Position
	text      []byte
	isComment bool
}

// head is the titles and comments above the boards.
type head struct {
	lines []line
	data  line // the first line after them; its text may be cut short
}

// readHead passes over the lines that cannot be data.
func (f *file) readHead() (head, error) {
	h := head{data: line{at: fault.Position{Line: 1, Column: 1}}}
	if f.Strict {
		return h, nil
	}
	var hashes []line // lines of only #, which may yet prove to be beside a comment
	for total, next := 0, h.data; ; {
		l, end := f.nextLine(next)
		next = line{start: end, at: l.at}
		afterComment := len(hashes) == 0 && len(h.lines) > 0 && h.lines[len(h.lines)-1].isComment
		onlyHashes := len(l.text) > 0 && len(bytes.Trim(l.text, "# \t")) == 0
		l.isComment = f.isComment(l.text) || onlyHashes && afterComment && !f.startsColumn(l, end)
		switch {
		case onlyHashes && !l.isComment && len(hashes) < 8:
			hashes = append(hashes, l)
			continue
		case len(hashes) > 0 && !l.isComment:
			h.data = hashes[0]
			return h, nil
		case !l.isComment && !f.isTitle(l.text):
			h.data = l
			return h, nil
		}
		for _, beside := range hashes {
			beside.isComment = true
			h.lines = append(h.lines, beside)
		}
		hashes = nil
		h.lines = append(h.lines, l)
		total += len(l.text) + 1
		if total > maxTitles+1 {
			return h, f.fault(l.at, 0, "more than 1 MiB of titles above the first board")
		}
	}
}

// startsColumn reports whether a lone # is the first cell of a board that has one on each line.
func (f *file) startsColumn(l line, end int) bool {
	below, end := f.nextLine(line{start: end, at: l.at})
	further, _ := f.nextLine(line{start: end, at: below.at})
	isCell := func(l line) bool {
		text := bytes.TrimSpace(l.text)
		return 0 < len(text) && len(text) <= 2 && syntax.ClassOf[text[0]] == syntax.Digit
	}
	return len(bytes.TrimSpace(l.text)) == 1 && isCell(below) && isCell(further)
}

// nextLine returns the first line from a place on that is not all separators, and where it ends.
func (f *file) nextLine(from line) (l line, end int) {
	l = line{start: from.start, at: from.at}
	first, tokenSize := -1, 0
	for end = from.start; first < 0 || end-first <= maxTitles && tokenSize <= syntax.MaxSize; {
		r, size := f.runeAt(end)
		isLineEnd := r == '\n' || r == '\r'
		if size == 0 || first >= 0 && isLineEnd {
			break
		}
		isSeparator := syntax.ClassOfRune(r) == syntax.Separator
		opensComment := r == '/' && f.hasAt(end, []byte("//"))
		switch {
		case first < 0 && isLineEnd:
			l.start = end + size
		case first < 0 && (!isSeparator || opensComment):
			first = end
		}
		tokenSize += size
		if isSeparator {
			tokenSize = 0
		}
		end += size
	}
	text := f.peek(end)
	l.at.Line += syntax.LineEnds(text[from.start:l.start])
	if first >= 0 && tokenSize <= syntax.MaxSize { // the scanner has the error for a longer one
		l.text = text[first:end]
	}
	return l, end
}

func (f *file) runeAt(i int) (r rune, size int) {
	text := f.peek(i + 1)
	for have := i; len(text) > have && !utf8.FullRune(text[i:]); {
		have = len(text)
		text = f.peek(have + 1)
	}
	return utf8.DecodeRune(text[min(i, len(text)):])
}

func (f *file) isComment(text []byte) bool {
	return bytes.HasPrefix(text, []byte("//")) || syntax.OpensComment(text) || f.Format.Comments && bytes.HasPrefix(text, []byte("#"))
}

func (f *file) isTitle(text []byte) bool {
	if f.Format.Comments {
		text, _, _ = bytes.Cut(text, []byte("#"))
	}
	if f.Blank != "" {
		text = bytes.ReplaceAll(text, []byte(f.Blank), []byte("0"))
	}
	// A smaller board may be a year or a serial number, unless that is the size of the file's boards.
	fewest := 9
	if f.Shape.Known() {
		fewest = min(fewest, f.Shape.Cells())
	}
	return syntax.IsWordy(text) && !syntax.HoldsBoard(text, fewest, puzzle.MaxCells)
}

// hidesCells reports whether a title has cells once its label, its comment and
// what may be a blank are passed over.
func (l *line) hidesCells() bool {
	text := syntax.WithoutComment(l.text)
	text = text[syntax.LabelSize(text):]
	for _, blank := range blankSigns {
		text = bytes.Replace(text, []byte(blank), nil, 1)
	}
	return !l.isComment && len(text) < len(l.text) && !syntax.IsWordy(text) && bytes.ContainsAny(text, "0123456789")
}

func (h *head) titles() (titles []line) {
	for _, l := range h.lines {
		if !l.isComment {
			titles = append(titles, l)
		}
	}
	return titles
}

// titleNote tells of the titles that are passed over.
func (f *file) titleNote(titles []line) string {
	first := titles[0]
	note := f.note(first.at.Line, "skipped the title %s", quote.Cut(string(first.text[:min(len(first.text), 100)]), int64(len(first.text))))
	if len(titles) > 1 {
		note += " and " + quote.Count(int64(len(titles)-1), "more title line")
	}
	return note
}

func emptyHint(titles []line) string {
	switch {
	case len(titles) == 0:
		return ""
	case bytes.IndexByte(titles[0].text, 0) >= 0:
		return "; this looks like binary data, or UTF-16 without a byte order mark"
	}
	return ", only titles"
}
