package io

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/rows"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/sys/simd"
)

func hostileText(r *rand.Rand) (text string) {
	for range r.IntN(5) {
		text += pick(r, "a", "é", " ", ",", ";", "\t", `"`, `""`, "\n", "\r\n", `\`, "}", "{", "[", "#", "//", ":", "=1+1", "\x00", "0", "12", "goal")
	}
	return "t" + text
}

// randomTable returns a header and rows, each with its line end, as encoding/csv or encoding/json writes them.
func randomTable(r *rand.Rand, n int) (header string, lines, want []string) {
	shapes := pick(r, []puzzle.Shape{threeByThree}, []puzzle.Shape{puzzle.Square(4)}, []puzzle.Shape{threeByThree, {Rows: 2, Cols: 3}, {Rows: 3, Cols: 2}, puzzle.Square(5)})
	isJSON, hasGoals := r.IntN(3) == 0, r.IntN(4) == 0
	delimiter, crlf := pick(r, ',', ',', ';', '\t'), r.IntN(3) == 0
	spelling := format.Layout{CellGap: pick(r, " ", ",", ", "), RowGap: "/", Blank: '0'}
	if isJSON || r.IntN(2) == 0 {
		spelling.Open, spelling.CellGap, spelling.RowGap, spelling.Close = "[[", ",", "],[", "]]"
	}
	record := func(fields ...string) string {
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = delimiter, crlf
		reference.Check(w.WriteAll([][]string{fields}))
		return text.String()
	}
	for i := range n {
		shape := pick(r, shapes...)
		b, goal := reference.Shuffled(r, shape), reference.Shuffled(r, shape)
		board, other := string(spelling.Append(nil, shape, b)), hostileText(r)
		if want = append(want, b.String()); hasGoals {
			want[i] += " > " + goal.String()
			other = string(spelling.Append(nil, shape, goal))
		}
		if !isJSON {
			lines = append(lines, record(fmt.Sprint(i), hostileText(r), board, other))
			continue
		}
		object := map[string]any{"id": i, hostileText(r): map[string]any{"board": hostileText(r)}, "board": json.RawMessage(board), "goal": other}
		lines = append(lines, string(reference.Must(json.Marshal(object)))+"\n")
	}
	if !isJSON {
		header = record("id", "note", "board", "goal")
	}
	return header, lines, want
}

// rowsBack returns the text of every row, with a mark where new fields would go.
func rowsBack(text string, o Options, r *rand.Rand) string {
	o.KeepRows = true
	source := reference.Must(Open(dribble([]byte(text), r, 700), o))
	back := bytes.NewBuffer(source.Rows.Head)
	step := func(_ context.Context, b *cases.Batch, out *[]byte) (bool, error) {
		for _, row := range b.Rows {
			*out = slices.Concat(*out, b.Text[row.Start:row.End], []byte("\x01"), b.Text[row.End:row.Next])
		}
		return false, nil
	}
	reference.Check(Run(context.Background(), source, Job[[]byte]{Workers: 3, MaxBatch: puzzle.Lanes, NewStep: func() Step[[]byte] { return step }, Deliver: func(out *[]byte) error {
		back.Write(*out)
		*out = nil
		return nil
	}}))
	return back.String()
}

func TestHostileTablesComeBackWholeAtAnyBlockBoundary(t *testing.T) {
	fast := int64(0)
	for seed := range trials(t, 300) {
		r, o := reference.Random(seed), options(format.Auto)
		header, lines, want := randomTable(r, pick(r, 1, 3, 100))
		text := header + strings.Join(lines, "")
		o.Kernel, o.blockSize = simd.Best(), pick(r, 1+r.IntN(50), 1+r.IntN(3000))
		got := readAll(dribble([]byte(text), r, 700), o, job{Workers: 3})
		if got.err != "" || !slices.Equal(got.boards, want) {
			t.Fatalf("seed %d: %d of %d boards, %s, from %.400q", seed, len(got.boards), len(want), got.err, text)
		}
		fast += got.fast

		marked := header
		for _, line := range lines {
			end := len(strings.TrimSuffix(strings.TrimRight(line, "\r\n"), "}"))
			if header != "" {
				end = len(strings.TrimRight(line, "\r\n"))
			}
			marked += line[:end] + "\x01" + line[end:]
		}
		if back := rowsBack(text, o, r); back != marked {
			t.Fatalf("seed %d: got %q, want %q", seed, back, marked)
		}
		o.KeepGoing = seed%2 == 0
		checkSameAsPlain(t, damage(r, []byte(text)), o, seed)
	}
	if fast < 10*int64(trials(t, 300)) {
		t.Errorf("templates took only %d boards", fast)
	}
}

func TestDamageToOneRowNeverChangesAnothersAnswer(t *testing.T) {
	stops := uint64(0)
	for seed := range trials(t, 2000) {
		r, o := reference.Random(seed), options(format.Auto)
		o.KeepGoing = true
		header, lines, want := randomTable(r, 12)
		k := r.IntN(len(lines))
		// Damage that adds or frees a line end makes a row more.
		body := strings.TrimRight(lines[k], "\r\n")
		if strings.Contains(body, "\n") || k == 0 && header == "" {
			continue
		}
		at := r.IntN(len(body))
		lines[k] = body[:at] + pick(r, "", `"`, ",", "9", "}", "\\", "\xff") + lines[k][at+1:]
		got := readText(header+strings.Join(lines, ""), o)
		if strings.Contains(got.err, "a quote is likely missing") {
			stops++
			want = want[:len(got.boards)]
		} else if got.err != "" || len(got.boards) != len(want) {
			t.Fatalf("seed %d: %d answers, %s, with %q", seed, len(got.boards), got.err, lines[k:])
		}
		for i := range want {
			if i != k && got.boards[i] != want[i] {
				t.Fatalf("seed %d: %q changes row %d to %s, in %.400q", seed, lines[k], i+1, got.boards[i], header+strings.Join(lines, ""))
			}
		}
	}
	if stops > trials(t, 2000)/100 {
		t.Errorf("%d runs had to stop", stops)
	}
}

func TestRowLimitsRefuseAtOnce(t *testing.T) {
	for _, c := range []struct{ format, start, pattern, want string }{
		{"auto", "id,board\n1,413726058\n2,", "a", "f:3:1: a row is longer than 16 MiB"},
		{"auto", "id,board\n1,413726058\n2,\"", "a\"\"\n", "f:3:1: a row is longer than 16 MiB"},
		{"lines", "413726058\n", "1 ", "f:2:1: a row is longer than 16 MiB"},
		{"jsonl", `{"board":"413726058"}` + "\n" + `{"a":` + strings.Repeat("[", 100) + "\n", "{}\n", "f:2:1: board 2: its JSON is nested deeper than 100"},
	} {
		o, source := options(c.format), &endless{pattern: strings.Repeat(c.pattern, 1000)}
		o.KeepGoing = true
		got := readAll(multiReader(c.start, source), o, job{Workers: 2})
		if got.err != c.want || len(got.boards) != 1 || source.taken.Load() > rows.MaxRow+1<<20 {
			t.Errorf("%q: %d boards and %q after %d bytes", c.pattern, len(got.boards), got.err, source.taken.Load())
		}
	}
	long := `{"note":"` + strings.Repeat("a", rows.MaxRow-100) + `","board":"413726058"}` + "\n"
	if got := readText(long+long, options(format.Auto)); len(got.boards) != 2 {
		t.Errorf("rows just under the limit: %.200s", got.err)
	}
}

func TestARunOfLikeRowsHidesNoLateFault(t *testing.T) {
	for _, c := range []struct{ head, row, last, says string }{
		{"board,target\n", "413726058,not known\n", "413726058,123456780\n", "f:302:11: board 301: this field is named as a goal"},
		{"board,id\n413726058,0\n", "413726058,1,remark\n", "413726058,1,867254301\n", "f:303:1: board 302: it has 3 fields"},
		{"", `{"a":[{"goal":1}],"b":"413726058"}` + "\n", `{"a":[{"goal":123456780}],"b":"413726058"}`, "f:301:15: board 301: this field is named as a goal"},
		{"board,note\n", "413726058,\"a\nb\"\n", "413726055,c\n", "f:602:9: board 301:"},
	} {
		got := readText(c.head+strings.Repeat(c.row, 300)+c.last, options(format.Auto))
		if !strings.Contains(got.err, c.says) {
			t.Errorf("%q: got %q, want %q", c.row, got.err, c.says)
		}
	}
}

func TestWideRowsNeedNoHeader(t *testing.T) {
	row := "1," + strings.Repeat("a", 600_000) + ",413726058\n"
	if got := readText(row+row, options(format.Auto)); got.err != "" || len(got.boards) != 2 {
		t.Errorf("%v, %s", got.boards, got.err)
	}
}
