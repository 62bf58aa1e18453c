package puzzle

import "math/bits"

// TileSet has a bit for each tile below 128.
type TileSet [2]uint64

// Add puts a tile in the set.
func (s *TileSet) Add(tile uint8) { s[tile/64&1] |= 1 << (tile % 64) }

// AddAll puts another set's tiles in the set.
func (s *TileSet) AddAll(other TileSet) { s[0], s[1] = s[0]|other[0], s[1]|other[1] }

// Has reports whether a tile is in the set.
func (s *TileSet) Has(tile uint8) bool { return s[tile/64&1]>>(tile%64)&1 != 0 }

// Len counts the tiles.
func (s *TileSet) Len() int { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }
