package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"batch/internal/fault"
	"batch/internal/sys/infile"
	"batch/internal/sys/quote"
)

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
		return []string{infile.Stdin}
	}
	return f.files()
}

// protectInputs refuses an output whose path names a regular file that is also an input.
func protectInputs(inputs []string, kind string, outputs ...string) error {
	type file struct {
		path string
		fs.FileInfo
	}
	existing := map[fileKey][]file{}
	for _, output := range outputs {
		if info, err := os.Stat(output); err == nil && info.Mode().IsRegular() && output != infile.Stdin {
			existing[keyOf(info)] = append(existing[keyOf(info)], file{output, info})
		}
	}
	for i := 0; i < len(inputs) && len(existing) > 0; i++ {
		info, err := infile.Stat(inputs[i])
		if err != nil {
			continue
		}
		alike := existing[keyOf(info)]
		if same := slices.IndexFunc(alike, func(f file) bool { return os.SameFile(f.FileInfo, info) }); same >= 0 {
			return fault.Usagef("the %s %s is the input %s", kind, quote.Name(alike[same].path), quote.Name(infile.Name(inputs[i])))
		}
	}
	return nil
}
