package io

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"

	"batch/internal/format"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/sys/simd"
)

func TestAnySpellingGivesTheCleanBoards(t *testing.T) {
	for seed := range trials(t, 500) {
		r, o := reference.Random(seed), options(format.Auto)
		o.Kernel, o.Shape = simd.Best(), pick(r, append(reference.Shapes(16), threeByThree, puzzle.Square(10))...)
		boards, want := randomBoards(r, o.Shape, 9+r.IntN(60))
		text := pick(r, "", "", "\ufeff", "Week 3, boards\r\n\r\n", "c1,c2,c3\n# a comment\n", "\n \n")
		spelled := string(spell(r, o.Shape, boards))
		// A number alone above a longer line is a count, so such a text needs a true one.
		firstLine := strings.FieldsFunc(spelled, func(c rune) bool { return c == '\r' || c == '\n' })[0]
		alone := len(strings.FieldsFunc(firstLine, func(c rune) bool { return syntax.ClassOfRune(c) == syntax.Separator })) <= 1
		if r.IntN(2) == 0 || alone {
			text += fmt.Sprintln(len(boards))
		}
		text += spelled
		data := []byte(pick(r, text, strings.TrimSpace(text), text+"\x1a", strings.TrimSpace(text)+"\x1a\n"))
		data = pick(r, data, data, inUTF16(data, false), inUTF16(data, true))
		data = pick(r, data, data, gzipped(data), zstded(data), append(gzipped(data[:9]), gzipped(data[9:])...))
		got := readAll(dribble(data, r, 500), o, job{Workers: 2})
		if strings.Contains(got.err, "but the size given is") && !o.Shape.IsSquare() {
			continue // stray line ends have made the rows of the other shape
		}
		if got.err != "" || !slices.Equal(got.boards, want) {
			t.Fatalf("seed %d, %v: %d of %d boards, %s, from %.200q", seed, o.Shape, len(got.boards), len(want), got.err, text)
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	const good = "4 1 3\n7 2 6\n0 5 8\n"
	for _, c := range []struct {
		format, text string
		boards       int
		want         string
	}{
		{"auto", good + "1 2 3\n4 5 6\n7 7 0\n", 1, "f:6:3: board 2: tile 7 appears twice, and 8 is missing"},
		{"auto", good + "123\n4#6\n7x8\n", 1, "f:6:2: board 2: the blank appears twice, and 5 is missing"},
		{"auto", good + "1 2 3 4 5 6 7 8 9", 1, `f:4:17: board 2: "9" is no tile of a 3x3 board, whose tiles are 1 to 8; if it stands for the blank, write 0`},
		{"auto", good + "1\u00a02\u3000O", 1, `f:4:5: board 2: "O" is not a cell; write the digit 0`},
		{"auto", good + "1\r2\r\r\n3\r\r4\x01\xff", 1, `f:8:2: board 2: "4\x01\xff" is not a cell`},
		{"auto", good + "1 2 3\n4 6\n7 8 0\n" + good, 1, "f:7:1: board 2: tile 4 appears twice, and 5 is missing; line 5 has 2 cells"},
		{"auto", good + "1 2 3\n4", 1, "f:5:2: board 2: the input ends after 4 of its 9 cells"},
		{"auto", good + "13\n426\n758\n", 1, "dropped its leading 0"},
		{"auto", good + "4.13726E+08\n", 1, "store boards as text"},
		{"auto", good + "1 234", 1, `f:4:3: board 2: "234" is a whole row, but starts in the middle of one`},
		{"auto", good + "\x1a" + good, 1, `f:4:1: board 2: "\x1a" is not a cell`},
		{"auto", good + "a title\n", 1, `f:4:1: board 2: "a title" stands in the place of a board`},
		{"auto", "12345678\n413726058\n", 0, `f:1:1: board 1: "12345678" has 8 cells`},
		{"boj11112", "12345678\n413726058\n", 1, "the count on line 1 is 12345678, but the input ends after 1 board; if it is a board, one of its cells"},
		{"auto", "3\n\n413\n726\n#58\n\n1\n\n413\n726\n#58\n", 1, "f:7:1: the count on line 1 is 3, but another count follows after 1 board"},
		{"auto", strings.Repeat("9", 30) + "\n" + good, 1, "(30 bytes), but the input ends"},
		{"auto", "5\n" + puzzle.Square(5).Ordered(3).String(), 1, "the count on line 1 is 5, but the input ends after 1 board"},
		{"auto", "1 2 3 4\n5 6 7 8\n9 10 9 9\n", 0, "(read as 3x4)"},
		{"auto", "4\x00 \x001\x00\n\x00", 0, "UTF-16 without a byte order mark"},
		{"auto", "only words\n", 0, "f:1:1: no boards, only titles"},
		{"auto", "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 14 0", 0, "f:4:7: board 1: tile 14 appears twice, and 15 is missing"},
		{"princeton", "3\n" + good + good, 1, "f:5:1: \"4\" follows the board"},
		{"princeton", "3\n" + good + "2\n1 2\n3 0\n", 1, "the side is 2, but the boards of this input are 3x3"},
		{"hdu3567", "1\n413726X58\n15243X788\n", 0, "f:3:9: board 1: in its goal, tile 8 appears twice"},
	} {
		if got := readText(c.text, options(c.format)); len(got.boards) != c.boards || !strings.Contains(got.err, c.want) {
			t.Errorf("%q: %d boards and %q; want %d and %q", c.text, len(got.boards), got.err, c.boards, c.want)
		}
	}
}

func TestStrictReadingFindsTheFirstDeviation(t *testing.T) {
	for _, c := range []struct{ format, text, want string }{
		{"boj11112", "1\n\n413\n726\n#58\n", ""},
		{"boj11112", "0\n", ""},
		{"boj11112", "01\n\n413\n726\n#58\n", `f:1:1: "01" has a leading zero`},
		{"boj11112", "\ufeff1\n\n413\n726\n#58\n", "f:1:1: want a number, found a byte order mark"},
		{"boj11112", "1\n413\n726\n#58\n", `f:2:1: board 1: want a line feed, found "413"`},
		{"boj11112", "1\n\n413\n726\n058\n", `f:5:1: board 1: want "#" for the blank, found "0"`},
		{"boj11112", "1\n\n413\r\n726\n#55\n", "f:3:4: board 1: want a line feed, found a carriage return"},
		{"boj11112", "1\n\n4 1 3\n726\n#58\n", "f:3:2: board 1: want a cell, found a space"},
		{"boj11112", "1\n\n413\n726\n#58\n\n", ""},
		{"boj11112", "1\n\n413\n726\n#58\n\n\n", "f:6:1: want the end of the input, found a line feed"},
		{"boj1525", "4 1 3\n7 2 6\n0 5 8\n\n", "f:4:1: want the end of the input, found a line feed"},
		{"boj11112", "1\n\n413\n726\n#58\n\x1a", `f:6:1: want the end of the input, found "\x1a"`},
		{"boj11112", "1\n\n413\n726\n#58\n1\n\n413\n726\n#58\n", "f:6:1: board 2: the count on line 1 is 1, but more follows"},
		{"boj1525", "4 1 3\n7 2 6\n0 5 8", "f:3:6: want a line feed, found the end of the input"},
		{"boj1525", "4 1 3\n726\n0 5 8\n", `f:2:2: board 1: want a space, found "2"`},
		{"boj1525", "title\n4 1 3\n7 2 6\n0 5 8\n", `f:1:1: board 1: "title" is not a cell`},
		{"leetcode773", "[[1,2,3],[4,5,0]]\n[[1,2,3], [4,5,0]]\n", `f:2:10: board 2: want "[", found a space`},
		{"korf", "0 01 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n", `f:1:3: board 1: "01" has a leading zero`},
	} {
		o := options(c.format)
		o.Strict = true
		if got := readText(c.text, o); !strings.HasPrefix(got.err, c.want) || (c.want == "") != (got.err == "") {
			t.Errorf("%q: got %q, want %q", c.text, got.err, c.want)
		}
	}
}

// endless repeats a pattern for ever, and counts what was taken.
type endless struct {
	pattern string
	taken   atomic.Int64 // a run does not wait for its last read
}

func (e *endless) Read(p []byte) (int, error) {
	before := int(e.taken.Add(int64(len(p)))) - len(p)
	for n := 0; n < len(p); {
		n += copy(p[n:], e.pattern[(before+n)%len(e.pattern):])
	}
	return len(p), nil
}

func TestLimitsRefuseAtOnce(t *testing.T) {
	// The limit is on bytes, and the cost is in lines.
	title := "a title\n"
	if !isLong(t) {
		title += strings.Repeat("\n", 500)
	}
	for _, c := range []struct{ start, pattern, want string }{
		{"", "1", "f:1:1: a token is longer than 4096 bytes"},
		{"", "\x00", "f:1:1: a token is longer than 4096 bytes"},
		{"4 1 3\n7 2 6\n0 5 8\n", "7", "f:4:1: a token is longer than 4096 bytes"},
		{"", title, "more than 1 MiB of titles"},
		{"", "one long title ", "more than 1 MiB of titles"},
	} {
		source := &endless{pattern: c.pattern}
		got := readAll(io.MultiReader(strings.NewReader(c.start), source), options(format.Auto), job{Workers: 1})
		if !strings.Contains(got.err, c.want) || source.taken.Load() > 2<<20 || len(got.boards) != min(len(c.start), 1) {
			t.Errorf("%.20q: %d boards and %q after %d bytes", c.pattern, len(got.boards), got.err, source.taken.Load())
		}
	}
	header := zstd.Header{WindowSize: 256 << 20}
	if got := readText(string(reference.Must(header.AppendTo(nil)))+"\x01\x00\x00", options(format.Auto)); !strings.Contains(got.err, "128 MiB") {
		t.Errorf("a huge zstd window gives %q", got.err)
	}
}

func TestADamagedArchiveIsBadInputAfterItsGoodBoards(t *testing.T) {
	r := reference.Random(1)
	_, want := randomBoards(r, threeByThree, 30_000)
	text := []byte(strings.Join(want, "\n"))
	for _, packed := range [][]byte{gzipped(text), zstded(text)} {
		flipped := slices.Clone(packed)
		flipped[len(flipped)-2] ^= 1
		for _, data := range [][]byte{packed[:len(packed)*2/3], flipped} {
			got := readAll(bytes.NewReader(data), options(format.Auto), job{Workers: 2})
			if n := len(got.boards); n < 1000 || !slices.Equal(got.boards, want[:n]) || !strings.Contains(got.err, " data is ") {
				t.Errorf("%d boards and %q", n, got.err)
			}
		}
	}
}

func TestParseBoard(t *testing.T) {
	for text, want := range map[string]string{
		"123804765": "3x3", "1 2 3 0": "2x2", "123/456/78x": "3x3", puzzle.Square(5).Ordered(7).String(): "5x5",
		"": "", "12345678": "", "1 2 3 4 5 0": "", "123456780 1": "", "1 123456780": "",
	} {
		if _, shape, problem := ParseBoard(text, puzzle.Shape{}, ""); (problem != nil) != (want == "") || problem == nil && shape.String() != want {
			t.Errorf("%q: %v, %v", text, shape, problem)
		}
	}
}

func TestOnlyZstdThatMayBeLargeAsksBeforeItsWindow(t *testing.T) {
	small := bytes.Repeat([]byte("413726058\n"), 100)
	large := bytes.Repeat(small, 1000)
	ofUnknownSize := reference.Must((&zstd.Header{WindowSize: 8 << 20}).AppendTo(nil))
	refusal := errors.New("not yet")
	for i, c := range []struct {
		data []byte
		asks bool
	}{{large, false}, {gzipped(large), false}, {zstded(small), false}, {zstded(large), true}, {ofUnknownSize, true}} {
		o := Options{BeforeLargeWindow: func() error { return refusal }}
		o.Format, _ = format.Named(format.Auto)
		if _, err := Open(bytes.NewReader(c.data), o); errors.Is(err, refusal) != c.asks {
			t.Errorf("input %d: %v", i, err)
		}
	}
}
