package syntax

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"batch/internal/fault"
	"batch/internal/sys/quote"
)

const (
	// MaxSize is the limit on a token's bytes.
	MaxSize = 4 << 10
	// KeptBytes is how much of a token's text is kept.
	KeptBytes = 32
)

// Token is a run of characters between separators.
type Token struct {
	fault.Position
	Offset int64
	Size   int32 // bytes
	Chars  int32
	Value  uint64 // of a number, or math.MaxInt64 if it is larger
	Class  Class
	Text   Text // if it is a whole line of that
	Lead
	// BeforeHash says that a # and a word follow on its line, which were taken for a comment.
	BeforeHash bool
	text       [KeptBytes]byte
}

// Lead is what stands between a token and the one before it.
type Lead struct {
	Breaks  uint8 // line ends, up to 2
	Openers uint8 // brackets, up to 3
	Closers uint8 // likewise
	Slash   bool
	Label   Text
	Gap     Gap
}

// StartsGroup reports whether brackets or a slash part the token from the one before.
func (l *Lead) StartsGroup() bool { return l.Slash || l.Closers > 0 }

// Gap is the start of the separators before a token. Only strict reading fills it.
type Gap struct {
	Start fault.Position
	size  uint8
	text  [8]byte
}

func (g *Gap) String() string { return string(g.text[:g.size]) }

// Bytes returns the start of the token's text.
func (t *Token) Bytes() []byte { return t.text[:min(t.Size, KeptBytes)] }

// Quoted returns the token's text, safe to show.
func (t *Token) Quoted() string { return quote.Cut(string(t.Bytes()), int64(t.Size)) }

// At returns the position of one of the token's characters, or of its end.
func (t *Token) At(char int) fault.Position {
	return fault.Position{Line: t.Line, Column: t.Column + int64(char)}
}

// textToken makes one token of some text.
func textToken(at fault.Position, offset int64, text []byte) Token {
	text = bytes.TrimSpace(text)
	t := Token{Position: at, Offset: offset, Class: Junk, Size: int32(len(text)), Chars: int32(Columns(text))}
	copy(t.text[:], text)
	return t
}

// Skipped describes a line of text that is passed over.
func (t *Token) Skipped() Skipped { return Skipped{1, t.Line, t.Quoted()} }

func (t *Token) add(char []byte, c Class) {
	for _, b := range char {
		if t.Size < KeptBytes {
			t.text[t.Size] = b
		}
		t.Size++
	}
	t.Chars++
	t.Class = max(t.Class, c)
	if t.Value > math.MaxInt64/10 {
		t.Value = math.MaxInt64
	} else {
		t.Value = min(t.Value*10+uint64(char[0]&15), math.MaxInt64)
	}
}

// respellFloat turns a whole number that is written as a float into its digits:
// 4.0, 4. or 1.200e+01. With an exponent it must be as small as a tile, since a
// spreadsheet that writes a whole board that way has rounded it.
func (t *Token) respellFloat() {
	text := t.Bytes()
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	if sign := bytes.IndexByte(whole, '+'); sign > 1 {
		whole, fraction = text[:sign-1], text[sign-1:] // 4E+00
	}
	isOther := func(c byte) bool { return ClassOf[c] != Digit }
	if t.Size > KeptBytes || len(whole) == 0 || len(whole) == len(text) || slices.ContainsFunc(whole, isOther) {
		return
	}
	if len(bytes.Trim(fraction, "0")) > 0 {
		value, err := strconv.ParseFloat(string(text), 64)
		if err != nil || !bytes.ContainsAny(fraction, "eE") || value != math.Trunc(value) || value >= 100 {
			return
		}
		whole = strconv.AppendInt(nil, int64(value), 10)
	}
	t.Size, t.Chars, t.Value, t.Class = 0, 0, 0, Digit
	for i := range whole {
		t.add(whole[i:i+1], Digit)
	}
}

// Cell is where one cell is written.
type Cell struct {
	Offset int64
	Size   int
	Tile   uint8
}
