package main

import (
	"path/filepath"
	"strings"

	"batch/internal/io/folder"
	"batch/internal/sys/infile"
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

// inputs returns those that the command's files and folders stand for; none means standard input.
func (f *flagReader) inputs() []folder.Input {
	if f.NArg() == 0 {
		return []folder.Input{{Path: infile.Stdin}}
	}
	return folder.Inputs(f.files())
}
