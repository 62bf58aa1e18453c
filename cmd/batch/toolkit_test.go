package main

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"batch/internal/format"
)

// smallSets lists arguments for a small set in every format, and at every kind of size.
func smallSets() (sets [][2][]string) {
	for _, f := range format.All()[1:] {
		generate := []string{"-n", "6"}
		if f.Header == format.Side {
			generate = nil
		}
		if f.Name == "korf" {
			generate = append(generate, "--scramble", "30")
		}
		if !testing.Short() || f.Shape.Cells() < 16 {
			sets = append(sets, [2][]string{{"-f", f.Name}, generate})
		}
	}
	if testing.Short() {
		return sets
	}
	return append(sets,
		[2][]string{{"--size", "2x5", "--goal", "snail"}, {"-n", "4", "--distance", "30..40"}},
		[2][]string{{"-f", "hdu1043", "--size", "4x3"}, {"-n", "4"}},
		[2][]string{{"-f", "aoj-alds1-13", "--size", "4x4"}, {"-n", "4"}},
		[2][]string{{"-f", "boj11112", "--size", "5x4"}, {"-n", "4", "--scramble", "20"}},
		[2][]string{{"-f", "npuzzle42", "--size", "10x10"}, {"--scramble", "12"}},
	)
}

func TestGenValidateSolveAndCheckAgree(t *testing.T) {
	s := newSandbox(t)
	for _, set := range smallSets() {
		with := func(args ...string) []string { return slices.Concat(args, set[0]) }
		s.ok("", append(with("gen", "--seed", "3", "-o", "a.in"), set[1]...)...)
		s.ok("", with("validate", "a.in")...)
		answers := s.ok("", with("solve", "a.in")...)
		s.ok(answers, with("check", "a.in", "-", "--exact", "--optimal")...)

		lines := strings.SplitAfter(answers, "\n")
		for i, line := range lines {
			if len(line) <= 1 || testing.Short() && i > 0 {
				continue
			}
			// One more digit or move spoils a number, a path and a word alike.
			wrong := slices.Clone(lines)
			if wrong[i] = line[:len(line)-1] + "2\n"; strings.Trim(strings.ToLower(line), "dlru") == "\n" {
				wrong[i] = line[:len(line)-1] + "u\n"
			}
			r := s.batch(strings.Join(wrong, ""), with("check", "a.in", "-")...)
			if r.status != 1 || !strings.HasPrefix(r.stdout, fmt.Sprintf("<stdin>:%d: ", i+1)) || !strings.Contains(r.stdout, " 1 wrong answer ") {
				t.Errorf("%v, with line %d as %q: %+v", set, i+1, wrong[i], r)
			}
		}
	}
}

func TestCheckNamesTheLinesDeepInALargeFile(t *testing.T) {
	s := newSandbox(t)
	s.ok("", "gen", "-n", "200000", "-o", "a.in")
	lines := strings.SplitAfter(s.ok("", "solve", "a.in"), "\n")
	lines[123_455] = "99\n"
	r := s.batch(strings.Join(lines, ""), "check", "a.in", "-")
	if r.status != 1 || !containsAll(r.stdout, "<stdin>:123456: ", "board 123456 at a.in:493823: ", "1 wrong answer for 200000 boards") {
		t.Errorf("%+v", r)
	}
}

func TestBoardsAtTheirTimeLimitKeepTheirLines(t *testing.T) {
	s, pairs := newSandbox(t), []string{"-f", "hdu3567", "--size", "2x5"}
	s.ok("", append([]string{"gen", "-n", "200", "-o", "p.in"}, pairs...)...)
	want := strings.Split(s.ok("", append([]string{"solve", "--print", "moves", "p.in"}, pairs...)...), "\n")
	s.batch("", append(strings.Fields("solve --print moves p.in --memory 4M --time-limit 1ms --keep-going -o out"), pairs...)...)
	got := strings.Split(readFile(s.dir, "out"), "\n")
	if len(got) != len(want) || len(want) != 200+1 {
		t.Fatalf("%d lines for 200 boards", len(got)-1)
	}
	for i := range got {
		if got[i] != want[i] && !strings.HasSuffix(got[i], "unknown") {
			t.Errorf("line %d is %q, not %q", i+1, got[i], want[i])
		}
	}
}

// Seeds are a promise: these digests never change.
func TestGenDigests(t *testing.T) {
	s := newSandbox(t)
	for line := range strings.Lines(readFile(testdata, "gen.sha256")) {
		want, args, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if testing.Short() && strings.Contains(args, "3x4") {
			continue
		}
		for _, workers := range []string{"-j1", "-j5"} {
			if got := fmt.Sprintf("%x", sha256.Sum256([]byte(s.ok("", append(strings.Fields(args), workers)...)))); got != want {
				t.Errorf("%s %s: %s", args, workers, got)
			}
		}
	}
}

// Stored tables are a promise too: other bytes need another cache.Version.
func TestStoredTableDigests(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	s := newSandbox(t)
	s.ok("", "cache", "build", "--size", "3x4")
	s.ok("", "solve", "-b", "13 6 8 12 15 14 0 10 11 7 4 5 9 1 3 2")
	for line := range strings.Lines(readFile(testdata, "tables.sha256")) {
		want, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(readFile(s.cache, name)))); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestAFolderWithoutInputsIsChargedWithItsOwnError(t *testing.T) {
	s := newSandbox(t)
	s.write("good/1.in", "413726058\n")
	s.write("good/1.ans", "6\n")
	s.write("empty/notes.txt", "")
	r := s.batch("", "check", "good", "empty", "--junit", "r.xml")
	passed, failed, _ := strings.Cut(readFile(s.dir, "r.xml"), `name="empty"`)
	if r.status != 3 || !strings.Contains(passed, `1.in"`) || strings.Contains(passed, "<error") || !strings.Contains(failed, "<error") {
		t.Errorf("%+v, with the report\n%s", r, readFile(s.dir, "r.xml"))
	}
	if alone := s.batch("", "check", "empty"); alone.status != 3 || alone.stdout != "" || !strings.HasSuffix(r.stdout, "2 files: 1 passed, 1 failed\n") {
		t.Errorf("%+v, and alone %+v", r, alone)
	}
}

func TestAdviceReachesEveryPlaceThatShowsAnError(t *testing.T) {
	s := newSandbox(t)
	s.write("in", "123456780\n123456789\n")
	s.write("rows", `{"board":"123456780"}`+"\n"+`{"board":"123456789"}`+"\n")
	s.write("out", "0\n0\n")
	for _, line := range []string{"solve in --keep-going --print jsonl", "solve rows --keep-going --add moves", "check in out --github"} {
		if r := s.batch("", strings.Fields(line)...); strings.Count(r.stdout, "--blank 9") != 1 || strings.Count(r.stderr, "--blank 9") != 1 {
			t.Errorf("%s: %+v", line, r)
		}
	}
	if r := s.batch("", "check", "--protocol", "testlib", "in", "out"); !strings.Contains(r.stderr, "--blank 9") {
		t.Errorf("%+v", r)
	}
}
