package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"batch/internal/reference"
)

const testdata = "../../testdata"

// TestMain puts this test binary on PATH as batch, and as a solution to judge.
func TestMain(m *testing.M) {
	testscript.Main(withCache{m}, map[string]func(){"batch": main, "solution": solution})
}

// sharedCache lets the tests build each table once.
var sharedCache string

type withCache struct{ *testing.M }

func (m withCache) Run() int {
	sharedCache = reference.Must(os.MkdirTemp("", "batch-cache"))
	defer func() { reference.Check(os.RemoveAll(sharedCache)) }()
	return m.M.Run()
}

type result struct {
	stdout, stderr string
	status         int
}

// sandbox is a folder to run batch in, and a cache.
type sandbox struct {
	*testing.T
	dir, cache string
}

func newSandbox(t *testing.T) sandbox { return sandbox{t, t.TempDir(), sharedCache} }

// coldSandbox has an empty cache of its own.
func coldSandbox(t *testing.T) sandbox { return sandbox{t, t.TempDir(), t.TempDir()} }

func (s sandbox) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), name, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "BATCH_CACHE_DIR="+s.cache, "BATCH_WORKERS=", "GORACE=atexit_sleep_ms=0")
	return cmd
}

func (s sandbox) run(stdin string, cmd *exec.Cmd) result {
	s.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	var exited *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exited) || strings.Contains(stderr.String(), "goroutine ") {
		s.Fatalf("%v: %v\n%s", cmd.Args, err, &stderr)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (s sandbox) batch(stdin string, args ...string) result {
	s.Helper()
	return s.run(stdin, s.command("batch", args...))
}

// ok returns the output of a run that must succeed.
func (s sandbox) ok(stdin string, args ...string) string {
	s.Helper()
	r := s.batch(stdin, args...)
	if r.status != 0 {
		s.Fatalf("batch %q: exit %d\n%s%s", args, r.status, r.stdout, r.stderr)
	}
	return r.stdout
}

func (s sandbox) write(name, text string) {
	path := filepath.Join(s.dir, name)
	reference.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	reference.Check(os.WriteFile(path, []byte(text), 0o777))
}

func waitUntil(isDone func() bool) {
	for deadline := time.Now().Add(time.Minute); !isDone(); time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			panic("waited for a minute")
		}
	}
}

func readFile(path ...string) string {
	return string(reference.Must(os.ReadFile(filepath.Join(path...))))
}

func list(dir string) (names []string) {
	for _, entry := range reference.Must(os.ReadDir(dir)) {
		names = append(names, entry.Name())
	}
	return names
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: testdata + "/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("BATCH_CACHE_DIR", filepath.Join(env.WorkDir, "cache"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"fresh": freshFolder, "write": writeQuoted, "prints": printsExactly,
			// exits STATUS COMMAND... runs a command that must end with that status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				var exited *exec.ExitError
				if err := ts.Exec(args[1], args[2:]...); !errors.As(err, &exited) || strconv.Itoa(exited.ExitCode()) != args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
		},
	})
}

// freshFolder starts a case in an empty folder.
func freshFolder(ts *testscript.TestScript, _ bool, _ []string) {
	dir := filepath.Join(ts.Getenv("WORK"), "case")
	ts.Check(os.RemoveAll(dir))
	ts.Check(os.Mkdir(dir, 0o777))
	ts.Check(ts.Chdir(dir))
}

// writeQuoted runs: write FILE "TEXT" [TIMES ["TAIL"]], for bytes that a script's own files cannot hold.
func writeQuoted(ts *testscript.TestScript, _ bool, args []string) {
	path, text := ts.MkAbs(args[0]), reference.Must(strconv.Unquote(args[1]))
	if len(args) > 2 {
		text = strings.Repeat(text, reference.Must(strconv.Atoi(args[2])))
	}
	if len(args) > 3 {
		text += reference.Must(strconv.Unquote(args[3]))
	}
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, []byte(text), 0o777))
}

// printsExactly runs: prints "TEXT".
func printsExactly(ts *testscript.TestScript, _ bool, args []string) {
	if got := ts.ReadFile("stdout"); got != reference.Must(strconv.Unquote(args[0])) {
		ts.Fatalf("got %q, want %s", got, args[0])
	}
}

func containsAll(text string, parts ...string) bool {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}

// BenchmarkCommand runs the words of $BATCH_BENCH_COMMAND within this process, for a profile of the whole command.
func BenchmarkCommand(b *testing.B) {
	words := strings.Fields(os.Getenv("BATCH_BENCH_COMMAND"))
	if len(words) == 0 {
		b.Skip("$BATCH_BENCH_COMMAND is not set")
	}
	for b.Loop() {
		if status := run(words); status != 0 {
			b.Fatalf("status %d", status)
		}
	}
}
