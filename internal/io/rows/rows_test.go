package rows

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/fastpath"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/sys/simd"
)

func splitAll(d Dialect, text []byte) (records [][]string) {
	for start := 0; start < len(text); {
		row, _ := d.Sample(text, start, true)
		var record []string
		for _, field := range row.Fields {
			record = append(record, strings.ReplaceAll(string(field), "\r\n", "\n"))
		}
		if row.End > start { // encoding/csv passes over empty lines
			records = append(records, record)
		}
		start = row.Next
	}
	return records
}

func FuzzCSVEqualsTheLibrary(f *testing.F) {
	for _, seed := range []string{"a,b\n1,\"x\"\"y\"\r\n\n\"two\nlines\",\n", "a\"b,\"c\"d\n\"open\nx,\"y\"\n", ",\n\"\""} {
		f.Add([]byte(seed), uint8(3))
	}
	r := reference.Random(1)
	for range 300 {
		text := make([]byte, 60)
		for i := range text {
			text[i] = "aaa,,\n\n\""[r.IntN(8)]
		}
		f.Add(text, uint8(r.IntN(30)))
	}
	f.Fuzz(func(t *testing.T, text []byte, blockSize uint8) {
		d := Dialect{Format: format.CSVRows, Delimiter: ',', LineEnd: '\n'}
		got := splitAll(d, text)
		library := csv.NewReader(bytes.NewReader(text))
		library.FieldsPerRecord = -1
		// The library takes one CR off a line, and this reader any number.
		if want, err := library.ReadAll(); err == nil && !bytes.Contains(text, []byte("\r\r")) && !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%q: got %q, want %q", text, got, want)
		}

		var inBlocks [][]string
		cutter := NewCutter(d, "f", 1)
		lines := int64(1)
		cut := func(block []byte, atEnd bool) {
			whole, at, _ := cutter.Cut(append([]byte("room"), block...), len("room"), d.Survey(block), atEnd)
			if at.Line != lines {
				t.Fatalf("%q: line %d is taken for %d", text, lines, at.Line)
			}
			inBlocks, lines = append(inBlocks, splitAll(d, whole)...), lines+d.lineEnds(whole)
		}
		for piece := range slices.Chunk(text, 1+int(blockSize)) {
			cut(piece, false)
		}
		if cut(nil, true); !slices.EqualFunc(got, inBlocks, slices.Equal) {
			t.Fatalf("%q: whole %q, in blocks %q", text, got, inBlocks)
		}
	})
}

func FuzzJSONEqualsTheLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"a":{"b":[1,-0.5e+3,true]},"c":"\u00e9\n"}`, `{"\u0061":{"b":1},"a":2}`, ` {"a" : {"b" : null } } `, `{"a":01}`, `{"a":1,}`, `[1]`, `{"a":"\x"}`, `{"a":1.}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		beyondJSON := bytes.ContainsAny(line, "\nNI") || !utf8.Valid(line) || isBlank(line)
		var row split
		newJSONSplitter(&Plan{Dialect: Dialect{Format: format.JSONRows, LineEnd: '\n'}, Paths: [][]string{{"a", "b"}}}).split(&row, line, 0, true)
		var outer, inner map[string]json.RawMessage
		valid := json.Unmarshal(line, &outer) == nil && outer != nil
		if beyondJSON || row.losesSync || row.problem == "" && !json.Valid(line) && json.Valid(bytes.TrimPrefix(line[:row.End+1], []byte("\ufeff"))) {
			return
		}
		_ = json.Unmarshal(outer["a"], &inner) // any other value has no b
		if found := row.fields[0]; valid != (row.problem == "") || valid && !bytes.Equal(line[found.Start:found.End], inner["b"]) {
			t.Fatalf("%q: %+v; the library finds %t and %q", line, row, valid, inner["b"])
		}
	})
}

func BenchmarkParse(b *testing.B) {
	const boards = 4096
	for kind, layout := range map[format.Rows]format.Layout{
		format.CSVRows:  {Open: "%d,", CellGap: " ", RowGap: " ", Close: ",%s\n", Blank: '0'},
		format.JSONRows: {Open: `{"id": %d, "board": [[`, CellGap: ", ", RowGap: "], [", Close: `]], "source": "%s"}` + "\n", Blank: '0'},
	} {
		b.Run(string(kind), func(b *testing.B) {
			r, shape := reference.Random(1), puzzle.Square(3)
			var text []byte
			for i := range boards {
				text = fmt.Appendf(text, string(layout.Append(nil, shape, reference.Shuffled(r, shape))), 1_000_000+i, "contest archive"[:3+i%4*3])
			}
			text = slices.Grow(text, fastpath.Slack)
			plan := &Plan{Dialect: Dialect{Format: kind, Delimiter: ',', LineEnd: '\n'}, Board: Column{First: 1, Count: 1}, Paths: [][]string{{"none"}, {"board"}}, Width: 3, Guesses: plainGuesses}
			parser := NewParser(plan, Options{Kernel: simd.Best(), KeepRows: true})
			var found cases.Collector
			for b.Loop() {
				found.Reset()
				parser.Start(text, firstLine)
				if parser.Parse(&found); cases.Number(found.Batches(), 0) != boards {
					b.Fatal("boards were lost")
				}
			}
			reference.ReportPerBoard(b, boards)
		})
	}
}
