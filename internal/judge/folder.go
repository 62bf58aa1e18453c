package judge

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"batch/internal/io"
	"batch/internal/quote"
)

// ErrNoInputs means that a folder holds nothing to check.
var ErrNoInputs = errors.New("there are no .in files below it")

// Pair is an input and the file that should answer it.
type Pair struct {
	Input, Output string
	Missing       bool
}

// FindPairs lists every .in file below dir with its answer file: the first that
// exists of the extensions, beside it or at the same place below answers.
func FindPairs(dir, answers string, extensions []string) ([]Pair, error) {
	if answers == "" {
		answers = dir
	}
	var pairs []Pair
	// The separator makes the walk enter a root that is a link.
	root := dir + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return io.Failed("read", path, err)
		case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "invalid_"):
			return fs.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".in":
			return nil
		}
		below, err := filepath.Rel(dir, path)
		stem := filepath.Join(answers, strings.TrimSuffix(below, "in"))
		pair := Pair{Input: path, Output: stem + extensions[0], Missing: true}
		for _, extension := range extensions {
			if _, err := os.Stat(stem + extension); err == nil {
				pair.Output, pair.Missing = stem+extension, false
				break
			}
		}
		pairs = append(pairs, pair)
		return err
	})
	if err == nil && len(pairs) == 0 {
		err = fmt.Errorf("%s: %w", quote.Name(dir), ErrNoInputs)
	}
	return pairs, err
}
