package cache

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"batch/internal/sys/mem"
	"batch/internal/sys/partial"
)

const extension = ".table"

// Store is a cache folder, which need not exist yet. It keeps a file for each table.
//
// A file is a header (see header.go) and then the table's words. It is written
// under a temporary name and renamed, so runs may share a folder without locks.
// It is mapped and checked whole before use: whatever is wrong with it, the
// caller only learns that it must build the table again.
type Store struct {
	Dir     string
	Workers int // for checksums
}

// Path returns the file that holds a table.
func (s *Store) Path(name string) string { return filepath.Join(s.Dir, name+extension) }

// Has reports whether there is a file for a table, valid or not.
func (s *Store) Has(name string) bool {
	_, err := os.Stat(s.Path(name))
	return err == nil
}

// Load returns a table of so many words, which must not be changed, if its
// checksums are right and plausible accepts it. The error says what is wrong with
// the file, or is fs.ErrNotExist.
func (s *Store) Load(name string, words int, plausible func([]uint64) bool) (table mem.Array, err error) {
	partial.Sweep(s.Dir)
	if !s.Has(name) {
		return table, fs.ErrNotExist
	}
	file, h, err := openTable(s.Path(name))
	if err != nil {
		return table, err
	}
	defer func() { _ = file.Close() }()
	if h.name != name || h.size != int64(words)*8 {
		return table, errors.New("holds another table")
	}
	if table, err = mem.MapFile(file, headerSize, words); err != nil {
		if table, err = mem.NewArray(words); err != nil {
			return table, errors.New("cannot be loaded")
		}
		_, err = io.ReadFull(file, mem.AsBytes(table.Words))
	}
	switch sums, readable := checksums(mem.AsBytes(table.Words), s.Workers); {
	case err != nil:
		err = errTruncated
	case !readable || sums != h.sums:
		err = errDamaged
	case !plausible(table.Words):
		err = errors.New("has a valid checksum but wrong content")
	default:
		return table, nil
	}
	table.Free()
	return mem.Array{}, err
}

// openTable opens a file whose header is valid and whose size fits it.
func openTable(path string) (*os.File, header, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, header{}, errForeign
	}
	var file *os.File
	err = partial.WhenFree(func() (err error) {
		file, err = os.Open(path)
		return err
	})
	if err != nil {
		return nil, header{}, errors.New("cannot be read")
	}
	raw := make([]byte, headerSize)
	n, _ := io.ReadFull(file, raw)
	h, err := parseHeader(raw[:n])
	if err == nil {
		if info, statErr := file.Stat(); statErr != nil || info.Size() < headerSize+h.size {
			err = errTruncated
		} else if info.Size() > headerSize+h.size {
			err = errDamaged
		}
	}
	if err != nil {
		_ = file.Close()
		return nil, h, err
	}
	return file, h, nil
}

// Save stores a table, whole or not at all.
func (s *Store) Save(name string, words []uint64) error {
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return err
	}
	partial.Sweep(s.Dir)
	file, err := partial.Create(nil, s.Path(name))
	if err != nil {
		return err
	}
	defer file.Discard()
	data := mem.AsBytes(words)
	h := header{name: name, size: int64(len(data))}
	h.sums, _ = checksums(data, s.Workers)
	// Writes of whole huge pages let the page cache hold, and later map, the file in such pages.
	first := min(len(data), 2<<20-headerSize)
	for _, piece := range [][]byte{append(h.encode(), data[:first]...), data[first:]} {
		if _, err := file.Write(piece); err != nil {
			return err
		}
	}
	return file.Commit()
}

// Entry describes a file that this package wrote.
type Entry struct {
	Name    string
	Size    mem.Size
	Problem error // with its header or its size
}

// List returns the stored tables in the order of their names.
func (s *Store) List() ([]Entry, error) {
	files, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var entries []Entry
	for _, f := range files {
		name, isTable := strings.CutSuffix(f.Name(), extension)
		info, err := os.Stat(s.Path(name))
		if !isTable || err != nil || !info.Mode().IsRegular() {
			continue
		}
		file, h, problem := openTable(s.Path(name))
		if problem == nil {
			_ = file.Close()
		}
		// A file with a table's header but another name is somebody's copy.
		if h.ours && (h.name == name || h.name == "") {
			entries = append(entries, Entry{name, mem.Size(info.Size()), problem})
		}
	}
	return entries, nil
}

// Clear removes the files that List returns, and any that a killed run left unfinished.
// Of a symbolic link it removes only the link.
func (s *Store) Clear() ([]Entry, error) {
	partial.Sweep(s.Dir)
	entries, err := s.List()
	for _, entry := range entries {
		if failed := os.Remove(s.Path(entry.Name)); err == nil && !errors.Is(failed, fs.ErrNotExist) {
			err = failed
		}
	}
	return entries, err
}
