package decode

import (
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"batch/internal/sys/crash"
	"batch/internal/sys/mem"
)

// Margin is the bytes of the file that lie on either side of a mapped block's Data.
const Margin = 32 << 10

const (
	// blocksInWindow keeps memory small, and makes unmapping rare, since that interrupts every worker.
	blocksInWindow = 16
	blocksInLong   = 4 // see Input.LongBlocks
)

// mapping shows a regular file through windows, which spares the copy that a read makes.
type mapping struct {
	file       *os.File
	fileSize   int64
	windowSize int64
	isUsed     atomic.Bool

	mutex   sync.Mutex
	windows []window
	stopped bool // it maps no more
}

type window struct {
	offset int64
	bytes  []byte
}

func (w window) end() int64 { return w.offset + int64(len(w.bytes)) }

// holds reports whether some bytes of the file have both margins.
func (m *mapping) holds(offset int64, size int) bool {
	return offset >= Margin && offset+int64(size)+Margin <= m.fileSize
}

// view returns some bytes of the file with their margins, or nil if they must be read instead.
func (m *mapping) view(offset int64, size int) []byte {
	if !m.holds(offset, size) {
		return nil
	}
	start, end := offset-Margin, offset+int64(size)+Margin
	w, ok := m.windowOver(start, end)
	if !ok {
		return nil
	}
	first, last := start-w.offset, end-w.offset
	if populate(w.bytes[first+Margin:last-Margin]) != nil {
		return nil // reading will tell why
	}
	return w.bytes[first:last:last]
}

// populate touches each page, since a prefetch passes over one that is absent. A fault brings in
// its neighbours too, and so costs less than MADV_POPULATE_READ, which then visits them all.
func populate(part []byte) error {
	return crash.Guard(func() error {
		for at := 0; at < len(part); at += os.Getpagesize() {
			runtime.KeepAlive(part[at])
		}
		return nil
	})
}

func (m *mapping) windowOver(start, end int64) (w window, ok bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, w := range m.windows {
		if w.offset <= start && end <= w.end() {
			return w, true
		}
	}
	if m.stopped {
		return w, false
	}
	w.offset = start - start%int64(os.Getpagesize())
	size := min(start+m.windowSize+2*Margin, m.fileSize) - w.offset
	var err error
	if w.bytes, err = mem.MapWindow(m.file, w.offset, int(size)); err != nil {
		m.stopped = true
		return w, false
	}
	m.windows = append(m.windows, w)
	m.isUsed.Store(true)
	return w, true
}

// unmapThrough unmaps the windows that no block after an offset can lie in.
func (m *mapping) unmapThrough(offset int64) {
	var passed []window
	m.mutex.Lock()
	m.windows = slices.DeleteFunc(m.windows, func(w window) bool {
		isPassed := w.end() <= offset+Margin
		if isPassed {
			passed = append(passed, w)
		}
		return isPassed
	})
	m.mutex.Unlock()
	for _, w := range passed {
		mem.UnmapWindow(w.bytes)
	}
}

func (m *mapping) close() {
	m.mutex.Lock()
	m.stopped = true
	m.mutex.Unlock()
	m.unmapThrough(m.fileSize)
}
