package answer

import (
	"sync"
	"sync/atomic"

	"batch/internal/io/cases"
	"batch/internal/solve"
)

// deferred is boards that wait for the search stage, in input order.
type deferred struct {
	batches []cases.Batch
	pieces  []piece
}

// piece is one board to be searched, or some in a row that can be looked up.
type piece struct {
	batch, first, boards int
	// backlog is the count that a board to be searched is part of. It is nil for look-ups.
	backlog *atomic.Int64
}

// postpone cuts a batch into pieces, and counts its boards as coming.
func (s *step) postpone(b *cases.Batch, d *deferred) {
	batch := len(d.batches)
	d.batches = append(d.batches, *b)
	if b.Len == 0 {
		d.pieces = append(d.pieces, piece{batch: batch})
	}
	if b.Fault != nil {
		s.onlyBacklogCounts.Store(true)
	}
	for i := range b.Len {
		own, _ := s.problem(b, i)
		switch last := len(d.pieces) - 1; {
		case !s.isQuick(own, b):
			own.backlog().Add(1)
			d.pieces = append(d.pieces, piece{batch, i, 1, own.backlog()})
		case i > 0 && d.pieces[last].backlog == nil:
			d.pieces[last].boards++
		default:
			d.pieces = append(d.pieces, piece{batch, i, 1, nil})
		}
	}
}

// backlogs counts the boards that have been read and are not yet being searched, by the tables that they need.
type backlogs struct{ byTables sync.Map }

func (b *backlogs) of(p solve.Problem) *atomic.Int64 {
	known, _ := b.byTables.LoadOrStore(p.Tables(), new(atomic.Int64))
	count, _ := known.(*atomic.Int64)
	return count
}

// coming returns how many boards that share a solver's tables are known to follow the board of some number. Where
// sizes or goals may differ, nothing is known of those that have not been read.
func (t *task) coming(own *solver, number int64) int64 {
	isUniform := t.source.HasOneSize() && (!t.OwnGoals || !t.source.HasGoals())
	if !isUniform || t.onlyBacklogCounts.Load() {
		return own.backlog().Load()
	}
	all, _ := t.source.Expected()
	return max(0, all-number)
}
