package main

import (
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"batch/internal/io"
	"batch/internal/judge"
	"batch/internal/outfile"
	"batch/internal/quote"
)

const stdinPath = "-"

func displayName(path string) string {
	if path == stdinPath {
		return judge.StdinName
	}
	return path
}

// filesOrStdin returns the command's files; none means standard input.
func (s *session) filesOrStdin() []string {
	if s.NArg() == 0 {
		return []string{stdinPath}
	}
	return s.Args().Slice()
}

// openFile opens a path for reading. Standard input is never closed.
func openFile(path string) (file *os.File, release func(), err error) {
	if path == stdinPath {
		return os.Stdin, func() {}, nil
	}
	if file, err = os.Open(path); err != nil {
		return nil, nil, io.Failed("read", path, err)
	}
	return file, func() { _ = file.Close() }, nil
}

// withSource opens the boards at a path for as long as use runs.
func (s *session) withSource(path string, o io.Options, use func(*io.Source) error) error {
	file, release, err := openFile(path)
	if err != nil {
		return err
	}
	defer release()
	if path == stdinPath && isTerminal(file) {
		s.out.note("reading boards from the terminal; end with Ctrl-D (on Windows, Ctrl-Z and Enter)")
	}
	source, err := io.Open(file, displayName(path), o)
	if err != nil {
		return err
	}
	return use(source)
}

// runJob runs a job with progress and statistics.
func (s *session) runJob(source *io.Source, job io.Job) error {
	var delivered atomic.Int64
	deliver := job.Deliver
	job.Deliver = func(batches []io.Batch, text []byte) error {
		delivered.Add(io.CountBoards(batches))
		if deliver == nil {
			return nil
		}
		return deliver(batches, text)
	}
	start, tablesBefore := time.Now(), s.engine.TableTime()
	typed := source.Name == judge.StdinName && isTerminal(os.Stdin)
	defer s.out.track(func() string {
		expected, whole := source.Expected()
		if typed && delivered.Load() == expected {
			return "" // it is the user's turn
		} else if !whole {
			expected = 0
		}
		return progressLine(quote.Name(source.Name), "boards", delivered.Load(), expected, time.Since(start)-(s.engine.TableTime()-tablesBefore))
	})()
	err := source.Run(s.Context.Context, job)
	s.stats.boards += delivered.Load()
	s.stats.bytes += source.Bytes()
	return err
}

// protectInputs refuses an output whose path names a regular file that is also an input.
func (f *flagReader) protectInputs(inputs []string, kind string, outputs ...string) {
	infos := sync.OnceValue(func() []fs.FileInfo {
		infos := make([]fs.FileInfo, len(inputs))
		for i, input := range inputs {
			if infos[i], _ = os.Stat(input); input == stdinPath {
				infos[i], _ = os.Stdin.Stat()
			}
		}
		return infos
	})
	for _, output := range outputs {
		target, err := os.Stat(output)
		if err != nil || !target.Mode().IsRegular() || output == stdinPath {
			continue
		}
		for i, info := range infos() {
			if os.SameFile(info, target) {
				f.failf("the %s %s is the input %s", kind, quote.Name(output), quote.Name(displayName(inputs[i])))
				return
			}
		}
	}
}

// createOutput opens a path for results; none, or -, is standard output.
func (s *session) createOutput(path string) (*outfile.Output, error) {
	if path == "" || path == stdinPath {
		return outfile.Stdout(s.out.stdout()), nil
	}
	return outfile.Create(path)
}

func writeFile(path string, data []byte) error {
	out, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer out.Discard()
	if _, err := out.Write(data); err != nil {
		return err
	}
	return out.Commit()
}
