package io

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/reference"
)

// written returns a file as gen and convert write it.
func written(f format.Format, shape puzzle.Shape, boards []puzzle.Board) []byte {
	file := bytes.NewBuffer(f.AppendHead(nil, shape, int64(len(boards))))
	w, finish := f.Enclose(file)
	for _, b := range boards {
		var goal puzzle.Board
		if f.Paired {
			goal = shape.Ordered(0)
		}
		reference.Must(w.Write(f.AppendCase(nil, shape, b, goal)))
	}
	reference.Check(finish())
	return file.Bytes()
}

// nearlySorted returns boards whose first rows are often a smaller board, or a size.
func nearlySorted(r *rand.Rand, shape puzzle.Shape, n int) (boards []puzzle.Board, listed []string) {
	for range n {
		b := shape.Ordered(0)
		top := b[:pick(r, shape.Cells(), shape.Cols*(2+r.IntN(shape.Rows-1)))]
		r.Shuffle(len(top), func(i, j int) { top[i], top[j] = top[j], top[i] })
		boards, listed = append(boards, b), append(listed, b.String())
	}
	return boards, listed
}

func TestWhateverIsWrittenReadsBack(t *testing.T) {
	for seed := range trials(t, 1500) {
		r := reference.Random(seed)
		f, shape := pick(r, format.All()...), puzzle.Shape{Rows: 2 + r.IntN(4), Cols: 2 + r.IntN(4)}
		n := pick(r, 1, 1, 2, 3, 5, 12)
		if f.Header == format.Side {
			n, shape.Cols = 1, shape.Rows
		}
		boards, want := nearlySorted(r, shape, n)
		text := written(f.ForWriting(shape), shape, boards)
		for i := range want {
			if f.Paired {
				want[i] += " > " + shape.Ordered(0).String()
			}
		}

		named := options(f.Name)
		named.Shape = shape
		strict := named
		strict.Format, strict.Strict = f.ForWriting(shape), true
		ways := []Options{named, strict}
		if showsSize := shape.IsSquare() || f.Layout.For(shape).RowGap != f.Layout.For(shape).CellGap; showsSize && !f.Paired && f.Header != format.Side {
			ways = append(ways, options(format.Auto))
		}
		for _, o := range ways {
			if got := readText(string(text), o); got.err != "" || !slices.Equal(got.boards, want) || got.shapes[0] != shape {
				t.Fatalf("seed %d: %s at %v, read as %s: %q, %s, from %q", seed, f.Name, shape, o.Format.Name, got.boards, got.err, text)
			}
		}
	}
}

// ordinaryStyles each spell board i, below a head.
var ordinaryStyles = []struct{ head, each, cellGap, rowGap string }{
	{"", "B\n", " ", " "},
	{"", "B\n", "", ""},
	{"", "B\n\n", " ", "\n"},
	{"", "B\n", ",", "\n"},
	{"N\n", "\nB\n", "", "\n"},
	{"Week three\n\n", "Puzzle I\nB\n\n", " ", "\n"},
	{"", "Test case I: B\n", " ", " "},
	{"", "The next of the boards: B\n", "", "/"},
	{"", "I. B\n", " ", " "},
	{"", "[[B]]\n", ", ", "], ["},
	{"id,board,note\n", "I,B,easy\n", " ", "/"},
	{"| board | id |\n|---|---|\n", "| B | I |\n", " ", " "},
	{"", "name,B\n", " ", " "},
	{"", `{"id": I, "board": [[B]]}` + "\n", ", ", "], ["},
	{"", "{\n \"board\": [B]\n}\n", ",\n", ",\n"},
}

// ordinaryFile returns a text, its boards, and where each cell is written.
func ordinaryFile(r *rand.Rand, shape puzzle.Shape) (text string, want []string, cells [][]int) {
	style := pick(r, ordinaryStyles...)
	boards, want := nearlySorted(r, shape, pick(r, 2, 3, 12, 30))
	text = strings.ReplaceAll(style.head, "N", fmt.Sprint(len(boards)))
	layout := format.Layout{CellGap: style.cellGap, RowGap: style.rowGap, Blank: '0'}.For(shape)
	cell := regexp.MustCompile(map[bool]string{true: `\d`, false: `\d+`}[shape.OneDigit()])
	for i, b := range boards {
		before, after, _ := strings.Cut(strings.ReplaceAll(style.each, "I", fmt.Sprint(i+1)), "B")
		text += before
		spelled := string(layout.Append(nil, shape, b))
		for _, at := range cell.FindAllStringIndex(spelled, -1) {
			cells = append(cells, []int{len(text) + at[0], len(text) + at[1]})
		}
		text += spelled + after
	}
	return text, want, cells
}

func TestOneDamagedCellGivesAnErrorOrOnlyTrueAnswers(t *testing.T) {
	for seed := range trials(t, 1000) {
		r, o := reference.Random(seed), options(format.Auto)
		shape := pick(r, threeByThree, threeByThree, puzzle.Square(4))
		text, want, cells := ordinaryFile(r, shape)
		if got := readText(text, o); got.err != "" || !slices.Equal(got.boards, want) {
			t.Fatalf("seed %d: %q, %s, from %q", seed, got.boards, got.err, text)
		}
		at := pick(r, pick(r, cells[:shape.Cells()]...), pick(r, cells...))
		cell := text[at[0]:at[1]]
		text = text[:at[0]] + pick(r, "", "", cell+" "+cell, fmt.Sprint(r.IntN(shape.Cells()+1)), "O", "?", "#N/A", "NaN") + text[at[1]:]
		o.KeepGoing = seed%2 == 0
		got := readText(text, o)
		if isRefused := got.err != "" || slices.Contains(got.boards, "invalid"); !isRefused && !slices.Equal(got.boards, want) {
			t.Fatalf("seed %d: %q with no error, from %q", seed, got.boards, text)
		}
	}
}

func TestAnyPiecesGiveTheFilesAnswersOrAnError(t *testing.T) {
	refused := uint64(0)
	for seed := range trials(t, 300) {
		r, o := reference.Random(seed), options(format.Auto)
		text, _, _ := ordinaryFile(r, puzzle.Shape{Rows: 2 + r.IntN(3), Cols: 2 + r.IntN(3)})
		data := pick(r, []byte(text), damage(r, []byte(text)))
		file := readText(string(data), o)
		lines := bytes.SplitAfter(data, []byte("\n"))
		byLine := readerFunc(func(p []byte) (n int, err error) {
			if n, err = bytes.NewReader(lines[0]).Read(p); len(lines) > 1 {
				lines = lines[1:]
			} else {
				lines[0] = nil
			}
			return n, err
		})
		got := readAll(pick(r, piped(data, r, 7), io.Reader(byLine)), o, job{Workers: 2})
		switch {
		case got.err != "" && file.err == "":
			refused++
		case got.err == "" && (file.err != "" || !slices.Equal(got.boards, file.boards) || !slices.Equal(got.shapes, file.shapes)):
			t.Fatalf("seed %d: %q from a pipe, but %q and %q from the file %q", seed, got.boards, file.boards, file.err, data)
		}
	}
	if refused > trials(t, 300)/20 {
		t.Errorf("%d pipes were refused", refused)
	}
}

func TestDocumentsComeBackWholeOrAreRefused(t *testing.T) {
	for seed := range trials(t, 300) {
		r, o := reference.Random(seed), options(format.Auto)
		boards, want := randomBoards(r, pick(r, threeByThree, puzzle.Square(4)), pick(r, 1, 2, 90))
		var list []any
		for i, b := range boards {
			list = append(list, map[string]any{"id": i, "board": b.String(), "note": hostileText(r), "zero": 0})
		}
		document := pick(r, any(list), any(map[string]any{"about": []int{1, 2}, "list": list, "version": 2}))
		text := string(pick(r, reference.Must(json.Marshal(document)), reference.Must(json.MarshalIndent(document, "", "  "))))
		o.blockSize = pick(r, 1+r.IntN(50), 4096)
		if got := readAll(dribble([]byte(text), r, 700), o, job{Workers: 3}); got.err != "" || !slices.Equal(got.boards, want) {
			t.Fatalf("seed %d: %d of %d boards, %s, from %.400q", seed, len(got.boards), len(want), got.err, text)
		}
		back := rowsBack(text, o, r)
		if strings.ReplaceAll(back, "\x01", "") != text || strings.Count(strings.ReplaceAll(back, ": ", ":"), `"zero":0`+"\x01") != len(want) {
			t.Fatalf("seed %d: got %q from %q", seed, back, text)
		}
		cut := text[:1+r.IntN(len(text)-1)]
		if got := readText(cut, o); got.err == "" || !slices.Equal(got.boards, want[:len(got.boards)]) {
			t.Fatalf("seed %d: %q and %q, from %q", seed, got.boards, got.err, cut)
		}
	}
}
