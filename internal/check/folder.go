package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"batch/internal/fault"
	"batch/internal/sys/quote"
)

// ErrNoInputs means that a folder holds nothing to check.
var ErrNoInputs = errors.New("there are no .in files below it")

// Pair is an input and the file that should answer it.
type Pair struct {
	Input, Output string
	// Failure says why the pair fails without being read.
	Failure string
	// Err says why Input, which is then a folder, has no pairs.
	Err error
}

// Folder says where the inputs and the answers of a test set are.
type Folder struct {
	Dir     string
	Answers string // a parallel tree, or "" for beside the inputs
	// Extensions lists those of an answer file, in order of preference. With none, only inputs are looked for.
	Extensions []string
}

type folderWalk struct {
	Folder
	pairs   []Pair
	visited map[string]bool              // folders, by their real paths
	links   []string                     // to folders, below Dir
	names   map[string]map[string]string // of each folder's files, by their lower case
}

// Pairs lists every input below the folder. Links to folders are followed, once each.
// A folder that has none, or cannot be read, is one pair with that error.
func (f Folder) Pairs() []Pair {
	if f.Answers == "" {
		f.Answers = f.Dir
	}
	w := &folderWalk{Folder: f, visited: map[string]bool{}, links: []string{"."}, names: map[string]map[string]string{}}
	// Links come last, so that a folder that has a name of its own is judged under that.
	for len(w.links) > 0 {
		next := w.links[0]
		w.links = w.links[1:]
		if err := w.walk(next); err != nil {
			return []Pair{{Input: f.Dir, Output: f.Dir, Err: err}}
		}
	}
	if len(w.pairs) == 0 {
		return []Pair{{Input: f.Dir, Output: f.Dir, Err: fmt.Errorf("%s: %w", quote.Name(f.Dir), ErrNoInputs)}}
	}
	return w.pairs
}

func (w *folderWalk) walk(below string) error {
	dir := filepath.Join(w.Dir, below)
	resolved, err := filepath.EvalSymlinks(dir)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil || w.visited[resolved] {
		return fault.Read.Failed(dir, err)
	}
	w.visited[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fault.Read.Failed(dir, err)
	}
	for _, entry := range entries {
		name := filepath.Join(below, entry.Name())
		info, _ := os.Stat(filepath.Join(w.Dir, name))
		isFolder := info != nil && info.IsDir()
		switch stem, isInput := inputStem(name); {
		case isFolder && strings.HasPrefix(entry.Name(), "invalid_"):
		case isFolder && entry.IsDir():
			if err := w.walk(name); err != nil {
				return err
			}
		case isFolder:
			w.links = append(w.links, name)
		case isInput:
			w.pairs = append(w.pairs, w.pair(filepath.Join(w.Dir, name), info, filepath.Join(w.Answers, stem)))
		}
	}
	return nil
}

// inputStem returns "NAME." for NAME.in, NAME.in.gz and NAME.in.zst, in any letter case.
func inputStem(name string) (stem string, isInput bool) {
	for _, ending := range []string{".in", ".in.gz", ".in.zst"} {
		if start := len(name) - len(ending); start >= 0 && strings.EqualFold(name[start:], ending) {
			return name[:start+1], true
		}
	}
	return "", false
}

func (w *folderWalk) pair(input string, info fs.FileInfo, stem string) Pair {
	pair := Pair{Input: input, Output: input}
	if len(w.Extensions) > 0 {
		pair.Output, pair.Failure = stem+w.Extensions[0], "no answer file for "+quote.Name(input)
	}
	for _, extension := range w.Extensions {
		path := w.inAnyCase(stem, extension)
		if found, err := os.Stat(path); err == nil {
			pair.Output, pair.Failure = path, ""
			if !found.Mode().IsRegular() {
				pair.Failure = "it is no regular file"
			}
			break
		}
	}
	if info == nil || !info.Mode().IsRegular() {
		pair.Failure = "the input " + quote.Name(input) + " is no regular file"
	}
	return pair
}

// inAnyCase returns the path of a file whose extension may be in another letter case.
func (w *folderWalk) inAnyCase(stem, extension string) string {
	if _, err := os.Lstat(stem + extension); err == nil {
		return stem + extension
	}
	dir, name := filepath.Split(stem)
	if w.names[dir] == nil {
		w.names[dir] = map[string]string{}
		entries, _ := os.ReadDir(filepath.Clean(dir))
		for _, entry := range entries {
			own := filepath.Ext(entry.Name())
			w.names[dir][strings.TrimSuffix(entry.Name(), own)+strings.ToLower(own)] = entry.Name()
		}
	}
	if found := w.names[dir][name+strings.ToLower(extension)]; found != "" {
		return dir + found
	}
	return stem + extension
}
