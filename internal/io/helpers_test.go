package io

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"unicode/utf16"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/reference"
)

func options(name string) Options {
	f, _ := format.Named(name)
	return Options{Format: f, Shape: f.Shape}
}

// outcome is all that can be seen of a reading.
type outcome struct {
	boards []string // "invalid" for a bad one
	detail []string // numbers, lines and faults
	err    string
	fast   int64
}

func readAll(r io.Reader, o Options, job Job) (out outcome) {
	source, err := Open(r, "f", o)
	if err == nil {
		out.detail = []string{fmt.Sprint(source.Shape, source.HashBlank)}
		job.NewStep = func() Step { return listBoards }
		job.Deliver = func(batches []Batch, text []byte) error {
			out.boards = append(out.boards, strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")...)
			for _, b := range batches {
				if b.Len == 0 {
					out.detail = append(out.detail, b.Fault.Error())
				}
				for i := range b.Len {
					if n := b.First + int64(i); n < 100 || n%100 == 0 {
						out.detail = append(out.detail, fmt.Sprint(n, b.Line(i)))
					}
				}
			}
			return nil
		}
		err = source.Run(context.Background(), job)
		out.fast = source.splicer.fastSum
	}
	if err != nil {
		out.err = err.Error()
	}
	return out
}

func listBoards(_ context.Context, b *Batch, text []byte) ([]byte, error) {
	if b.Len == 0 {
		return append(text, "invalid\n"...), nil
	}
	board := make(puzzle.Board, b.Cells)
	for i := range b.Len {
		b.Get(board, i)
		text = append(board.Append(text, ' '), '\n')
	}
	return text, nil
}

func readText(text string, o Options) outcome {
	return readAll(strings.NewReader(text), o, Job{Workers: 2})
}

// dribble returns data in pieces of random sizes, as a pipe might.
func dribble(data []byte, r *rand.Rand, most int) io.Reader {
	rest := bytes.NewReader(data)
	return readerFunc(func(p []byte) (int, error) { return rest.Read(p[:min(len(p), 1+r.IntN(most))]) })
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomBoards(r *rand.Rand, shape puzzle.Shape, n int) (boards []puzzle.Board, listed []string) {
	for range n {
		boards = append(boards, reference.Shuffled(r, shape))
		listed = append(listed, boards[len(boards)-1].String())
	}
	return boards, listed
}

// randomLayout returns one of the allowed ways to write a board.
func randomLayout(r *rand.Rand, shape puzzle.Shape) format.Layout {
	end := pick(r, "\n", "\n", "\r\n", "\r", "\r\r\n", " \n")
	l := format.Layout{
		CellGap: pick(r, " ", " ", "", ",", "\t", ", ", ";", "|", "\u00a0", "\u3000", `","`, "     ", end),
		RowGap:  pick(r, end, end, " ", "/", "],[", "', '"),
		Open:    pick(r, "", "", end, "[[", "(", " "),
		Close:   pick(r, end, end, "]]"+end, end+end, " "),
		Blank:   pick(r, []byte(blankSpellings)...),
	}
	if l.CellGap == "" && r.IntN(2) == 0 {
		l.RowGap = ""
	}
	return l.For(shape)
}

// spell writes boards in a layout that changes, or has stray separators, now and then.
func spell(r *rand.Rand, shape puzzle.Shape, boards []puzzle.Board) (text []byte) {
	layout, changeEvery, strayEvery := randomLayout(r, shape), pick(r, 1, 10, 100, 1e9, 1e9), pick(r, 3, 500, 1e9, 1e9)
	for _, b := range boards {
		if r.IntN(int(changeEvery)) == 0 {
			layout = randomLayout(r, shape)
		}
		for _, c := range layout.Append(nil, shape, b) {
			if text = append(text, c); classOf[c] == separator && r.IntN(int(strayEvery)) == 0 {
				text = append(text, pick(r, " ", "\n", "\r", "\t", ",")...)
			}
		}
	}
	return text
}

// damage changes, drops, adds or repeats a few bytes.
func damage(r *rand.Rand, text []byte) []byte {
	for range r.IntN(4) {
		if len(text) == 0 {
			break
		}
		at := r.IntN(len(text))
		before, after := string(text[:at]), string(text[min(len(text), at+r.IntN(3)):])
		text = []byte(before + pick(r, "", "1", "9", "0", "#", "O", "\n", "\r", " ", "\xb1", "\xe3\x80", "\x1a", "\ufeff", "12", "\n2\n\n", "\x00") + after)
	}
	return text
}

func inUTF16(text []byte, bigEndian bool) (encoded []byte) {
	for _, unit := range utf16.Encode([]rune("\ufeff" + string(text))) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return encoded
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	reference.Must(w.Write(data))
	reference.Check(w.Close())
	return packed.Bytes()
}

var zstdEncoder = reference.Must(zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1)))

func zstded(data []byte) []byte { return zstdEncoder.EncodeAll(data, nil) }
