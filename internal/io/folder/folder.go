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
	"batch/internal/sys/links"
	"batch/internal/sys/quote"
)

// ErrIrregular is the fault of a pipe, a device or a broken link with the name of an input.
var ErrIrregular = errors.New("it is no regular file")

// Input is a file to read.
type Input struct {
	Path string
	// Stem is 2025/NAME for 2025/NAME.in, if that was found below a folder, as InFolder says.
	Stem     string
	InFolder bool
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
func IsOneFile(inputs []Input) bool { return len(inputs) == 1 && !inputs[0].InFolder }

type walk struct {
	root    string
	inputs  []Input
	visited map[string]bool // folders, by their real paths
	links   []string        // to folders, below the root
}

func appendBelow(inputs []Input, root string) []Input {
	w := &walk{root: links.Joinable(root), inputs: inputs, visited: map[string]bool{}, links: []string{"."}}
	// Links come last, so that a folder that has a name of its own goes by that.
	for len(w.links) > 0 {
		next := w.links[0]
		w.links = w.links[1:]
		w.enter(next, links.Resolve(filepath.Join(w.root, next)))
	}
	if len(w.inputs) == len(inputs) {
		return append(inputs, Input{Path: root, Err: fault.Invalid(quote.Name(root) + ": there are no .in files below it")})
	}
	return w.inputs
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
		w.addUnreadable(dir, err)
		return
	}
	for _, entry := range entries {
		name := filepath.Join(below, entry.Name())
		kind, err := w.kindOf(name, entry)
		mayBeFolder := kind.IsDir() || errors.Is(err, fs.ErrPermission)
		switch {
		case !mayBeFolder:
			w.addIfInput(name, kind)
		case strings.HasPrefix(entry.Name(), "invalid_"): // where Kattis keeps what validators must refuse
		case err != nil:
			w.addUnreadable(filepath.Join(w.root, name), err)
		case entry.IsDir():
			w.enter(name, filepath.Join(resolved, entry.Name()))
		default:
			w.links = append(w.links, name)
		}
	}
}

// kindOf returns the type of an entry, or of its target if it is a link that can be followed.
func (w *walk) kindOf(name string, entry fs.DirEntry) (fs.FileMode, error) {
	const anyLink = fs.ModeSymlink | fs.ModeIrregular // Windows calls a junction irregular
	if entry.Type()&anyLink == 0 {
		return entry.Type(), nil
	}
	target, err := os.Stat(filepath.Join(w.root, name))
	if err != nil {
		return entry.Type(), err
	}
	return target.Mode(), nil
}

func (w *walk) addUnreadable(path string, err error) {
	w.inputs = append(w.inputs, Input{Path: path, Err: fault.Read.Failed(path, err)})
}

// What may follow NAME.in: the endings that are read, and those of other archives, which are errors.
var (
	readable = []string{"", ".gz", ".zst"}
	endings  = slices.Concat(readable, []string{
		".7z", ".br", ".bz2", ".gzip", ".lz", ".lz4", ".lzma", ".lzo", ".rar", ".xz", ".z", ".zip", ".zstd",
		".tar", ".tar.bz2", ".tar.gz", ".tar.xz", ".tar.zst", ".tgz",
	})
)

// cutEnding returns "NAME" and ".gz" for NAME.in.gz.
func cutEnding(name string) (stem, ending string, isInput bool) {
	for _, ending := range endings {
		start := len(name) - len(".in") - len(ending)
		if start >= 0 && name[start] == '.' && strings.EqualFold(name[start:], ".in"+ending) {
			return name[:start], ending, true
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
	path := filepath.Join(w.root, name)
	name = path[len(path)-len(name):] // the same text, in no memory of its own
	stem, ending, isInput := cutEnding(name)
	if !isInput {
		return
	}
	input := Input{Path: path, InFolder: true, Stem: stem, IsRegular: kind.IsRegular()}
	if !slices.Contains(readable, ending) {
		input.Err = fault.Invalid(quote.Name(input.Path) + ": batch does not unpack " + ending + " files; unpack it, or use .gz or .zst")
	} else if !input.IsRegular {
		input.Err = fault.Read.Failed(input.Path, ErrIrregular)
	}
	w.inputs = append(w.inputs, input)
}
