package beam

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"batch/internal/frontier"
	"batch/internal/puzzle"
	"batch/internal/solve/cache"
	"batch/internal/solve/ida"
	"batch/internal/sys/mem"
)

// Census counts the boards at each distance up to a depth. It is the sparse search
// with no cut, and it compares whole boards, never their hashes alone.
//
// Each board carries the moves that lead back to the level before, so no earlier
// level is kept (Korf's frontier search). A level is cut into shards by hash, and
// each shard is rid of its duplicates by one worker.
type Census struct {
	Shape           puzzle.Shape
	Blank, MaxDepth int
	Memory          mem.Size // for two levels
}

const (
	shardBits = 8
	shards    = 1 << shardBits
)

func (c Census) String() string { return fmt.Sprintf("%v-blank%d-levels", c.Shape, c.Blank) }

// States is 0, since it is not known beforehand.
func (Census) States() int64 { return 0 }

// BuildMemory is 0, since each level is held to Memory as it comes.
func (Census) BuildMemory() mem.Size { return 0 }

// level is packed boards. Shard i is words[start[i]:end[i]].
type level struct {
	words      mem.Array
	start, end [shards]int
}

func (l *level) shard(i int) []uint64 { return l.words.Words[l.start[i]:l.end[i]] }

// Search returns the counts of the levels that it finished, even with an error.
func (c Census) Search(ctx context.Context, o frontier.Options) (result frontier.Result, err error) {
	p, now := newPacking(c.Shape), &level{}
	if now.words, err = mem.NewArray(p.words); err != nil {
		return result, err
	}
	defer func() { now.words.Free() }()
	p.pack(now.words.Words, c.Shape.Ordered(c.Blank))
	now.end[0] = p.words
	result.Workers = min(o.Workers, shards)
	for depth := 0; ; depth++ {
		boards := int64(0)
		for i := range shards {
			boards += int64(len(now.shard(i)) / p.words)
		}
		if boards == 0 {
			return result, nil
		}
		result.Counts = append(result.Counts, boards)
		if o.OnLevel != nil {
			o.OnLevel(depth, boards)
		}
		if depth == c.MaxDepth {
			return result, nil
		}
		next, err := c.nextLevel(ctx, p, now, depth+1, result.Workers)
		if err != nil {
			return result, err
		}
		now.words.Free()
		now = next
	}
}

// nextLevel expands twice: to learn how much room each shard needs, and to fill it.
func (c Census) nextLevel(ctx context.Context, p *packing, now *level, depth, workers int) (*level, error) {
	at := new([shards][shards]int) // by the parent's shard, and the child's
	err := eachShard(ctx, workers, func(from int) {
		p.eachChild(now.shard(from), func(_ []uint64, to int) { at[from][to] += p.words })
	})
	if err != nil {
		return nil, err
	}
	next, words := &level{}, 0
	for to := range shards {
		next.start[to] = words
		for from := range shards {
			at[from][to], words = words, words+at[from][to]
		}
		next.end[to] = words
	}
	const wordBytes, slotBytes = 8, 16 // four slots of an index for a board, at most
	need := mem.Size(words+len(now.words.Words))*wordBytes + mem.Size(words/p.words/shards*workers)*slotBytes
	if need > c.Memory {
		return nil, cache.TooLarge(fmt.Sprintf("level %d of %v", depth, c.Shape), need, c.Memory)
	}
	if next.words, err = mem.NewArray(max(1, words)); err != nil {
		return nil, err
	}
	err = eachShard(ctx, workers, func(from int) {
		p.eachChild(now.shard(from), func(child []uint64, to int) {
			at[from][to] += copy(next.words.Words[at[from][to]:], child)
		})
	})
	if err == nil {
		err = eachShard(ctx, workers, func(i int) { next.end[i] = next.start[i] + p.merge(next.shard(i)) })
	}
	if err != nil {
		next.words.Free()
	}
	return next, err
}

func eachShard(ctx context.Context, workers int, do func(shard int)) error {
	return ida.NewPool(workers-1).Each(shards, func(shard int) error {
		do(shard)
		return ctx.Err()
	})
}

// packing puts a board's tiles in words, none across two. The top of the last word
// has the blank's cell, and above that the moves that lead back.
type packing struct {
	words      int
	tileMask   uint64
	word       []int  // of each cell
	shift      []uint // likewise
	neighbours [][puzzle.Moves]int8
}

const (
	backShift  = 60
	blankShift = 53
	blankMask  = 1<<(backShift-blankShift) - 1
	// boardMask leaves out the moves back, which differ between copies of a board.
	boardMask = 1<<backShift - 1
)

func newPacking(shape puzzle.Shape) *packing {
	tileBits := uint(bits.Len(uint(shape.Cells() - 1)))
	p := &packing{words: 1, tileMask: 1<<tileBits - 1, neighbours: shape.Neighbours()}
	used := uint(0)
	for range shape.Cells() {
		if used+tileBits > 64 {
			p.words, used = p.words+1, 0
		}
		p.word, p.shift = append(p.word, p.words-1), append(p.shift, used)
		used += tileBits
	}
	if used > blankShift {
		p.words++
	}
	return p
}

func (p *packing) pack(dst []uint64, b puzzle.Board) {
	for cell, tile := range b {
		dst[p.word[cell]] |= uint64(tile) << p.shift[cell]
	}
	dst[p.words-1] |= uint64(b.Blank()) << blankShift
}

func hashOf(board []uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	last := len(board) - 1
	hash := board[last] & boardMask * golden
	for _, word := range board[:last] {
		hash = (hash ^ hash>>32 ^ word) * golden
	}
	return (hash ^ hash>>32) * golden
}

func (p *packing) eachChild(boards []uint64, yield func(child []uint64, shard int)) {
	child, last := make([]uint64, p.words), p.words-1
	for board := range slices.Chunk(boards, p.words) {
		blank, back := board[last]>>blankShift&blankMask, puzzle.MoveSet(board[last]>>backShift)
		for move := range puzzle.Moves {
			to := p.neighbours[blank][move]
			if to == puzzle.NoCell || back.Has(move) {
				continue
			}
			copy(child, board)
			tile := board[p.word[to]] >> p.shift[to] & p.tileMask
			child[p.word[to]] ^= tile << p.shift[to]
			child[p.word[blank]] |= tile << p.shift[blank]
			tilesOnly := child[last] & (1<<blankShift - 1)
			child[last] = tilesOnly | uint64(to)<<blankShift | 1<<move.Reverse()<<backShift
			yield(child, int(hashOf(child)>>(64-shardBits)))
		}
	}
}

// merge moves a shard's distinct boards to its front, each with all its moves back, and returns their words.
func (p *packing) merge(boards []uint64) (words int) {
	slotBits := bits.Len(uint(2 * len(boards) / p.words))
	index, last := make([]uint32, 1<<slotBits), p.words-1 // a kept board's number plus one
	for board := range slices.Chunk(boards, p.words) {
		for slot := int(hashOf(board) << shardBits >> (64 - slotBits)); ; slot = (slot + 1) & (len(index) - 1) {
			if index[slot] == 0 {
				words += copy(boards[words:], board)
				index[slot] = uint32(words / p.words)
				break
			}
			kept := boards[int(index[slot]-1)*p.words:][:p.words]
			if (kept[last]^board[last])&boardMask == 0 && slices.Equal(kept[:last], board[:last]) {
				kept[last] |= board[last]
				break
			}
		}
	}
	return words
}
