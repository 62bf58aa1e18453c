package partial

import (
	"cmp"
	"maps"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// gatherTime is how long a finished file waits for others to share its sync.
	gatherTime = 100 * time.Millisecond
	// maxWaiting bounds the files that do.
	maxWaiting = 4096
	// manyFiles repay syncing a whole file system, which takes other programs' data along.
	manyFiles = 16
	// memberMark stands between the name of a group's lock and the number of one of its files.
	memberMark = "+"
)

// Group commits many files below one folder in the background: it syncs all that are
// waiting at once, and then renames each. Only one goroutine may use it.
//
// A waiting file is closed, and so has no lock of its own. Its name leads Sweep to the
// group's instead, which is an empty file in that folder.
type Group struct {
	lock    *File
	created int
	waiting chan *File
	closing chan struct{}
	closed  chan struct{}

	// These are the background's, until it has ended.
	folders  map[string]bool  // in which files were renamed
	failures map[string]error // by target
}

// NewGroup starts a group for the files below a folder. It returns nil if that cannot be written to.
func NewGroup(dir string) *Group {
	lock, err := Create(nil, dir+separator)
	if err != nil {
		return nil
	}
	g := &Group{
		lock: lock, waiting: make(chan *File, maxWaiting), closing: make(chan struct{}), closed: make(chan struct{}),
		folders: map[string]bool{}, failures: map[string]error{},
	}
	go g.commitAll()
	return g
}

// For returns the group if it may take the files of a folder, and else nil: a link may lead out of its own.
func (g *Group) For(dir string) *Group {
	if g == nil || findAbove(dir, filepath.Base(g.lock.Name())) == "" {
		return nil
	}
	return g
}

func (g *Group) nextName() string {
	g.created++
	return strings.TrimSuffix(filepath.Base(g.lock.Name()), suffix) + memberMark + strconv.Itoa(g.created) + suffix
}

func (g *Group) take(f *File) error {
	if err := f.file.Close(); err != nil {
		return err
	}
	f.queued = true
	g.waiting <- f
	return nil
}

// Close waits for every file that was committed. It returns the errors of those that could
// not be put in place, by target, and any from syncing the folders of the others.
func (g *Group) Close() (failures map[string]error, err error) {
	if g == nil {
		return nil, nil
	}
	close(g.waiting)
	close(g.closing)
	<-g.closed
	g.lock.Discard()
	return g.failures, g.syncFolders()
}

func (g *Group) commitAll() {
	defer close(g.closed)
	for first := range g.waiting {
		select {
		case <-time.After(gatherTime):
		case <-g.closing:
		}
		files := []*File{first}
		for range len(g.waiting) {
			files = append(files, <-g.waiting)
		}
		g.commit(files)
	}
}

func (g *Group) commit(files []*File) {
	folders := map[string]bool{}
	for _, f := range files {
		folders[folderOf(f.target)] = true
	}
	// After a failure, the syncs of single files tell which of them it concerns.
	areSynced := len(files) >= manyFiles && syncFileSystems(maps.Keys(folders)) == nil
	for _, f := range files {
		var err error
		if !areSynced {
			err = syncPath(f.Name())
		}
		if err == nil {
			_, err = f.putInPlace()
		}
		f.discard()
		if err != nil {
			g.failures[f.target] = err
		}
	}
	maps.Copy(g.folders, folders)
}

func (g *Group) syncFolders() (err error) {
	if len(g.folders) >= manyFiles && syncFileSystems(maps.Keys(g.folders)) == nil {
		return nil
	}
	for dir := range g.folders {
		err = cmp.Or(err, syncFolder(dir))
	}
	return err
}
