package puzzle

// Paths holds many paths back to back, a letter a move.
type Paths struct {
	Letters []byte
	Ends    []uint32 // of each path in Letters
}

// PathSlack is the room that a writer of Paths leaves past the start of the last
// path, so that readers may copy a fixed number of bytes.
const PathSlack = 32

// Start returns where path i begins in Letters.
func (p *Paths) Start(i int) uint32 {
	if i == 0 {
		return 0
	}
	return p.Ends[i-1]
}

// At returns path i.
func (p *Paths) At(i int) []byte { return p.Letters[p.Start(i):p.Ends[i]] }

// Add appends a path.
func (p *Paths) Add(path []byte) {
	p.Letters = append(p.Letters, path...)
	p.Ends = append(p.Ends, uint32(len(p.Letters)))
}

// Reset empties the list and keeps its memory.
func (p *Paths) Reset() { p.Letters, p.Ends = p.Letters[:0], p.Ends[:0] }
