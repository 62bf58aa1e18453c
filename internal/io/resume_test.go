package io

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"batch/internal/format"
	"batch/internal/io/syntax"
	"batch/internal/reference"
	"batch/internal/sys/simd"
)

var lineLayouts = []format.Layout{
	{CellGap: " ", RowGap: "\n", Close: "\n", Blank: '0'},
	{Open: "\n", RowGap: "\n", Close: "\n", Blank: '#'},
	{RowGap: "\n", Close: "\n", Blank: '#'},
	{CellGap: ",", RowGap: ",", Close: "\n", Blank: 'x'},
	{Close: "\n", Blank: '0'},
}

// spoil makes one board's text bad. The first kinds keep its lines, and so a safe place to resume.
func spoil(r *rand.Rand, text string, kind int) string {
	at := r.IntN(len(text))
	for !syntax.IsCell(text[at]) {
		at = r.IntN(len(text))
	}
	lines := strings.SplitAfter(text, "\n")
	row := strings.Count(text[:at], "\n")
	switch kind {
	case 0:
		return text[:at] + string('1'+syntax.TileOf[text[at]]%8) + text[at+1:]
	case 1:
		return text[:at] + pick(r, "9", "O", "?") + text[at+1:]
	case 2:
		return text[:at] + text[at+1:]
	case 3:
		return text[:at] + "5" + text[at:]
	case 4:
		return strings.Join(slices.Delete(lines, row, row+1), "")
	}
	return strings.Join(slices.Insert(lines, row, lines[row]), "")
}

const keepsLines = 4

func checkNeverShifts(t *testing.T, seed uint64) {
	t.Helper()
	r, o := reference.Random(seed), options("boj1525")
	o.KeepGoing, o.Kernel = true, simd.Best()
	boards, want := randomBoards(r, threeByThree, 40)
	layout, kinds := pick(r, lineLayouts...), pick(r, keepsLines, 6)
	// Like boards in bare rows read as well after a count, so the count rules would decide.
	if r.IntN(6) == 0 && layout != lineLayouts[2] {
		boards, want = slices.Repeat(boards[:1], 40), slices.Repeat(want[:1], 40)
	}
	if layout.RowGap != "\n" {
		kinds = keepsLines // a lost line is a lost board
	}
	text := ""
	if layout.Open != "" {
		text = fmt.Sprintln(len(boards))
	}
	for i, b := range boards {
		written := string(layout.Append(nil, threeByThree, b))
		// Bad boards that lose or gain lines are kept apart: together they can make good ones.
		if kind := r.IntN(kinds); i%10 == 5 || kinds == keepsLines && i > 0 && r.IntN(10) == 0 {
			written, want[i] = spoil(r, written, kind), "invalid"
		}
		text += written
	}
	got := readText(text, o)
	for i, board := range got.boards {
		if i < len(want) && board != want[i] && want[i] == "invalid" && kinds > keepsLines {
			return // the lines left happen to make a board, which nothing can tell from a good one
		}
		if i >= len(want) || board != want[i] {
			t.Fatalf("seed %d: answer %d is for %s, in %q", seed, i+1, board, text)
		}
	}
	if stopped := got.err != ""; stopped && (kinds == keepsLines || layout.Open != "") || !stopped && len(got.boards) != len(want) {
		t.Fatalf("seed %d: %d answers, then %q, in %q", seed, len(got.boards), got.err, text)
	}
}

func TestKeepGoingNeverShiftsAnAnswer(t *testing.T) {
	for seed := range trials(t, 2500) {
		checkNeverShifts(t, seed)
	}
}

func TestKeepGoingThroughNothingButBadBoards(t *testing.T) {
	r, o := reference.Random(1), options(format.Auto)
	o.KeepGoing = true
	boards, _ := randomBoards(r, threeByThree, 3000)
	for _, layout := range lineLayouts {
		var text strings.Builder
		for _, b := range boards {
			text.WriteString(spoil(r, string(layout.Append(nil, threeByThree, b)), 0))
		}
		if got := readText(text.String(), o); got.err != "" || !slices.Equal(got.boards, slices.Repeat([]string{"invalid"}, len(boards))) {
			t.Errorf("%+q: %d answers, then %q", layout, len(got.boards), got.err)
		}
	}
}

func TestKeepGoingResumesOrStops(t *testing.T) {
	const a, b = "4 1 3 7 2 6 0 5 8", "8 6 7 2 5 4 3 0 1"
	for _, c := range []struct {
		text  string
		want  []string
		stops bool
	}{
		{"4 1 3 7 2 6 0 5\n" + b + "\n" + a + "\n", []string{"invalid", b, a}, false},
		{a + " 1\n" + b + "\n" + a + "\n", []string{"invalid", b, a}, false},
		{a + "\nnot a board\n" + b, []string{a, "invalid", b}, false},
		{"413726058 413726055 867254301", []string{a, "invalid", b}, false},
		{"413726055\n867254301\n", []string{"invalid", b}, false},
		{"12345678\n867254301\n", []string{"invalid", b}, false},
		{"1 2 3\n4 5\n", []string{"invalid"}, false},
		{a + " 1 1 1 1 1 1 1 1 1 " + b, []string{a, "invalid"}, true},
		{a + "\n" + a + " " + b + "\n" + a + "\n", []string{a, "invalid"}, true},
		{a + "\n4 1 3\n7 7 6\n0 5 8\n" + b + "\n", []string{a, "invalid"}, true},
	} {
		o := options(format.Auto)
		o.KeepGoing = true
		if got := readText(c.text, o); !slices.Equal(got.boards, c.want) || strings.Contains(got.err, "stopping") != c.stops {
			t.Errorf("%q: %q, then %q", c.text, got.boards, got.err)
		}
	}
}

func FuzzKeepGoingNeverShifts(f *testing.F) {
	f.Add(uint64(1))
	f.Fuzz(checkNeverShifts)
}
