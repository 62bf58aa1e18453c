package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"batch/internal/console"
)

func TestHelpFitsEightyColumnsAndTheManualNamesEveryFlag(t *testing.T) {
	s, manual := newSandbox(t), ""
	for _, page := range list("../../docs") {
		manual += readFile("../../docs", page)
	}
	eachCommand(newApp(console.New(os.Stderr)).Commands, "", func(path string, c *cli.Command) {
		for line := range strings.Lines(s.ok("", append(strings.Fields(path), "--help")...)) {
			if len(line) > 80+1 {
				t.Errorf("%s: %q", path, line)
			}
		}
		for _, flag := range c.VisibleFlags() {
			if name := "--" + flag.Names()[0]; !strings.Contains(manual, name) {
				t.Errorf("the manual lacks %s %s", path, name)
			}
		}
	})
}

func TestPatternsExpandAsInAShell(t *testing.T) {
	s := newSandbox(t)
	in := func(name string) string { return filepath.Join(s.dir, name) }
	for _, name := range []string{"a.in", "b[1].in", "c.txt"} {
		s.write(name, "")
	}
	got := expandPatterns([]string{in("*.in"), in("b[1].*"), in("*.none"), "-"})
	if want := []string{in("a.in"), in("b[1].in"), in("b[1].in"), in("*.none"), "-"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// This needs no shell. Where one is installed, TestCompletionNeverRunsTheCommand runs its script.
func TestCompletionScriptsOfferEachCommandsOwnWords(t *testing.T) {
	s := newSandbox(t)
	for shell, parts := range map[string][]string{
		"zsh": {
			"#compdef tb\n", "compdef _tb tb", "  'cache '*)\n    offer='build list clear'\n", "    --print) offer='moves path' ;;\n",
			"offer='--cache-dir --quiet -q --help -h'", "compadd -- ${=offer}", "prev=${cur%%=*}",
		},
		"fish": {
			"complete -c tb -n '__fish_use_subcommand' -n 'not __fish_seen_subcommand_from solve gen ",
			"from cache' -n 'not __fish_seen_subcommand_from build list clear' -f -a 'build list clear'\n",
			"from check' -l print -x -a 'moves path' -d ", "from solve' -l output -s o -r -d ", "from gen' -l all -d ",
			"from cache; and __fish_seen_subcommand_from list' -l cache-dir -r -d ", `user\'s cache folder)'`,
		},
	} {
		script := s.ok("", "completion", shell, "--name", "tb")
		for _, part := range parts {
			if !strings.Contains(script, part) {
				t.Errorf("%s lacks %q", shell, part)
			}
		}
	}
}
