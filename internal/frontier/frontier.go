// Package frontier is a level-synchronous breadth-first search over any
// undirected bipartite graph whose states are the bits of a bitmap.
//
// The bitmap is cut into blocks, each wholly on one side of the graph. A level
// lies on one side, so a single bitmap holds two levels: the frontier, and on
// the other side the level before it. To make the next level, errgroup workers
// claim blocks of that other side, pull in the neighbours of the frontier, and
// drop the level before; in a bipartite graph nothing else can have been seen.
//
// Workers record each new state in an atomic per-state distance array. Go has
// no byte atomics, so the array is bit-sliced: see Distances.
package frontier

import (
	"context"
	"errors"
	"math/bits"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"batch/internal/mem"
)

// Space is a graph to search. State s is bit s%64 of word s/64.
type Space interface {
	// Blocks returns the number of blocks and the words in each.
	Blocks() (n, words int)
	// Side returns the half of the graph that a block lies in, 0 or 1.
	Side(block int) int
	// Pull sets in dst, which is zero, the block's states with a neighbour in
	// prev. It returns false only if it left dst alone. Calls run concurrently.
	Pull(dst []uint64, block int, prev *Level) bool
}

// Level is the frontier, as Pull sees it.
type Level struct {
	Words []uint64 // the whole bitmap
	Live  []bool   // whether each block holds any state
}

// Options tunes a search.
type Options struct {
	Workers int
	// ShareAll splits even levels that are too small to repay it.
	ShareAll bool
	// OnLevel, if set, hears of each finished level.
	OnLevel func(depth int, states int64)
}

const (
	// Starting a level's workers costs about as much as scanning this many words.
	minSharedWords = 8 << 10
	// A worker claims about 24 KiB of blocks at a time.
	claimWords = 3 << 10
)

// Memory returns what a search allocates for a bitmap of so many words.
func Memory(words int, code Code) mem.Size { return mem.Size(words) * 8 * mem.Size(1+code.Bits) }

type search struct {
	space    Space
	level    Level
	dist     []atomic.Uint64
	distBits int
	blocks   int
	words    int // in a block
	claim    int // blocks
}

// Search returns the distance of every state from start, and the number of
// states at each distance.
func Search(ctx context.Context, space Space, start int, code Code, o Options) (Distances, []int64, error) {
	blocks, words := space.Blocks()
	dist := Distances{Bits: code.Bits, Words: mem.Words(blocks * words * code.Bits)}
	s := search{
		space: space, dist: mem.AsAtomic(dist.Words), distBits: code.Bits,
		level:  Level{Words: mem.Words(blocks * words), Live: make([]bool, blocks)},
		blocks: blocks, words: words, claim: max(1, claimWords/words),
	}
	if o.ShareAll {
		s.claim = 1
	} else if blocks*words < minSharedWords {
		o.Workers = 1
	}
	scratch := make([][]uint64, max(1, min(o.Workers, blocks/s.claim)))
	for i := range scratch {
		scratch[i] = make([]uint64, words)
	}

	s.level.Words[start/64] = 1 << (start % 64)
	s.level.Live[start/64/words] = true
	startSide := space.Side(start / 64 / words)
	var counts []int64
	for depth, found := 0, int64(1); found > 0; depth++ {
		if depth/2>>code.Bits != 0 && !code.Wrap {
			return Distances{}, nil, errors.New("the search is deeper than its distance array can record")
		}
		counts = append(counts, found)
		if o.OnLevel != nil {
			o.OnLevel(depth, found)
		}
		var err error
		if found, err = s.advance(ctx, depth+1, (startSide+depth+1)&1, scratch); err != nil {
			return Distances{}, nil, err
		}
	}
	return dist, counts, nil
}

// advance makes one level, with a worker for each scratch block.
func (s *search) advance(ctx context.Context, depth, side int, scratch [][]uint64) (int64, error) {
	var claimed, found atomic.Int64
	work := func(pulled []uint64) error {
		for ctx.Err() == nil {
			first := int(claimed.Add(int64(s.claim))) - s.claim
			if first >= s.blocks {
				return nil
			}
			states := 0
			for block := first; block < min(first+s.claim, s.blocks); block++ {
				if s.space.Side(block) == side && (s.space.Pull(pulled, block, &s.level) || s.level.Live[block]) {
					states += s.settle(pulled, block, depth)
				}
			}
			found.Add(int64(states))
		}
		return ctx.Err()
	}
	var group errgroup.Group
	for _, pulled := range scratch[1:] {
		group.Go(func() error { return work(pulled) })
	}
	err := errors.Join(work(scratch[0]), group.Wait())
	return found.Load(), err
}

// settle turns a block's pulled states into its part of the new level, records
// their distance, and leaves pulled zero.
func (s *search) settle(pulled []uint64, block, depth int) (states int) {
	level := s.level.Words[block*s.words:][:len(pulled)]
	for i, word := range pulled {
		fresh := word &^ level[i]
		level[i] = fresh
		states += bits.OnesCount64(fresh)
	}
	clear(pulled)
	s.level.Live[block] = states > 0
	if states == 0 {
		return 0
	}
	// List the words with new states first: a branch on each would mispredict.
	stride, listed := s.distBits, 0
	for i, fresh := range level {
		pulled[listed] = uint64(i)
		listed += int((fresh | -fresh) >> 63)
	}
	dist := s.dist[block*s.words*stride:][:s.words*stride]
	for ones := uint(depth/2) & (1<<stride - 1); ones != 0; ones &= ones - 1 {
		slice := dist[bits.TrailingZeros(ones):]
		for _, i := range pulled[:listed] {
			slice[int(i)*stride].Or(level[i])
		}
	}
	clear(pulled)
	return states
}
