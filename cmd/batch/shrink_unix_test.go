//go:build unix

package main

import (
	"strings"
	"testing"

	"batch/internal/reference"
)

// shrink returns the shrunk input, and checks that the runs are as few as promised.
func (s sandbox) shrink(input, command string, flags ...string) (small string, r result) {
	s.Helper()
	r = s.batch("", append([]string{"check", input, "--shrink", "small", "--run", "echo >> runs; " + command}, flags...)...)
	inputs := strings.Count(r.stdout, "FAIL ") + strings.Count(r.stdout, "ok   ")
	if runs := len(readFile(s.dir, "runs")); r.status != 1 || runs > inputs+200 {
		s.Fatalf("%d runs: %+v", runs, r)
	}
	return readFile(s.dir, "small"), r
}

func TestShrinkFindsTheFewestBoardsAndThenTheFewestMoves(t *testing.T) {
	const twice = "\n413\n726\n#58\n"
	some := newSandbox(t).ok("", "gen", "-n", "29", "--distance", "25..28")[len("29\n"):]
	others := newSandbox(t).ok("", "gen", "-n", "29", "--unsolvable")[len("29\n"):]
	for name, c := range map[string]struct{ command, answers, is string }{
		"one board":        {"batch solve | sed s/^6$/99/", "6\n", "1\n" + twice},
		"a crash":          {"batch solve | awk '{print} $1 + 0 > 3 {exit 1}'", "4\n", ""},
		"off its own path": {`cat > got; grep -qx '4#5' got && echo 99 || batch solve got; grep -qx 726 got && echo 99; true`, "2\n", "1\n\n123\n4#5\n786\n"},
		"a repeated board": {"batch solve --print csv | awk -F, 'NR > 1 {print seen[$1]++ ? 99 : $2 < 0 ? \"impossible\" : $2}'", "0\n0\n", "2\n\n123\n456\n78#\n\n123\n456\n78#\n"},
		"three boards":     {"batch solve | head -n 2", "0\n0\n0\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && name != "a repeated board" {
				t.Skip()
			}
			t.Parallel()
			s := newSandbox(t)
			s.write("in", "60\n"+twice+some+twice+others)
			small, r := s.shrink("in", c.command)
			s.ok(small, "validate", "-f", "boj11112")
			if s.ok(small, "solve") != c.answers || c.is != "" && small != c.is {
				t.Errorf("%s%+v", small, r)
			}
		})
	}
}

func TestShrinkKeepsTheInputsOwnSpelling(t *testing.T) {
	for _, c := range []struct{ flags, input, want string }{
		{"", "3\r\n1 2 3 4 5 6 7 x 8\r\n4 1 3 7 2 6 x 5 8\r\n1 2 3 4 5 6 7 8 x\r\n", "1\r\n1 2 3 4 x 6 7 5 8\r\n"},
		{"", "[\"123456708\", \"413726058\",\n \"123456780\"]", "[\"123406758\"]"},
		{"", "board,goal\n123456780,413726058\n123456780,123456780\n", "board,goal\n013426758,413726058\n"},
		{"", "id,goal,board,note\na,123456780,123456708,x\nb,413726058,123456780,y\nc,123456780,123456780,z\n", "id,goal,board,note\nb,413726058,013426758,y\n"},
		{"-f hdu3567 --print moves", "2\n12345678X\n413726X58\n12345678X\n12345678X\n", "1\nX13426758\n413726X58\n"},
		{"", "123456789abcde0f\n123456789abc0def\n123456789abcdef0\n", "123456789abc0def\n"},
		{"", "id,board\ra,123456708\rb,413726058\rc,123456780\r", "id,board\rb,123406758\r"},
		{"--blank 9", "2 1 2 3 4 5 6 7 9 8 4 1 3 7 2 6 9 5 8", "1 1 2 3 4 9 6 7 5 8"},
		{"", "1 2 3 4\n5 6 7 8\n9 10 11 12\n0 13 14 15\n", "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 0 14 15\n"},
	} {
		s := newSandbox(t)
		s.write("in", c.input)
		wrongFromTwoMovesOn := "batch solve " + c.flags + " | awk '{print $1 < 2 ? $1 : 99}'"
		if small, r := s.shrink("in", wrongFromTwoMovesOn, strings.Fields(c.flags)...); small != c.want {
			t.Errorf("%q: got %q, want %q\n%+v", c.input, small, c.want, r)
		}
	}
}

func TestLongShrinkStartsFromTheBestOfAllInputs(t *testing.T) {
	reference.Long(t)
	s := newSandbox(t)
	s.write("t/1.in", "867254301\n")
	s.write("t/2.in", "123456780\n")
	s.write("t/3.in", "123456780\n213546780\n867254301\n")
	s.write("t/4.in", "647850321\n")
	small, r := s.shrink("t", "sed -E 's/^(213546780|867254301|647850321)$/123456780/' | batch solve -q")
	if small != "213546780\n" || !containsAll(r.stdout, "(board 1 at small:1: 2 1 3 5 4 6 7 8 0)\nsmall is t/1.in, shrunk to 1 board in ", ": WA\n") {
		t.Errorf("%s%+v", small, r)
	}
}

func TestLongShrinkStopsAtItsLimitOfRuns(t *testing.T) {
	reference.Long(t)
	s := newSandbox(t)
	s.ok("", "gen", "-n", "300", "-o", "in")
	if small, r := s.shrink("in", "read count; test $count -lt 250"); !strings.HasPrefix(small, "25") || !strings.Contains(r.stdout, " in 200 more runs: RE\n") {
		t.Errorf("%.10s %+v", small, r)
	}
}
