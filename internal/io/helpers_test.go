package io

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/sniff"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/reference"
)

func options(name string) Options {
	f, _ := format.Named(name)
	return Options{Options: sniff.Options{Name: "f", Format: f, Shape: f.Shape}}
}

var threeByThree = puzzle.Square(3)

func isLong(t *testing.T) bool { return strings.HasPrefix(t.Name(), "TestLong") }

// trials returns the full amount under TestLongTrials, and otherwise a tenth.
func trials(t *testing.T, full uint64) uint64 {
	if isLong(t) {
		return full
	}
	return full / 10
}

func TestLongTrials(t *testing.T) {
	reference.Long(t)
	for name, test := range map[string]func(*testing.T){
		"fast paths":    TestFastPathsEqualThePlainScanner,
		"regular files": TestRegularFilesKeepTheFastPathWhateverTheirSpelling,
		"pairs":         TestPairsAndSerialNumbersHaveAFastPath,
		"layouts":       TestRandomSizesAndLayoutsNeedNoFlag,
		"memory":        TestMemoryStaysFlat,
		"reading back":  TestWhateverIsWrittenReadsBack,
		"damaged cell":  TestOneDamagedCellGivesAnErrorOrOnlyTrueAnswers,
		"pieces":        TestAnyPiecesGiveTheFilesAnswersOrAnError,
		"documents":     TestDocumentsComeBackWholeOrAreRefused,
		"spellings":     TestAnySpellingGivesTheCleanBoards,
		"limits":        TestLimitsRefuseAtOnce,
		"keep going":    TestKeepGoingNeverShiftsAnAnswer,
		"tables":        TestHostileTablesComeBackWholeAtAnyBlockBoundary,
		"damaged row":   TestDamageToOneRowNeverChangesAnothersAnswer,
	} {
		t.Run(name, test)
	}
}

// outcome is all that can be seen of a reading.
type outcome struct {
	boards []string // "invalid" for a bad one, and "board > goal" for a pair
	shapes []puzzle.Shape
	detail []string // numbers, lines and faults
	notes  string
	err    string
	fast   int64
}

// job says how many workers read, and in batches of what size.
type job struct {
	Workers, MaxBatch int
	IsBrief           bool
}

func readAll(r io.Reader, o Options, j job) (out outcome) {
	source, err := Open(r, o)
	if err == nil {
		out.detail = []string{fmt.Sprint(source.Shape, source.HashBlank)}
		err = Run(context.Background(), source, listing(j, func(part *outcome) error {
			out.boards, out.shapes = append(out.boards, part.boards...), append(out.shapes, part.shapes...)
			out.detail = append(out.detail, part.detail...)
			return nil
		}))
		out.fast, out.notes = source.fast.Load(), fmt.Sprint(append(source.Notes, source.TextNotes()...))
	}
	if err != nil {
		out.err = err.Error()
	}
	return out
}

func listing(j job, deliver func(*outcome) error) Job[outcome] {
	return Job[outcome]{Workers: j.Workers, MaxBatch: j.MaxBatch, IsBrief: j.IsBrief, NewStep: func() Step[outcome] { return listBoards }, Deliver: func(part *outcome) error {
		defer func() { *part = outcome{} }()
		return deliver(part)
	}}
}

func listBoards(_ context.Context, b *cases.Batch, out *outcome) (full bool, err error) {
	if b.Fault != nil {
		out.boards, out.shapes = append(out.boards, "invalid"), append(out.shapes, puzzle.Shape{})
		out.detail = append(out.detail, b.Fault.Error())
	}
	var room cases.Cells
	for i := range b.Len {
		text := b.Board(&room, i).String()
		if b.HasGoals() {
			text += " > " + b.Goal(&room, i).String()
		}
		out.boards, out.shapes = append(out.boards, text), append(out.shapes, b.ShapeOf(i))
		if n := b.First + int64(i); n < 100 || n%100 == 0 {
			out.detail = append(out.detail, fmt.Sprint(n, b.Line(i)))
		}
	}
	return len(out.boards) > 1000, nil
}

func readText(text string, o Options) outcome {
	return readAll(strings.NewReader(text), o, job{Workers: 2})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// dribble returns stored data in pieces of random sizes.
func dribble(data []byte, r *rand.Rand, most int) io.Reader {
	return struct {
		io.Reader
		io.ReaderAt
	}{Reader: piped(data, r, most)}
}

// piped is dribble from a writer that may be waiting for answers.
func piped(data []byte, r *rand.Rand, most int) io.Reader {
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
		Blank:   pick(r, []byte(syntax.Blanks)...),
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
			if text = append(text, c); syntax.ClassOf[c] == syntax.Separator && r.IntN(int(strayEvery)) == 0 {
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
		text = []byte(before + pick(r, "", "1", "9", "0", "#", "O", "\n", "\r", " ", "\xb1", "\xe3\x80", "\x1a", "\ufeff", "12", "\n2\n\n", "\x00",
			"//", "\n//", " # note", " // note", "\nCase 1: ", ":", "-", ".0", "\n\n") + after)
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

func multiReader(start string, rest io.Reader) io.Reader {
	return io.MultiReader(strings.NewReader(start), rest)
}
