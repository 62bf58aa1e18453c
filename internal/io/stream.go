package io

import (
	"cmp"
	"context"
	"math"
	"sync/atomic"

	"batch/internal/io/cases"
	"batch/internal/io/fastpath"
	"batch/internal/io/scan"
	"batch/internal/io/syntax"
	"batch/internal/sys/parallel"
)

// A worker reads a block of a stream in two stages:
//
//  1. Alone, it speculates: it guesses where boards start, and converts as many
//     as it can with the fast path that last worked.
//  2. In turn, it feeds the scanner the bytes before that run. If the scanner stops
//     exactly where the run starts, the run is spliced in and the scanner goes on
//     after it. Otherwise the guess is dropped and redone.
//
// So a fast path only ever takes valid boards that the scanner would have taken.

// streamReader is shared by the workers. All but speculate needs the scanner's turn.
type streamReader struct {
	source   *Source
	scanTurn *parallel.Turn
	scanner  *scan.Scanner
	forecast atomic.Pointer[forecast]

	record  *fixedLayout
	lexer   *fastpath.Lexer
	backoff int // bytes left to the scanner after a fast path failed
	window  int // bytes that the lexer may waste
}

// fixedLayout is a record, and how each of its cases lies on its lines.
type fixedLayout struct {
	*fastpath.Record
	form scan.Form
}

// forecast is the fast path that last worked, for workers to try out of turn.
type forecast struct {
	record *fixedLayout
	anchor int64 // the offset of one of its cases
	lexer  *fastpath.Lexer
}

// run is what a fast path has converted. Its layout is nil if that was the lexer.
type run struct {
	fastpath.Run
	layout *fixedLayout
}

const (
	minRun     = 8   // boards
	minFast    = 256 // bytes
	maxBackoff = 32 << 10
	// While the lexer leads, one block in so many checks whether a record would do.
	recordRetry = 64
	// The cells and answers of a longer block would fall out of the last-level cache.
	maxLongCases = 64 << 10
)

func (s *Source) newStreamReaders(newTurn func() *parallel.Turn) func() reader {
	o := scan.Options{Name: s.Name, Start: s.At, Offset: int64(s.Start), KeepGoing: s.options.KeepGoing, MaxBoards: s.options.MaxBoards}
	shared := &streamReader{source: s, scanTurn: newTurn(), scanner: scan.New(*s.Stream, o)}
	s.in.MayMap, s.in.LongBlockEnd = true, shared.longBlockEnd
	s.endReaders = func() (syntax.Skipped, int64) {
		defer shared.scanner.Release()
		return shared.scanner.Text()
	}
	return func() reader { return shared }
}

func (r *streamReader) read(ctx context.Context, b *block, flush func() error) error {
	speculated := r.speculate(b)
	if err := r.scanTurn.Wait(ctx, b.Seq); err != nil {
		return err
	}
	err := r.scan(b, speculated, func() error {
		r.source.number(b.found.Batches())
		return flush()
	})
	if err != nil {
		return err
	}
	r.source.number(b.found.Batches())
	r.source.offset.Store(r.scanner.Offset())
	if done, err := r.scanner.Done(); done {
		return cmp.Or(err, parallel.ErrDone)
	}
	r.scanTurn.Pass()
	return nil
}

func (r *streamReader) speculate(b *block) (found run) {
	f := r.forecast.Load()
	skipped := 0
	switch {
	case f == nil || f.lexer != nil && b.Seq%recordRetry == 2:
		return run{}
	case f.record != nil:
		skipped = min(toNextMultiple(b.Offset-f.anchor, f.record.Stride), len(b.Data))
		found = run{f.record.Run(b.Data[skipped:], math.MaxInt, &b.found), f.record}
	default:
		for skipped < len(b.Data) && syntax.ClassOf[b.Data[skipped]] != syntax.Separator {
			skipped++
		}
		found.Run = f.lexer.Speculate(b.Data[skipped:], &b.found)
	}
	found.Start += skipped
	found.End += skipped
	return found
}

// longBlockEnd forecasts where a case starts. A block that ends there leaves the scanner no case to read in turn.
func (r *streamReader) longBlockEnd(start, latest int64) (end int64, isKnown bool) {
	f := r.forecast.Load()
	if f == nil || f.record == nil {
		return 0, false
	}
	end = min(latest, start+maxLongCases*int64(f.record.Stride))
	return end - int64(toNextMultiple(f.anchor-end, f.record.Stride)), true
}

// toNextMultiple returns how far n, which may be negative, is short of a multiple of size.
func toNextMultiple(n int64, size int) int { return (size - int(n%int64(size))) % size }

// scan feeds the scanner a block, and lets fast paths take what they can.
func (r *streamReader) scan(b *block, speculated run, flush func() error) error {
	pauseAt := speculated.Start
	if speculated.Boards.Len == 0 {
		pauseAt = r.nextTry(b.Data, 0)
	}
	for i := 0; ; {
		i = r.scanner.Feed(&b.found, b.Data, i, pauseAt)
		if done, _ := r.scanner.Done(); done {
			return nil
		}
		if b.found.Full() {
			if err := flush(); err != nil {
				return err
			}
			speculated = run{} // its room is free again
			continue
		}
		if i == len(b.Data) {
			break
		}
		found := speculated
		speculated = run{}
		if found.Boards.Len == 0 || found.Start != i || int64(found.Boards.Len) > r.scanner.Room() {
			found = r.tryFast(b, i)
		}
		if found.Boards.Len > 0 {
			r.splice(b, &found, b.Data[i:found.End])
			i = found.End
		}
		pauseAt = r.nextTry(b.Data, i+1)
	}
	if b.Last {
		r.scanner.Finish(&b.found, b.Err)
	}
	return nil
}

func (r *streamReader) splice(b *block, found *run, text []byte) {
	lines := found.NewLocator(text, r.scanner.Line())
	b.found.AddRun(cases.Batch{Boards: found.Boards, Goals: found.Goals, Shape: r.source.Shape, Lines: lines}, found.Size())
	jump := scan.Jump{Cases: found.Boards.Len, LineEnds: found.LineEnds}
	if found.layout != nil {
		jump.Form, jump.Breaks = found.layout.form, uint8(min(found.layout.TailLineEnds, 2))
	}
	r.scanner.Jump(jump, text)
	r.source.fast.Add(int64(jump.Cases))
}

// nextTry returns the index from which a fast path is worth trying.
func (r *streamReader) nextTry(data []byte, i int) int {
	switch o := &r.source.options; {
	case o.plain || !r.scanner.HasFastPaths():
		return len(data)
	case o.eager:
		return i
	case len(data)-i < minFast:
		return len(data)
	}
	return i + r.backoff
}

// tryFast converts cases from index i, where one is known to start.
func (r *streamReader) tryFast(b *block, i int) (found run) {
	text, most := b.Data[i:], int(min(r.scanner.Room(), int64(len(b.Data))))
	enough := min(minRun, most-1)
	if r.source.options.eager {
		enough = 1
	}
	good := func() bool { return found.Boards.Len >= max(1, enough) }
	tryRecord := func(layout *fixedLayout) {
		if layout != nil {
			found = run{layout.Run(text, most, &b.found), layout}
		}
	}

	tryRecord(r.record)
	last := r.scanner.Last()
	if !good() && (!last.Known || last.Start < b.Offset) && r.backoff == 0 {
		r.backoff = 1
		return run{} // both paths learn from a case of this block: let the scanner read one
	}
	if !good() && last.Known && last.Start >= b.Offset {
		tryRecord(r.learn(b.Data[last.Start-b.Offset:i], last))
	}
	if !good() && last.Known && r.prepareLexer(last) {
		found = run{Run: r.lexer.Run(text[:min(len(text), max(r.window, 8*minFast))], most, &b.found)}
		r.window = 4 * found.End
	}
	if !good() {
		r.backoff = min(2*r.backoff+1, maxBackoff)
		return run{}
	}

	r.backoff = 0
	if found.layout != nil {
		r.record = found.layout
		r.forecast.Store(&forecast{record: found.layout, anchor: r.scanner.Offset()})
	} else {
		r.forecast.Store(&forecast{lexer: r.lexer})
	}
	found.End += i
	return found
}

// learn makes a record of the case that the scanner has just read, given its text up to the next one.
func (r *streamReader) learn(text []byte, last *scan.Spelling) *fixedLayout {
	plan := r.source.Stream
	sample := fastpath.Sample{Text: text, Cells: make([]syntax.Cell, len(last.Cells)), OneBlank: plan.Strict}
	for i, cell := range last.Cells {
		cell.Offset -= last.Start
		sample.Cells[i] = cell
	}
	record := fastpath.LearnRecord(sample, plan.Shape, last.Serial, r.source.options.Kernel)
	// What follows on its line decides whether a number is a serial one.
	if record == nil || plan.Serial && record.TailLineEnds == 0 {
		return nil
	}
	form := last.Form
	form.EndsLine = record.TailLineEnds > 0
	record.LeaveLast = record.LeaveLast || r.scanner.Unusual(form)
	return &fixedLayout{record, form}
}

// prepareLexer reports whether the lexer, which does not see the layout, may be used.
func (r *streamReader) prepareLexer(last *scan.Spelling) bool {
	shape := r.source.Shape
	if r.scanner.NeedsLayout() || shape.Cells() > fastpath.MaxLexedCells {
		return false
	}
	joined := fastpath.JoinedCells(last.Cells)
	if !shape.OneDigit() {
		joined = 0
	}
	if r.lexer == nil || r.lexer.Joined != joined {
		r.lexer = fastpath.NewLexer(shape, joined, r.source.options.Kernel)
	}
	return true
}
