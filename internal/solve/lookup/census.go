package lookup

import (
	"context"

	"batch/internal/frontier"
	"batch/internal/rank"
	"batch/internal/sys/mem"
)

// MaxCensusCells is the largest board whose levels a bitmap can count.
const MaxCensusCells = rank.MaxTiles + 1

// Census is a Key's search without its table: it only counts the levels, and so
// needs one bit a board.
type Census struct{ Key }

// BuildMemory returns what Search allocates.
func (c Census) BuildMemory() mem.Size {
	return frontier.Memory(c.bitmapWords(), frontier.CountOnly) + mem.Size(rank.ShiftsMemory(c.Shape.Cells()-1))
}

// Search counts the boards at each distance.
func (c Census) Search(ctx context.Context, o frontier.Options) (frontier.Result, error) {
	return c.search(ctx, frontier.CountOnly, o)
}
