package partial

import (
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
	maxWaiting = 8192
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
	renamed  map[string][]string // targets, by their folders
	failures map[string]error    // by target
}

// NewGroup starts a group for the files below a folder. It returns nil if that cannot be written to.
func NewGroup(dir string) *Group {
	lock, err := Create(nil, dir+string(filepath.Separator))
	if err != nil {
		return nil
	}
	g := &Group{
		lock: lock, waiting: make(chan *File, maxWaiting), closing: make(chan struct{}), closed: make(chan struct{}),
		renamed: map[string][]string{}, failures: map[string]error{},
	}
	go g.commitAll()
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
	f.handedOn = true
	g.waiting <- f
	return nil
}

// Close waits for every file that was committed, and returns the errors of those that failed, by target.
func (g *Group) Close() map[string]error {
	if g == nil {
		return nil
	}
	close(g.waiting)
	close(g.closing)
	<-g.closed
	g.lock.Discard()
	return g.failures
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
	g.syncFolders()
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
		if f.discard(); err != nil {
			g.failures[f.target] = err
		} else {
			dir := folderOf(f.target)
			g.renamed[dir] = append(g.renamed[dir], f.target)
		}
	}
}

func (g *Group) syncFolders() {
	if len(g.renamed) >= manyFiles && syncFileSystems(maps.Keys(g.renamed)) == nil {
		return
	}
	for dir, targets := range g.renamed {
		if err := syncFolder(dir); err != nil {
			for _, target := range targets {
				g.failures[target] = err
			}
		}
	}
}
