package outfile

import (
	"io/fs"
	"os"
	"path/filepath"

	"batch/internal/fault"
	"batch/internal/sys/infile"
	"batch/internal/sys/quote"
)

// place is where a path leads: to a file, or to a name in a folder where there is none yet.
type place struct {
	info fs.FileInfo // of the file or the folder; nil if that is missing too
	name string      // "" for a file

	path     string // as messages call it
	isStream bool   // it is open already, and is written in place
}

// placeOf returns false for what is no regular file, such as a pipe, which holds nothing to lose.
func placeOf(output string) (p place, isFile bool) {
	if IsStdout(output) {
		info, err := os.Stdout.Stat()
		return place{info: info, path: StdoutName, isStream: true}, err == nil && info.Mode().IsRegular()
	}
	info, err := os.Stat(output)
	target, isDescriptor, _ := followLinks(output)
	if err == nil {
		return place{info: info, path: output, isStream: isDescriptor}, info.Mode().IsRegular()
	}
	dir, name := filepath.Split(target)
	if info, err = os.Stat(dir + "."); err != nil {
		return place{name: target, path: output}, true
	}
	return place{info: info, name: name, path: output}, true
}

// places is a set, with quick look-ups even for the outputs of a large folder.
type places map[placeKey][]place

type placeKey struct {
	file fileKey
	name string
}

func (p place) key() placeKey {
	if p.info == nil {
		return placeKey{name: p.name}
	}
	return placeKey{keyOf(p.info), p.name}
}

func (all places) find(p place) (same place, found bool) {
	for _, other := range all[p.key()] {
		if p.info == nil && other.info == nil || os.SameFile(p.info, other.info) {
			return other, true
		}
	}
	return place{}, false
}

// CheckDistinct refuses an output that is an input or another output, by whatever names or links.
func CheckDistinct(inputs []string, outputs ...string) error {
	taken, anyExists := places{}, false
	for _, output := range outputs {
		p, isFile := placeOf(output)
		if !isFile {
			continue
		}
		other, isTaken := taken.find(p)
		takeTurns := p.isStream && other.isStream
		if isTaken && !takeTurns {
			return fault.Usagef("the outputs %s and %s are one file", quote.Name(other.path), quote.Name(p.path))
		}
		taken[p.key()] = append(taken[p.key()], p)
		anyExists = anyExists || p.name == ""
	}
	for i := 0; i < len(inputs) && anyExists; i++ {
		info, err := infile.Stat(inputs[i])
		if err != nil {
			continue
		}
		if output, isTaken := taken.find(place{info: info}); isTaken {
			return fault.Usagef("the output %s is the input %s", quote.Name(output.path), quote.Name(infile.Name(inputs[i])))
		}
	}
	return nil
}
