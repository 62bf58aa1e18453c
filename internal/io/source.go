package io

import (
	"io"
	"sync/atomic"

	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/simd"
)

// A block, its cells and its answers stay in a core's second-level cache.
const defaultBlockSize = 256 << 10

// Options says how to read an input.
type Options struct {
	Format    format.Format
	Shape     puzzle.Shape // unknown if the input decides
	Kernel    simd.Kernel
	KeepGoing bool  // yield a Fault for a bad board, and go on
	Strict    bool  // accept only the format's exact layout
	Verbatim  bool  // do not decompress
	MaxBoards int64 // 0 for any number
	Before    int64 // boards that earlier inputs added to the same numbering
	Sample    int64 // if positive, stop quietly after this many decoded bytes
	Note      func(string)

	single       bool // it is one case, with no header
	plain, eager bool // tests: no fast paths, or them wherever they work
	blockSize    int
}

// Source is an input whose head has been read.
type Source struct {
	Name      string
	Shape     puzzle.Shape
	HashBlank bool // the first board has # for its blank

	in      *input
	splicer *splicer
	scanned atomic.Int64 // boards
	offset  atomic.Int64 // where they end
}

// Open reads as much of r as it takes to know the size of its boards.
func Open(r io.Reader, name string, o Options) (*Source, error) {
	if o.blockSize == 0 {
		o.blockSize = defaultBlockSize
	}
	in, s := newInput(r, name, o.blockSize), newScanner(name, &o)
	in.decode(&o)
	if !o.Strict && !o.single {
		if note := skipTitles(in, s); note != "" && o.Note != nil {
			o.Note(note)
		}
	}
	for !s.paused && !s.done {
		if len(in.pending) > 0 || in.fill() {
			in.advance(s.feed(in.pending, 0, len(in.pending)))
		} else {
			s.finishInput(block{}.endedBy(in.err).err)
		}
	}
	if s.err != nil {
		in.close()
		return nil, s.err
	}
	return &Source{
		Name: name, Shape: s.shape, HashBlank: s.hashBlank, in: in,
		splicer: &splicer{scanner: s, kernel: o.Kernel, plain: o.plain, eager: o.eager, sample: o.Sample},
	}, nil
}

// Bytes returns how much has been read, before any decoding.
func (s *Source) Bytes() int64 { return s.in.consumed.Load() }

// Boards returns how many boards have been read so far, bad ones too.
func (s *Source) Boards() int64 { return s.scanned.Load() }

// Expected estimates the boards of the whole input while Run is under way. For a
// pipe, whose size nobody knows, it returns those read so far and false.
func (s *Source) Expected() (boards int64, whole bool) {
	boards, read := s.Boards(), s.Bytes()
	if s.in.file != nil {
		read = s.offset.Load()
	}
	if s.in.size == 0 || read == 0 {
		return boards, false
	}
	return max(boards, int64(float64(boards)*float64(s.in.size)/float64(read))), true
}
