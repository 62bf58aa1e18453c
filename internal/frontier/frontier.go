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
	"cmp"
	"context"
	"errors"
	"math/bits"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"batch/internal/sys/crash"
	"batch/internal/sys/mem"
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
	// InlineSmall lets one goroutine do a search that is too small to repay sharing.
	InlineSmall bool
	// OnLevel, if set, hears of each finished level.
	OnLevel func(depth int, states int64)
}

const (
	// Starting a level's workers costs about as much as scanning this many words.
	minSharedWords = 8 << 10
	// A worker claims up to about 24 KiB of blocks at a time.
	claimWords = 3 << 10
)

// Memory returns what a search allocates for a bitmap of so many words.
func Memory(words int, code Code) mem.Size { return mem.Size(words) * 8 * mem.Size(1+code.Bits) }

// Result is a finished search.
type Result struct {
	Distances mem.Array // the Words of a Distances
	Counts    []int64   // the states at each distance
	Workers   int       // that shared each level
}

type search struct {
	space    Space
	level    Level
	dist     []atomic.Uint64
	distBits int
	blocks   int
	words    int // in a block
	claim    int // blocks
}

// Search finds the distance of every state from start.
func Search(ctx context.Context, space Space, start int, code Code, o Options) (Result, error) {
	blocks, words := space.Blocks()
	bitmap, err := mem.NewArray(blocks * words)
	if err != nil {
		return Result{}, err
	}
	defer bitmap.Free()
	dist, err := mem.NewArray(blocks * words * code.Bits)
	if err != nil {
		return Result{}, err
	}

	workers := max(1, min(o.Workers, blocks))
	if o.InlineSmall && blocks*words < minSharedWords {
		workers = 1
	}
	s := search{
		space: space, dist: mem.AsAtomic(dist.Words), distBits: code.Bits,
		level:  Level{Words: bitmap.Words, Live: make([]bool, blocks)},
		blocks: blocks, words: words, claim: max(1, min(claimWords/words, blocks/workers)),
	}
	counts, err := s.run(ctx, start, code, workers, o.OnLevel)
	if err != nil {
		dist.Free()
		return Result{}, err
	}
	return Result{dist, counts, workers}, nil
}

func (s *search) run(ctx context.Context, start int, code Code, workers int, onLevel func(int, int64)) (counts []int64, err error) {
	scratch := make([][]uint64, workers)
	for i := range scratch {
		scratch[i] = make([]uint64, s.words)
	}
	startBlock := start / 64 / s.words
	s.level.Words[start/64] = 1 << (start % 64)
	s.level.Live[startBlock] = true
	side := s.space.Side(startBlock)
	for depth, found := 0, int64(1); found > 0; depth++ {
		if !code.holds(depth) {
			return nil, errors.New("the search is deeper than its distance array can record")
		}
		counts = append(counts, found)
		if onLevel != nil {
			onLevel(depth, found)
		}
		side = 1 - side
		if found, err = s.advance(ctx, depth+1, side, scratch); err != nil {
			return nil, err
		}
	}
	return counts, nil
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
				if s.space.Side(block) != side {
					continue
				}
				// A block that pulled nothing may still hold the level before, which must go.
				anyPulled := s.space.Pull(pulled, block, &s.level)
				if anyPulled || s.level.Live[block] {
					states += s.settle(pulled, block, depth)
				}
			}
			found.Add(int64(states))
		}
		return ctx.Err()
	}
	var group errgroup.Group
	for _, pulled := range scratch[1:] {
		group.Go(func() error { return crash.Guard(func() error { return work(pulled) }) })
	}
	own := crash.Guard(func() error { return work(scratch[0]) })
	err := cmp.Or(group.Wait(), own)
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
	if states > 0 && s.distBits > 0 {
		s.record(level, block, depth, pulled)
		clear(pulled)
	}
	return states
}

// record writes the distance of a block's new states. It uses list as scratch.
func (s *search) record(level []uint64, block, depth int, list []uint64) {
	// List the words with new states first: a branch on each would mispredict.
	listed := 0
	for i, fresh := range level {
		list[listed] = uint64(i)
		listed += oneIfNonZero(fresh)
	}
	stride := s.distBits
	dist := s.dist[block*s.words*stride:][:s.words*stride]
	for k := range stride {
		if depth/2>>k&1 == 0 {
			continue
		}
		slice := dist[k:]
		for _, i := range list[:listed] {
			slice[int(i)*stride].Or(level[i])
		}
	}
}

func oneIfNonZero(word uint64) int { return int((word | -word) >> 63) }
