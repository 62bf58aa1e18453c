package check

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"batch/internal/io/folder"
	"batch/internal/sys/quote"
)

// Answer is the file that should answer an input.
type Answer struct {
	Path string
	// Failure says why it fails without being read.
	Failure string
}

// Answers says where the answers to a folder's inputs are.
type Answers struct {
	Dir string // the folder itself, or a parallel tree
	// Extensions lists those of an answer file, in order of preference. With none, no file is looked for.
	Extensions []string

	names map[string]map[string]string // of each folder's files, by their lower case
}

// Find returns the answer to each input. It takes the error from an input that is no regular file, and fails its answer instead.
func (a *Answers) Find(inputs []folder.Input) []Answer {
	answers := make([]Answer, len(inputs))
	for i := range inputs {
		input := &inputs[i]
		answers[i] = Answer{Path: input.Path}
		if input.InFolder && len(a.Extensions) > 0 {
			answers[i] = a.find(input)
		}
		if errors.Is(input.Err, folder.ErrIrregular) {
			input.Err, answers[i].Failure = nil, "the input "+quote.Name(input.Path)+" is no regular file"
		}
	}
	return answers
}

func (a *Answers) find(input *folder.Input) Answer {
	usual := filepath.Join(a.Dir, input.Stem+"."+a.Extensions[0])
	stem := strings.TrimSuffix(usual, a.Extensions[0])
	for _, extension := range a.Extensions {
		path := a.inAnyCase(stem, extension)
		if found, err := os.Stat(path); err == nil && found.Mode().IsRegular() {
			return Answer{Path: path}
		} else if err == nil {
			return Answer{path, "it is no regular file"}
		}
	}
	return Answer{usual, "no answer file for " + quote.Name(input.Path)}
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
