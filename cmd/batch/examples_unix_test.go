//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"batch/internal/reference"
)

const project = "../.."

func needs(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program + " is not installed")
	}
}

func TestCIExamples(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	commands, bin := regexp.MustCompile(`(?m)^(?:      - run: |    - )(.*)$`), t.TempDir()
	for _, example := range []string{"github-actions.yml", "gitlab-ci.yml"} {
		script := "set -e; export GOBIN=" + bin + " PATH=" + bin + ":$PATH\n"
		for _, match := range commands.FindAllStringSubmatch(readFile(project, "examples", example), -1) {
			script += match[1] + "\n"
		}
		for solution, want := range map[string]int{"batch solve": 0, "batch solve | sed 2s/.*/99/": 1} {
			s := newSandbox(t)
			s.write("my-solution", "#!/bin/sh\n"+solution+"\n")
			s.write("tools/.keep", "")
			reference.Check(os.Symlink(reference.Must(filepath.Abs(project)), filepath.Join(s.dir, "tools", "batch")))
			if r := s.shell(script); r.status != want || strings.Contains(readFile(s.dir, "report.xml"), "<failure") != (want == 1) {
				t.Errorf("%s with %s: %+v", example, solution, r)
			}
		}
	}
	s := newSandbox(t)
	if r := s.run("", s.command(filepath.Join(bin, "batch"), "--version")); !strings.HasPrefix(r.stdout, "batch "+version) {
		t.Errorf("after go install: %+v", r)
	}
}

func TestKattisExample(t *testing.T) {
	s := newSandbox(t)
	reference.Check(os.CopyFS(s.dir, os.DirFS(project+"/examples/kattis")))
	r := s.shell(`./make-data.sh && input_validators/batch/build >&2 && output_validators/batch/build >&2 && mkdir feedback || exit
		for input in data/*/*.in; do
			answer=${input%.in}.ans
			input_validators/batch/run < $input; valid=$?
			input_validators/batch/run < $answer; invalid=$?
			output_validators/batch/run $input $answer feedback/ < $answer; right=$?
			echo 99 | output_validators/batch/run $input $answer feedback/
			echo $valid $invalid $right $?
		done`)
	if r.stdout != strings.Repeat("42 43 42 43\n", 5) || !strings.Contains(readFile(s.dir, "feedback", "judgemessage.txt"), `found "99"`) ||
		readFile(s.dir, "data/sample/1.ans") != readFile(project, "examples/kattis/data/sample/1.ans") {
		t.Errorf("%+v", r)
	}
}

// The recipe is run as the manual gives it; ":" is GNU parallel's name for this host.
func TestLongManyHostsRecipe(t *testing.T) {
	reference.Long(t)
	needs(t, "parallel")
	s := newSandbox(t)
	s.write("hosts", "2/:\n")
	s.ok("", "gen", "-f", "korf", "--goal", "standard", "-n", "2500", "-o", "boards.txt")
	for _, name := range []string{"a", "b", "c d"} {
		s.write("sets/"+name+".in", s.ok("", "gen", "--size", "4x4", "-n", "30", "--seed", string('0'+name[0]%8)))
	}
	script := "set -e; export PARALLEL=--will-cite\n"
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readFile(project, "docs", "many-hosts.md"), -1) {
		script += strings.ReplaceAll(block[1], "/srv/tables", s.cache)
	}
	if r := s.shell(script); r.status != 0 {
		t.Fatalf("%+v", r)
	}
	s.ok("", "check", "--exact", "boards.txt", "boards.ans")
	if readFile(s.dir, "sets.ans") != s.ok("", "solve", "sets/a.in", "sets/b.in", "sets/c d.in") || len(list(s.cache)) != 2 {
		t.Errorf("the answers to many files differ, or more tables were built: %v", list(s.cache))
	}
}

func TestCompletionNeverRunsTheCommand(t *testing.T) {
	for shell, complete := range map[string]string{
		"bash": `source ./script; COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _batch; printf '%s\n' "${COMPREPLY[@]}"`,
		"zsh":  `compdef() {}; compadd() { shift; print -l -- ${(M)@:#$cur*} }; source ./script; words=(${=LINE}); CURRENT=$#words; _batch`,
		"fish": `source ./script; complete -C "$LINE" | string split -f 1 \t`,
	} {
		t.Run(shell, func(t *testing.T) {
			needs(t, shell)
			s := newSandbox(t)
			s.write("script", s.ok("", "completion", shell))
			s.write("bin/batch", "#!/bin/sh\ntouch ran\n")
			for line, want := range map[string]string{
				"batch so": "solve", "batch cache cl": "clear", "batch solve a.in --keep": "--keep-going",
				"batch check -f boj15": "boj1525", "batch cache build --goal sn": "snail",
			} {
				cmd := s.command(shell, "-c", complete)
				cmd.Env = append(cmd.Env, "LINE="+line, "HOME="+s.cache, "PATH="+s.dir+"/bin:"+os.Getenv("PATH"))
				if r := s.run("", cmd); r.stdout != want+"\n" || len(list(s.dir)) != 2 {
					t.Errorf("%s: %+v, leaving %v", line, r, list(s.dir))
				}
			}
		})
	}
}
