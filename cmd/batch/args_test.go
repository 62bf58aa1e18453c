package main

import (
	"io"
	"slices"
	"strings"
	"testing"

	"batch/internal/console"
	"batch/internal/gen"
	"batch/internal/solve"
	"batch/internal/solve/lookup"

	"github.com/urfave/cli/v2"
)

func TestNormalise(t *testing.T) {
	for line, want := range map[string]string{
		"solve a -j4 b":             "solve --workers=4 -- a b",
		"solve -qj 4 - --stats":     "solve --quiet --workers=4 --stats -- -",
		"solve -f=korf -- -j":       "solve --format=korf -- -j",
		"solve -o --stats -j -1":    "solve --output=--stats --workers=-1",
		"check a b c d -appes":      "check --appes -- a b c d",
		"help cache build":          "cache build --help",
		"solve nope.in -j x --help": "solve --help",
		"solve -j":                  "--workers needs a value",
		"solve -qz":                 `"-qz" is not a flag of this command; see batch solve --help`,
		"cache purge":               `"purge" is not a command here; see batch cache --help`,
		"-j4 solve":                 `"-j4" needs a command before it, as in: batch solve FILE`,
	} {
		words, err := normalise(newApp(console.New(io.Discard)), strings.Fields(line))
		got := strings.Join(words, " ")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func FuzzNormalise(f *testing.F) {
	f.Add("solve\x00-qj4\x00--\x00-\x00--print=csv")
	f.Add("cache\x00build\x00-=\x00--=")
	f.Fuzz(func(t *testing.T, line string) {
		app := newApp(console.New(io.Discard))
		words, err := normalise(app, strings.Split(line, "\x00"))
		if err != nil {
			return
		}
		if again, err := normalise(app, words); err != nil || !slices.Equal(again, words) {
			t.Errorf("%q becomes %q, and then %q, %v", line, words, again, err)
		}
	})
}

func FuzzFlagValues(f *testing.F) {
	for _, seed := range []string{"3..7", "1,2,2", "1.5s", "010", "-1", ".ans"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := gen.ParseDistances(text); err == nil && slices.ContainsFunc(d, func(r lookup.Range) bool { return r.Low < 0 || r.High < r.Low }) {
			t.Errorf("distances %v", d)
		}
		if counts, err := parseCounts(text); err == nil && (counts[0] < 1 || !slices.IsSorted(counts) || counts[len(counts)-1] > solve.MaxWorkers) {
			t.Errorf("counts %v", counts)
		}
		if limit, err := parseTimeLimit(text); err == nil && limit <= 0 {
			t.Errorf("limit %v", limit)
		}
		if extension, err := parseExtension(text); err == nil && strings.Contains(extension, "/") {
			t.Errorf("extension %q", extension)
		}
	})
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	s := newSandbox(t)
	eachCommand(newApp(console.New(io.Discard)).Commands, "", func(path string, _ *cli.Command) {
		cmd := s.command("batch", append(strings.Fields(path), "--help")...)
		cmd.Env = append(cmd.Env, "BATCH_WORKERS=many")
		r := s.run("", cmd)
		if _, example, _ := strings.Cut(r.stdout, "Examples:"); r.status != 0 || !strings.Contains(example, "batch "+path) {
			t.Errorf("%s: %+v", path, r)
		}
	})
}

// Each line is tried with each toggle of its command.
func TestAToggleThatIsOffIsAsIfAbsent(t *testing.T) {
	s, app := newSandbox(t), newApp(console.New(io.Discard))
	s.write("in", "board,moves\n413726058,6\n")
	for _, line := range []string{
		"gen -n 2", "gen -n 2 --scramble 3", "gen -n 2 --distance 3", "gen --per-distance 1", "gen -n 2 --solvable", "gen -n 2 --unsolvable", "gen",
		"solve in", "check in --answer-column moves --add verdict", "check in --answer-column moves --optimal", "check in --answer-column moves --any-length",
		"convert in --to lines", "validate in --size 3", "levels --size 2", "cache build --size 2", "cache list",
	} {
		args := strings.Fields(line)
		want, command := s.batch("", args...), app.Command(args[0])
		if len(command.Subcommands) > 0 {
			command = command.Command(args[1])
		}
		for _, flag := range command.Flags {
			name := "--" + flag.Names()[0]
			// Only --header has three states.
			if _, isToggle := flag.(*cli.BoolFlag); !isToggle || name == "--header" || slices.Contains(args, name) {
				continue
			}
			args = append(args, name+"=false")
		}
		if got := s.batch("", args...); got != want {
			t.Errorf("%v: got %+v, want %+v", args, got, want)
		}
	}
	if s.ok("", "gen", "--help=true") != s.ok("", "gen", "--help") {
		t.Error("--help=true is not --help")
	}
}
