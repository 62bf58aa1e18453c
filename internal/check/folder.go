package check

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"batch/internal/io/folder"
	"batch/internal/sys/quote"
)

// Pair is an input and the file that should answer it.
type Pair struct {
	Input  folder.Input
	Output string
	// Failure says why the pair fails without being read.
	Failure string
}

// Answers says where the answers to a folder's inputs are.
type Answers struct {
	Dir string // the folder itself, or a parallel tree
	// Extensions lists those of an answer file, in order of preference. With none, no file is looked for.
	Extensions []string

	names map[string]map[string]string // of each folder's files, by their lower case
}

// Pairs finds the answers to some inputs.
func (a *Answers) Pairs(inputs []folder.Input) []Pair {
	pairs := make([]Pair, len(inputs))
	for i, input := range inputs {
		pair := Pair{Input: input, Output: input.Path}
		if input.Stem != "" && len(a.Extensions) > 0 {
			pair.Output, pair.Failure = a.find(input)
		}
		if errors.Is(input.Err, folder.ErrIrregular) {
			pair.Input.Err, pair.Failure = nil, "the input "+quote.Name(input.Path)+" is no regular file"
		}
		pairs[i] = pair
	}
	return pairs
}

func (a *Answers) find(input folder.Input) (path, failure string) {
	usual := filepath.Join(a.Dir, input.Stem+a.Extensions[0])
	stem := strings.TrimSuffix(usual, a.Extensions[0])
	for _, extension := range a.Extensions {
		path := a.inAnyCase(stem, extension)
		if found, err := os.Stat(path); err == nil && found.Mode().IsRegular() {
			return path, ""
		} else if err == nil {
			return path, "it is no regular file"
		}
	}
	return usual, "no answer file for " + quote.Name(input.Path)
}

// inAnyCase returns the path of a file whose extension may be in another letter case.
func (a *Answers) inAnyCase(stem, extension string) string {
	if _, err := os.Lstat(stem + extension); err == nil {
		return stem + extension
	}
	dir, name := filepath.Split(stem)
	if a.names == nil {
		a.names = map[string]map[string]string{}
	}
	if a.names[dir] == nil {
		a.names[dir] = map[string]string{}
		entries, _ := os.ReadDir(filepath.Clean(dir))
		for _, entry := range entries {
			own := filepath.Ext(entry.Name())
			a.names[dir][strings.TrimSuffix(entry.Name(), own)+strings.ToLower(own)] = entry.Name()
		}
	}
	if found := a.names[dir][name+strings.ToLower(extension)]; found != "" {
		return dir + found
	}
	return stem + extension
}
