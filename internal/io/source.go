// Package io reads boards from a stream of any size, and takes them through a job
// in parallel, in order and in flat memory.
//
// Open has package decode undo compression and encoding, and package sniff plan
// how the text is to be read. Run then cuts it into blocks. Each worker takes one
// block through a reader, which turns it into batches of boards; calls the job's
// step on each batch; and delivers the result in its turn.
//
// There are two readers. That of streams joins package scan, which defines what a
// stream of cells means, to the fast paths. That of rows drives package rows.
package io

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/decode"
	"batch/internal/io/scan"
	"batch/internal/io/sniff"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/parallel"
	"batch/internal/sys/quote"
	"batch/internal/sys/simd"
)

// A block, its cells and its answers stay in a core's second-level cache.
const defaultBlockSize = 256 << 10

// Options says how to read an input.
type Options struct {
	sniff.Options
	Kernel    simd.Kernel
	Verbatim  bool  // do not decompress
	KeepRows  bool  // let batches refer to their rows
	MaxBoards int64 // 0 for any number
	Before    int64 // boards that earlier inputs added to the same numbering
	Sample    int64 // if positive, stop quietly after this many decoded bytes
	// BeforeLargeWindow, if it is set, is called before a decoder may take many blocks' worth of memory.
	BeforeLargeWindow func() error

	plain, eager bool // tests: no fast paths, or them wherever they work
	blockSize    int
}

// Source is an input whose plan has been made.
type Source struct {
	Name string
	*sniff.Plan
	// Workers counts those that took part in Run.
	Workers int

	options Options
	in      *decode.Input
	// newReaders prepares for a run, given how to make a turn, and returns the maker of each worker's reader.
	newReaders func(newTurn func() *parallel.Turn) func() reader
	numbered   atomic.Int64 // boards, with those Before
	offset     atomic.Int64 // where they end
	fast       atomic.Int64 // boards that fast paths took
	// endReaders ends a run. It returns the lines of text that were passed over, and that of a label which mentions a goal.
	endReaders func() (skipped syntax.Skipped, mention int64)
	skipped    syntax.Skipped
	mention    int64
	recheck    *recheck // of a provisional plan, or nil
	isSmall    bool
}

// reader is one worker's way to turn blocks into batches.
type reader interface {
	// read adds a block's boards to its collector, and numbers them. It calls
	// flush to empty a collector that is full. It returns parallel.ErrDone after the last block.
	read(ctx context.Context, b *block, flush func() error) error
}

// Open reads as much of r as it takes to plan the rest.
func Open(r io.Reader, o Options) (*Source, error) {
	s := newSource(r, o)
	if o.BeforeLargeWindow != nil && !o.Verbatim && s.in.MayNeedLargeWindow() {
		if err := o.BeforeLargeWindow(); err != nil {
			return nil, err
		}
	}
	var err error
	if !o.Verbatim {
		err = s.in.Decompress()
	}
	if !o.Strict {
		s.in.DecodeUTF16()
	}
	if err == nil {
		err = s.plan()
	}
	if err != nil {
		s.in.Close()
		// Whatever cut the text short is the true cause.
		return nil, cmp.Or(decode.Locate(s.in.Err(), s.Name, fault.LineStart(1)), err)
	}
	s.in.Skip(s.Start)
	s.newReaders = s.newStreamReaders
	if s.Rows != nil && s.Rows.Document != nil {
		s.in.Wrap(s.Rows.Document.Marked)
	}
	if s.Rows != nil {
		s.newReaders = s.newRowReaders
	}
	s.isSmall = s.in.IsOneBlock()
	return s, nil
}

func newSource(r io.Reader, o Options) *Source {
	o.blockSize = cmp.Or(o.blockSize, defaultBlockSize)
	s := &Source{Name: o.Name, options: o, in: decode.New(r, o.Name, o.blockSize)}
	s.numbered.Store(o.Before)
	s.endReaders = func() (syntax.Skipped, int64) { return syntax.Skipped{}, 0 }
	return s
}

// number numbers some more batches. It needs the turn in which the reader does so.
func (s *Source) number(batches []cases.Batch) {
	s.numbered.Store(cases.Number(batches, s.numbered.Load()))
}

// Bytes returns how much has been read, before any decoding.
func (s *Source) Bytes() int64 { return s.in.Consumed() }

// Boards returns how many boards have been read so far, bad ones too.
func (s *Source) Boards() int64 { return s.numbered.Load() - s.options.Before }

// Expected estimates the boards of the whole input while Run is under way. For a
// pipe, whose size nobody knows, it returns those read so far and false.
func (s *Source) Expected() (boards int64, whole bool) {
	boards, read := s.Boards(), s.Bytes()
	if s.in.Seekable() {
		read = s.offset.Load()
	}
	if s.in.Size() == 0 || read == 0 {
		return boards, false
	}
	return max(boards, int64(float64(boards)*float64(s.in.Size())/float64(read))), true
}

// IsSmall reports whether the text is known to be too short for a second worker.
func (s *Source) IsSmall() bool { return s.isSmall }

// HasOneSize reports whether every board must be of the size that is planned.
func (s *Source) HasOneSize() bool { return s.Rows == nil || s.Rows.Shape.Known() }

// OpenArgument opens text from the command line that holds exactly one case.
func OpenArgument(text string, o Options) *Source {
	s := newSource(strings.NewReader(""), o)
	field := sniff.NewField(syntax.Grammar{Shape: o.Shape, Blank: o.Blank, Paired: o.Paired || o.Format.Paired, Serial: o.Format.Serial})
	parsed := field.Parse([]byte(text), fault.LineStart(1))
	s.Plan = &sniff.Plan{Stream: &scan.Plan{Grammar: field.Grammar}, Shape: parsed.Shape, HashBlank: strings.Contains(text, "#")}
	s.newReaders = func(func() *parallel.Turn) func() reader {
		return func() reader { return argumentReader{s, parsed} }
	}
	return s
}

type argumentReader struct {
	*Source
	parsed syntax.Parsed
}

func (a argumentReader) read(_ context.Context, b *block, _ func() error) error {
	p := &a.parsed
	if p.Fault == nil {
		b.found.Add(p.Shape, p.Board, p.Goal, p.At.Line, nil)
	} else {
		p.Fault.Name, p.Fault.Board = a.Name, a.options.Before+1
		if !a.options.KeepGoing {
			return p.Fault
		}
		b.found.AddWithoutBoard(p.Fault, nil)
	}
	a.number(b.found.Batches())
	return parallel.ErrDone
}

// ParseBoard reads one board, of the given size if that is known, or says why it is none.
func ParseBoard(text string, shape puzzle.Shape, blank string) (board puzzle.Board, _ puzzle.Shape, problem *fault.Input) {
	field := sniff.NewField(syntax.Grammar{Shape: shape, Blank: blank})
	field.IsGoal = true
	parsed := field.Parse([]byte(text), fault.LineStart(1))
	return parsed.Board, parsed.Shape, parsed.Fault
}

// TextNotes tells what Run has made of the text around the boards.
func (s *Source) TextNotes() (notes []fault.Message) {
	skipped, mention := s.skipped, s.mention
	skipped.Add(s.Titles)
	if skipped.Lines > 0 {
		kind := "line"
		if s.Titles.Lines > 0 {
			kind = "title"
		}
		note := fmt.Sprintf("%s:%d: skipped the %s %s", quote.Name(s.Name), skipped.FirstLine, kind, skipped.Quoted)
		if skipped.Lines > 1 {
			note += " and " + quote.Count(skipped.Lines-1, "more line")
		}
		notes = append(notes, fault.Message{Text: note})
	}
	if mention > 0 {
		notes = append(notes, fault.Message{Text: fmt.Sprintf("%s:%d: answered this board, though its label mentions a goal; a goal is labelled with no other words, as in \"Goal:\"", quote.Name(s.Name), mention)})
	}
	return notes
}

// Describe says how the input is read.
func (s *Source) Describe() string {
	var parts []string
	add := func(name, value string) {
		if value != "" {
			parts = append(parts, name+" "+value)
		}
	}
	name, size := s.options.Format.Name, s.Shape.String()
	switch judge := s.Judge(); {
	case s.Rows != nil && s.Rows.Document != nil:
		name = format.JSONDocument
	case s.Rows != nil:
		name = string(s.Rows.Format)
	case name == format.Auto && judge != "":
		name += ", in the layout of " + judge
	}
	if s.Rows != nil && !s.Rows.Shape.Known() {
		size = "each row's own"
	}
	add("format", name)
	add("size", size)
	add("blank", cmp.Or(s.Blank(), "0, #, x or _"))
	switch {
	case s.Rows != nil:
		add("column", s.Rows.Board.Name)
		add("goal column", s.Rows.Goal.Name)
		add("answer column", s.Rows.Answer.Name)
	case s.Stream.Header == format.Count:
		add("with", "a count")
	}
	return strings.Join(parts, "; ")
}
