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

func TestLongCIExamples(t *testing.T) {
	reference.Long(t)
	commands, bin := regexp.MustCompile(`(?m)^(?:      - run: |    - )(.*)$`), t.TempDir()
	for _, example := range []string{"github-actions.yml", "gitlab-ci.yml"} {
		script := "set -e; export GOBIN=" + bin + " PATH=" + bin + ":$PATH\n"
		for _, match := range commands.FindAllStringSubmatch(readFile(project, "examples", example), -1) {
			script += match[1] + "\n"
		}
		for solution, want := range map[string]int{"batch solve": 0, "batch solve | sed 2s/.*/99/": 1, "batch solve; kill -SEGV $$": 1} {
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
	// The judge has another batch, as POSIX's is.
	s.write("judge/batch", "#!/bin/sh\nexit 0\n")
	r := s.shell(`./make-data.sh && PATH=$PWD/judge:$PATH && input_validators/batch/build >&2 && output_validators/batch/build >&2 && mkdir feedback || exit
		for input in data/*/*.in; do
			answer=${input%.in}.ans
			input_validators/batch/run < $input; valid=$?
			input_validators/batch/run < $answer; invalid=$?
			output_validators/batch/run $input $answer feedback/ < $answer; right=$?
			echo 99 | output_validators/batch/run $input $answer feedback/
			echo $valid $invalid $right $?
		done`)
	if r.stdout != strings.Repeat("42 43 42 43\n", 1+len(list(s.dir+"/data/secret"))/2) || len(r.stdout) < 100 || !strings.Contains(readFile(s.dir, "feedback", "judgemessage.txt"), `found "99"`) ||
		readFile(s.dir, "data/sample/1.ans") != readFile(project, "examples/kattis/data/sample/1.ans") {
		t.Errorf("%+v", r)
	}
}

func TestCheckerExamplesNeverBlameTheContestantForTheirOwnFailure(t *testing.T) {
	s := newSandbox(t)
	s.write("testlib", readFile(project, "examples/testlib/checker"))
	s.write("cms", readFile(project, "examples/cms/checker"))
	r := s.shell(`printf '1\n\n413\n726\n#58\n' > in; echo 6 > right; echo 7 > wrong; echo six > junk
		ln -s "$(command -v batch)" batch; export BATCH=$PWD/batch
		for out in right wrong junk; do ./testlib in $out right; echo $? $(./cms in right $out); done
		./testlib in right wrong; echo $? $(./cms in wrong right; echo $?)
		./testlib in wrong right report -appes; echo $? $(grep -c wrong-answer report)
		rm batch; printf '#!/bin/sh\necho fatal error: out of memory >&2; exit 2\n' > batch; chmod +x batch
		./testlib in right right; echo $? $(./cms in right right; echo $?)
		./testlib in right right report; echo $?`)
	if r.stdout != "0 1.0\n1 0.0\n2 0.0\n3 1\n1 1\n3 1\n3\n" {
		t.Errorf("%+v", r)
	}
}

// fenced returns the code blocks of one language on a page of the manual.
func fenced(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(readFile(project, page), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// Each console block is commands after a $, and what they print. Times and notes may differ.
func TestRecipesPrintWhatTheManualShows(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	t.Parallel()
	needs(t, "python3")
	s, times := newSandbox(t), regexp.MustCompile(`\(\d+\.\d+ s\)`)
	s.write("coprocess.py", fenced("docs/recipes.md", "python")[0])
	for _, block := range fenced("docs/recipes.md", "console") {
		script, want := "exec 2>&1\n", ""
		for line := range strings.Lines(block) {
			if command, isCommand := strings.CutPrefix(line, "$ "); isCommand {
				script += command
			} else {
				want += line
			}
		}
		if got := s.shell(script).stdout; times.ReplaceAllString(got, "") != times.ReplaceAllString(want, "") {
			t.Errorf("%s\nprints\n%s", block, got)
		}
	}
}

// The block that builds the program needs the checkout. All others need nothing.
func TestTheCommandsOfTheReadmeRunInAnEmptyFolder(t *testing.T) {
	script := "set -e\n"
	for line := range strings.Lines(strings.Join(fenced("README.md", "console")[1:], "")) {
		if command, isCommand := strings.CutPrefix(line, "$ "); isCommand {
			script += command
		}
	}
	if r := newSandbox(t).shell(script); r.status != 0 || !strings.Contains(r.stdout, " passed, 0 failed") {
		t.Errorf("%s%+v", script, r)
	}
}

func TestCompletionNeverRunsTheCommand(t *testing.T) {
	for shell, complete := range map[string]string{
		"bash": `source ./script; COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _batch; printf '%s\n' "${COMPREPLY[@]}"`,
		"zsh":  `compdef() {}; compset() {}; _files() {}; compadd() { shift; print -l -- ${(M)@:#$cur*} }; source ./script; words=(${=LINE}); CURRENT=$#words; _batch`,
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
				"batch solve --format=boj15": "boj1525", "batch check --print p": "path", "batch check --print m": "moves",
				"batch solve --print st": "steps", "batch check --print st": "",
			} {
				cmd := s.command(shell, "-c", complete)
				cmd.Env = append(cmd.Env, "LINE="+line, "HOME="+s.cache, "PATH="+s.dir+"/bin:"+os.Getenv("PATH"))
				if r := s.run("", cmd); strings.TrimPrefix(strings.TrimSpace(r.stdout), "--format=") != want || len(list(s.dir)) != 2 {
					t.Errorf("%s: %+v, leaving %v", line, r, list(s.dir))
				}
			}
		})
	}
}
