package mem

import "fmt"

const hugePage = 2 * MiB

// Array is a run of words that start out zero. A large one lies outside the Go
// heap where the system allows it, so that too little memory is an error and not a
// crash, and gets huge pages, which keep random look-ups within the TLB.
type Array struct {
	Words []uint64
	free  func()
}

// NewArray allocates n words.
func NewArray(n int) (Array, error) {
	size := Size(n) * 8
	if size < 2*hugePage {
		return Array{Words: make([]uint64, n)}, nil
	}
	area, free, err := allocate(int(size + hugePage))
	if err != nil {
		return Array{}, fmt.Errorf("the system refused %v of memory: %w", size, err)
	}
	area = alignWithin(area, int(size), int(hugePage))
	AdviseHuge(area)
	return Array{AsWords(area), free}, nil
}

// Free gives the memory back. The words must not be used again.
func (a Array) Free() {
	if a.free != nil {
		a.free()
	}
}
