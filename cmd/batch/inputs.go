package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"batch/internal/check"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/io"
	"batch/internal/sys/quote"
)

const stdinPath = "-"

func displayName(path string) string {
	if path == stdinPath {
		return check.StdinName
	}
	return path
}

// files returns the command's files.
func (f *flagReader) files() []string {
	if shellExpands {
		return f.Args().Slice()
	}
	return expandPatterns(f.Args().Slice())
}

// expandPatterns does for *.in what a Unix shell does: one that matches nothing stays as it is.
func expandPatterns(args []string) (paths []string) {
	for _, arg := range args {
		var matches []string
		if strings.ContainsAny(arg, "*?") {
			matches, _ = filepath.Glob(strings.ReplaceAll(arg, "[", "[[]"))
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		paths = append(paths, matches...)
	}
	return paths
}

// filesOrStdin returns the command's files; none means standard input.
func (f *flagReader) filesOrStdin() []string {
	if f.NArg() == 0 {
		return []string{stdinPath}
	}
	return f.files()
}

// openFile opens a path for reading. Standard input is never closed.
func openFile(path string) (file *os.File, release func(), err error) {
	if path == stdinPath {
		return os.Stdin, func() {}, nil
	}
	if file, err = os.Open(path); err != nil {
		return nil, nil, fault.Read.Failed(path, err)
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
	if path == stdinPath && console.IsTerminal(file) {
		s.out.Note("reading boards from the terminal; end with Ctrl-D (on Windows, Ctrl-Z and Enter)")
	}
	o.Name = displayName(path)
	return s.withOpenSource(file, o, use)
}

func (s *session) withOpenSource(file *os.File, o io.Options, use func(*io.Source) error) error {
	source, err := io.Open(file, o)
	if err != nil {
		return err
	}
	for _, note := range source.Notes {
		s.out.Note(explain(note))
	}
	err = use(source)
	for _, note := range source.TextNotes() {
		s.out.Note(explain(note))
	}
	return err
}

func statInput(path string) (fs.FileInfo, error) {
	if path == stdinPath {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// protectInputs refuses an output whose path names a regular file that is also an input.
func protectInputs(inputs []string, kind string, outputs ...string) error {
	type file struct {
		path string
		fs.FileInfo
	}
	existing := map[fileKey][]file{}
	for _, output := range outputs {
		if info, err := os.Stat(output); err == nil && info.Mode().IsRegular() && output != stdinPath {
			existing[keyOf(info)] = append(existing[keyOf(info)], file{output, info})
		}
	}
	for i := 0; i < len(inputs) && len(existing) > 0; i++ {
		info, err := statInput(inputs[i])
		if err != nil {
			continue
		}
		alike := existing[keyOf(info)]
		if same := slices.IndexFunc(alike, func(f file) bool { return os.SameFile(f.FileInfo, info) }); same >= 0 {
			return fault.Usagef("the %s %s is the input %s", kind, quote.Name(alike[same].path), quote.Name(displayName(inputs[i])))
		}
	}
	return nil
}
