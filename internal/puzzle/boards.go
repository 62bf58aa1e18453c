package puzzle

import "slices"

// Lanes is the number of boards in a group: one byte each in a 256-bit register.
const Lanes = 32

// Boards holds many boards cell-major, in groups of Lanes: cell c of board i is
// Data[i/Lanes*Lanes*Cells + c*Lanes + i%Lanes]. Data always holds whole groups;
// lanes past Len hold anything.
type Boards struct {
	Cells int
	Len   int
	Data  []uint8
}

// GroupBytes returns the room that n boards of so many cells take.
func GroupBytes(n, cells int) int { return (n + Lanes - 1) / Lanes * Lanes * cells }

// Lane returns the data from board i's first cell; its next is Lanes further on.
func (bs *Boards) Lane(i int) []uint8 {
	group, lane := uint(i)/Lanes, uint(i)%Lanes
	return bs.Data[group*Lanes*uint(bs.Cells)+lane:]
}

// Get copies board i to dst.
func (bs *Boards) Get(dst Board, i int) {
	lane := bs.Lane(i)
	for cell := range bs.Cells {
		dst[cell] = lane[cell*Lanes]
	}
}

// Add appends a board.
func (bs *Boards) Add(b Board) {
	lane := bs.AddLane()
	for cell, tile := range b {
		lane[cell*Lanes] = tile
	}
}

// AddLane appends a board whose cells the caller writes, and returns its Lane.
func (bs *Boards) AddLane() []uint8 {
	if bs.Len%Lanes == 0 {
		if size := GroupBytes(bs.Len+1, bs.Cells); size > len(bs.Data) {
			bs.Data = slices.Grow(bs.Data, size-len(bs.Data))[:size]
		}
	}
	bs.Len++
	return bs.Lane(bs.Len - 1)
}

// Slice returns n boards starting at first, which must be a multiple of Lanes.
func (bs *Boards) Slice(first, n int) Boards {
	return Boards{Cells: bs.Cells, Len: n, Data: bs.Data[first*bs.Cells:][:GroupBytes(n, bs.Cells)]}
}
