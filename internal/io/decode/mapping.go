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

// Margin is the bytes of the file that may be read, or prefetched cheaply, after a mapped block's Data.
const Margin = 4 << 10

const (
	// These are for Input.LongBlockEnd. Fewer long blocks would not repay a worker's larger buffers.
	blocksInLong, minLongBlocks = 6, 64
	// Pages are dropped a step at a time, and not for each block, since that interrupts every worker.
	blocksInStep = 8
	// Mapping and unmapping are serial, so a window is much larger than what is resident of it.
	stepsInWindow = 32
)

// mapping shows a regular file through windows, which spares the copy that a read makes.
type mapping struct {
	file     *os.File
	fileSize int64
	step     int64 // in bytes
	isUsed   atomic.Bool

	mutex   sync.Mutex
	windows []*window
	stopped bool // it maps no more
}

func (m *mapping) hasMargin(offset int64, size int) bool {
	return offset+int64(size)+Margin <= m.fileSize
}

// view returns some bytes of the file with their margin as spare capacity, or nil if they must be read instead.
func (m *mapping) view(offset int64, size int) []byte {
	if !m.hasMargin(offset, size) {
		return nil
	}
	w := m.windowOver(offset, offset+int64(size)+Margin)
	if w == nil {
		return nil
	}
	withMargin := w.bytes[offset-w.offset:][:size+Margin]
	if populate(withMargin) != nil {
		return nil // reading will tell why
	}
	return slices.Clip(withMargin)[:size]
}

// populate faults pages in, since a prefetch passes over one that is absent. A fault brings in
// its neighbours too, and so costs less than MADV_POPULATE_READ, which then visits them all.
// It fails if the file has shrunk, or if the run has ended and unmapped it.
func populate(part []byte) error {
	const faultAround = 64 << 10 // Linux's default
	return crash.Guard(func() error {
		for at := 0; at < len(part); at += faultAround {
			runtime.KeepAlive(part[at])
		}
		runtime.KeepAlive(part[len(part)-1])
		return nil
	})
}

// windowOver returns a window that has some bytes of the file, or nil.
func (m *mapping) windowOver(start, end int64) *window {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, w := range m.windows {
		if w.offset <= start && end <= w.end() {
			return w
		}
	}
	if m.stopped {
		return nil
	}
	offset := start - start%int64(os.Getpagesize())
	end = min(start+stepsInWindow*m.step+Margin, m.fileSize)
	bytes, err := mem.MapWindow(m.file, offset, int(end-offset))
	if err != nil {
		m.stopped = true
		return nil
	}
	w := &window{offset: offset, bytes: bytes}
	m.windows = append(m.windows, w)
	m.isUsed.Store(true)
	return w
}

// release gives back the memory of all blocks up to the one from start to end, if that one completes a step.
func (m *mapping) release(start, end int64) {
	if start/m.step < end/m.step {
		m.releaseBefore(end - end%m.step)
	}
}

func (m *mapping) releaseBefore(offset int64) {
	isPassed := func(w *window) bool { return w.end() <= offset+Margin }
	m.mutex.Lock()
	windows := slices.Clone(m.windows)
	m.windows = slices.DeleteFunc(m.windows, isPassed)
	m.mutex.Unlock()
	for _, w := range windows {
		w.dropBefore(offset)
		if isPassed(w) {
			w.unmap()
		}
	}
}

func (m *mapping) close() {
	m.mutex.Lock()
	m.stopped = true
	m.mutex.Unlock()
	m.releaseBefore(m.fileSize)
}

// window is a part of the file that is mapped.
type window struct {
	offset int64
	bytes  []byte

	// Once it is unmapped its addresses may be given to others, whose pages must not be dropped.
	unmapping  sync.RWMutex
	isUnmapped bool
}

func (w *window) end() int64 { return w.offset + int64(len(w.bytes)) }

func (w *window) dropBefore(offset int64) {
	w.unmapping.RLock()
	defer w.unmapping.RUnlock()
	if offset > w.offset && !w.isUnmapped {
		mem.DropPages(w.bytes[:min(offset, w.end())-w.offset])
	}
}

func (w *window) unmap() {
	w.unmapping.Lock()
	defer w.unmapping.Unlock()
	w.isUnmapped = true
	mem.UnmapWindow(w.bytes)
}
