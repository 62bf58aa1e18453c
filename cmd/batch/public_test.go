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
	return sandbox{t, reference.PublicData(t, folder), t.TempDir()}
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

func checkDepthCounts(s sandbox) {
	for _, file := range list(s.dir) {
		size, start, _ := strings.Cut(strings.TrimSuffix(file, ".tsv"), "-")
		shape := reference.Must(puzzle.ParseShape(size))
		if shape.Cells() > 12 {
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
func TestDepthCounts(t *testing.T) { checkDepthCounts(publicSandbox(t, "depth-counts")) }

func TestKorf(t *testing.T) {
	s := publicSandbox(t, "korf100")
	checkLengths(s, "numbered-crlf.txt", "-f", "korf")
	checkLengths(s, "boards.txt", "-f", "korf")
	checkLengths(s, "boards.blank-last.txt")
}

func TestLongHardestPublicBoards(t *testing.T) {
	reference.Long(t)
	s := publicSandbox(t, "fifteen-80")
	checkLengths(s, "boards.txt")
	s.dir = reference.PublicData(t, "princeton")
	checkExpected(s, "princeton", 37, 80)
}
