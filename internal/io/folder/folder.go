// Package folder finds the inputs that a command's arguments stand for.
//
// A folder stands for every NAME.in, NAME.in.gz and NAME.in.zst below it, in any letter
// case, sorted by name at each level. Links to folders are followed last, and once each.
// What should hold inputs but cannot be read is listed too, with its error.
package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"batch/internal/fault"
	"batch/internal/sys/infile"
	"batch/internal/sys/quote"
)

// ErrIrregular is the fault of a pipe, a device or a broken link with the name of an input.
var ErrIrregular = errors.New("it is no regular file")

// Input is a file to read.
type Input struct {
	Path string
	// Stem is "2025/NAME." for the input 2025/NAME.in below a folder, and "" for one that was named.
	Stem string
	// IsRegular says that it can be opened early, with no wait and no effect on a writer.
	IsRegular bool
	// Err says why it cannot be read. Path may then be a folder.
	Err error
}

// Inputs returns those that some files and folders stand for.
func Inputs(paths []string) (inputs []Input) {
	for _, path := range paths {
		info, err := os.Stat(path)
		isThere := err == nil && path != infile.Stdin
		if isThere && info.IsDir() {
			inputs = appendBelow(inputs, path)
		} else {
			inputs = append(inputs, Input{Path: path, IsRegular: isThere && info.Mode().IsRegular()})
		}
	}
	return inputs
}

// Below returns the inputs of what must be a folder.
func Below(dir string) []Input { return appendBelow(nil, dir) }

// Paths returns those of some inputs.
func Paths(inputs []Input) []string {
	paths := make([]string, len(inputs))
	for i := range inputs {
		paths[i] = inputs[i].Path
	}
	return paths
}

// IsOneFile reports whether some inputs are only one file that was named, or only an error.
func IsOneFile(inputs []Input) bool { return len(inputs) == 1 && inputs[0].Stem == "" }

type walk struct {
	root    string
	inputs  []Input
	visited map[string]bool // folders, by their real paths
	links   []string        // to folders, below the root
}

func appendBelow(inputs []Input, root string) []Input {
	w := &walk{root: root, inputs: inputs, visited: map[string]bool{}, links: []string{"."}}
	// Links come last, so that a folder that has a name of its own goes by that.
	for len(w.links) > 0 {
		next := w.links[0]
		w.links = w.links[1:]
		w.follow(next)
	}
	if len(w.inputs) == len(inputs) {
		return append(inputs, Input{Path: root, Err: fault.Invalid(quote.Name(root) + ": there are no .in files below it")})
	}
	return w.inputs
}

func (w *walk) follow(link string) {
	dir := filepath.Join(w.root, link)
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		w.inputs = append(w.inputs, Input{Path: dir, Err: fault.Read.Failed(dir, err)})
		return
	}
	w.enter(link, resolved)
}

// enter lists a folder, given its path below the root and its real one.
func (w *walk) enter(below, resolved string) {
	if w.visited[resolved] {
		return
	}
	w.visited[resolved] = true
	dir := filepath.Join(w.root, below)
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.inputs = append(w.inputs, Input{Path: dir, Err: fault.Read.Failed(dir, err)})
		return
	}
	for _, entry := range entries {
		name, kind := filepath.Join(below, entry.Name()), entry.Type()
		if kind&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // Windows calls a junction irregular
			if target, err := os.Stat(filepath.Join(w.root, name)); err == nil {
				kind = target.Mode()
			}
		}
		switch {
		case !kind.IsDir():
			w.addIfInput(name, kind)
		case strings.HasPrefix(entry.Name(), "invalid_"): // where Kattis keeps what validators must refuse
		case entry.IsDir():
			w.enter(name, filepath.Join(resolved, entry.Name()))
		default:
			w.links = append(w.links, name)
		}
	}
}

// What may follow NAME.in: the endings that are read, and those of other archives, which are errors.
var (
	readable = []string{"", ".gz", ".zst"}
	endings  = slices.Concat(readable, []string{
		".7z", ".br", ".bz2", ".gzip", ".lz", ".lz4", ".lzma", ".lzo", ".rar", ".xz", ".z", ".zip", ".zstd",
		".tar", ".tar.bz2", ".tar.gz", ".tar.xz", ".tar.zst", ".tgz",
	})
)

// cutEnding returns "NAME." and ".gz" for NAME.in.gz.
func cutEnding(name string) (stem, ending string, isInput bool) {
	for _, ending := range endings {
		start := len(name) - len(".in") - len(ending)
		if start >= 0 && name[start] == '.' && strings.EqualFold(name[start:], ".in"+ending) {
			return name[:start+1], ending, true
		}
	}
	return "", "", false
}

// IsInputName reports whether a file of some name would be found in a folder.
func IsInputName(name string) bool {
	_, _, isInput := cutEnding(name)
	return isInput
}

func (w *walk) addIfInput(name string, kind fs.FileMode) {
	stem, ending, isInput := cutEnding(name)
	if !isInput {
		return
	}
	path := filepath.Join(w.root, name)
	stem = path[len(path)-len(name):][:len(stem)] // the same text, in no memory of its own
	input := Input{Path: path, Stem: stem, IsRegular: kind.IsRegular()}
	if !slices.Contains(readable, ending) {
		input.Err = fault.Invalid(quote.Name(input.Path) + ": batch does not unpack " + ending + " files; unpack it, or use .gz or .zst")
	} else if !input.IsRegular {
		input.Err = fault.Read.Failed(input.Path, ErrIrregular)
	}
	w.inputs = append(w.inputs, input)
}
