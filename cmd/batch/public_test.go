package main

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"batch/internal/puzzle"
	"batch/internal/reference"
)

func publicSandbox(t *testing.T, folder string) sandbox {
	if testing.Short() {
		t.Skip()
	}
	return sandbox{t, reference.PublicData(t, folder), sharedCache}
}

func TestJudgeSamples(t *testing.T) {
	s := publicSandbox(t, "judge-samples")
	renamed := map[string]string{"aoj": "aoj-alds1-13", "gvu": "auto", "luogu": "luogu1379"}
	for _, input := range reference.Must(filepath.Glob(filepath.Join(s.dir, "*.in"))) {
		stem := strings.TrimSuffix(filepath.Base(input), ".in")
		name, _, _ := strings.Cut(stem, "-")
		if renamed[name] != "" {
			name = renamed[name]
		}
		s.ok("", "check", "-f", name, "--optimal", input, stem+".out")
		// Some judges print another of the shortest paths.
		got, want := s.ok("", "solve", "-f", name, input), readFile(s.dir, stem+".out")
		if got != want && (len(got) != len(want) || strings.Trim(want, "dlru") != "\n") {
			t.Errorf("%s: got %q, want %q", stem, got, want)
		}
	}
}

// checkExpected solves the files that expected.tsv lists with moves in a range.
func checkExpected(s sandbox, format string, low, high int) {
	for _, row := range strings.Split(strings.TrimSpace(readFile(s.dir, "expected.tsv")), "\n")[1:] {
		fields := strings.Fields(row)
		want := fields[len(fields)-1]
		if moves, _ := strconv.Atoi(want); moves < low || moves > high {
			continue
		}
		if r := s.batch("", "solve", "-f", format, fields[0]); r.stdout != want+"\n" && (want != "invalid" || r.status != 3) {
			s.Errorf("%s: got %+v, want %s", fields[0], r, want)
		}
	}
}

func checkLengths(s sandbox, input string, args ...string) {
	if got, want := s.ok("", append([]string{"solve", input}, args...)...), readFile(s.dir, "lengths.txt"); got != want {
		s.Errorf("%s: got %q, want %q", input, got, want)
	}
}

func checkDepthCounts(s sandbox, maxCells int) {
	for _, file := range list(s.dir) {
		size, start, _ := strings.Cut(strings.TrimSuffix(file, ".tsv"), "-")
		shape := reference.Must(puzzle.ParseShape(size))
		if shape.Cells() > maxCells {
			continue
		}
		goal := map[string]string{"corner": "standard", "side": "123456708", "centre": "snail"}[start]
		for _, turned := range []puzzle.Shape{shape, {Rows: shape.Cols, Cols: shape.Rows}} {
			if s.ok("", "levels", "--size", turned.String(), "--goal", goal) != readFile(s.dir, file) {
				s.Errorf("the levels of %v differ from %s", turned, file)
			}
		}
	}
}

func TestPrinceton(t *testing.T)   { checkExpected(publicSandbox(t, "princeton"), "princeton", -1, 36) }
func TestSchool42(t *testing.T)    { checkExpected(publicSandbox(t, "npuzzle-42"), "npuzzle42", -1, 80) }
func TestDepthCounts(t *testing.T) { checkDepthCounts(publicSandbox(t, "depth-counts"), 10) }

func TestKorf(t *testing.T) {
	s := publicSandbox(t, "korf100")
	checkLengths(s, "numbered-crlf.txt", "-f", "korf")
}

func TestLongHardestPublicBoards(t *testing.T) {
	reference.Long(t)
	s := publicSandbox(t, "fifteen-80")
	checkLengths(s, "boards.txt")
	s.dir = reference.PublicData(t, "princeton")
	checkExpected(s, "princeton", 37, 80)
	s.dir = reference.PublicData(t, "korf100")
	checkLengths(s, "boards.txt", "-f", "korf")
	checkLengths(s, "boards.blank-last.txt")
}

func TestDeepCubeAPathsNameTheTile(t *testing.T) {
	s := publicSandbox(t, "deepcubea")
	args := []string{"check", "5x5.boards.txt", "5x5.paths.txt", "--lines", "--any-length"}
	if report := s.ok("", append(args, "--notation", "tile")...); !strings.Contains(report, "496 boards, all right") {
		t.Error(report)
	}
	if r := s.batch("", args...); r.status != 1 || !strings.Contains(r.stdout, "496 wrong answers") {
		t.Errorf("%+v", r)
	}
}

func checkFirstLevels(s sandbox, depths map[string]int) {
	for file, depth := range depths {
		size, _, _ := strings.Cut(file, "-")
		goal := "standard"
		if strings.Contains(file, "side") {
			goal = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15"
		}
		want := strings.Join(strings.SplitAfter(readFile(s.dir, file), "\n")[:depth+1], "")
		if got := s.ok("", "levels", "--size", size, "--goal", goal, "--max-depth", strconv.Itoa(depth)); got != want {
			s.Errorf("%s: got %q", file, got)
		}
	}
}

func TestFirstLevels(t *testing.T) {
	checkFirstLevels(publicSandbox(t, "depth-counts"), map[string]int{
		"5x5-corner-first33.tsv": 15, "2x7-corner.tsv": 22, "2x8-corner.tsv": 22, "3x5-corner.tsv": 18, "4x4-corner.tsv": 17, "4x4-side.tsv": 17,
	})
}

func TestLongDepthCounts(t *testing.T) {
	reference.Long(t)
	checkDepthCounts(publicSandbox(t, "depth-counts"), 12)
	checkFirstLevels(publicSandbox(t, "depth-counts"), map[string]int{"5x5-corner-first33.tsv": 22})
}

func TestLongOblongBoards(t *testing.T) {
	reference.Long(t)
	s := publicSandbox(t, "race")
	for _, size := range []string{"2x7", "3x5", "2x8"} {
		if s.ok("", "solve", "--size", size, size+".txt") != readFile(s.dir, size+".lengths.txt") {
			t.Errorf("the lengths of %s differ", size)
		}
	}
	path := s.ok("", "solve", "--size", "2x7", "--print", "path", "2x7-deepest.txt")
	s.ok(path, "check", "--size", "2x7", "--any-length", "2x7-deepest.txt", "-")
	if len(path) != 108+1 || s.ok("", "solve", "--size", "2x7", "2x7-deepest.txt") != "108\n" {
		t.Errorf("the deepest 2x7 board has the path %q", path)
	}
}
