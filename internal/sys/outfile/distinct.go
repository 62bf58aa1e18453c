package outfile

import (
	"io/fs"
	"os"
	"path/filepath"

	"batch/internal/fault"
	"batch/internal/sys/infile"
	"batch/internal/sys/links"
	"batch/internal/sys/quote"
)

// place is where a path leads: to a file, or to a name in a folder where there is none yet.
type place struct {
	info fs.FileInfo // of the file or the folder; nil if that is missing too
	name string      // "" for a file

	path     string // as messages call it
	isStream bool   // it is open already, and is written in place
}

// places is a set of outputs. It keeps only their names, since a folder may have very many.
type places struct {
	byKey map[placeKey][]string

	// The folder that was looked at last, which is likely the next output's too.
	dir       string
	dirInfo   fs.FileInfo
	dirToCome string // where it will be, if it is missing
}

type placeKey struct {
	file fileKey
	name string
}

// of returns false for what is no regular file, such as a pipe, which holds nothing to lose.
func (all *places) of(output string) (p place, isFile bool) {
	if IsStdout(output) {
		info, err := os.Stdout.Stat()
		return place{info: info, path: StdoutName, isStream: true}, err == nil && info.Mode().IsRegular()
	}
	info, err := os.Lstat(output)
	target, isDescriptor := output, isDescriptorPath(output)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		target, isDescriptor, _ = followLinks(output)
		info, err = os.Stat(output)
	}
	if err == nil {
		return place{info: info, path: output, isStream: isDescriptor}, info.Mode().IsRegular()
	}
	dir, name := filepath.Split(target)
	dir += "."
	if dir != all.dir {
		all.lookAt(dir)
	}
	if all.dirInfo == nil {
		return place{name: filepath.Join(all.dirToCome, name), path: output}, true
	}
	return place{info: all.dirInfo, name: name, path: output}, true
}

func (all *places) lookAt(dir string) {
	all.dir = dir
	all.dirInfo, _ = os.Stat(dir)
	if all.dirInfo == nil {
		all.dirToCome = links.Resolve(dir)
		all.dirInfo, _ = os.Stat(all.dirToCome) // new/.. is there once new is
	}
}

func (p place) key() placeKey {
	if p.info == nil {
		return placeKey{name: p.name}
	}
	return placeKey{keyOf(p.info), p.name}
}

func (all *places) find(p place) (same place, found bool) {
	for _, output := range all.byKey[p.key()] {
		other, _ := all.of(output)
		if p.info == nil && other.info == nil || os.SameFile(p.info, other.info) {
			return other, true
		}
	}
	return place{}, false
}

// CheckDistinct refuses an output that is an input or another output, by whatever names or links.
func CheckDistinct(inputs []string, outputs ...string) error {
	taken, anyExists := places{byKey: make(map[placeKey][]string, len(outputs))}, false
	for _, output := range outputs {
		p, isFile := taken.of(output)
		if !isFile {
			continue
		}
		other, isTaken := taken.find(p)
		takeTurns := p.isStream && other.isStream
		if isTaken && !takeTurns {
			return fault.Usagef("the outputs %s and %s are one file", quote.Name(other.path), quote.Name(p.path))
		}
		taken.byKey[p.key()] = append(taken.byKey[p.key()], output)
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
