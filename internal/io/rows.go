package io

import (
	"cmp"
	"context"
	"fmt"

	"batch/internal/fault"
	"batch/internal/io/cases"
	"batch/internal/io/decode"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
	"batch/internal/sys/parallel"
	"batch/internal/sys/quote"
)

// A worker reads a block of rows in four stages. Alone, it surveys the block. In turn, it
// cuts it at its last whole row. Alone, it parses the rows. In a second turn, it numbers
// their boards, since only then is it known how many came before.

// rowTurns is what the workers share.
type rowTurns struct {
	cutTurn, numberTurn *parallel.Turn
	cutter              *rows.Cutter
	pairer              *rows.Pairer // or nil
	footer              rows.Footer
}

type rowReader struct {
	*rowTurns
	source   *Source
	parser   *rows.Parser
	unpaired cases.Collector
}

func (s *Source) newRowReaders(newTurn func() *parallel.Turn) func() reader {
	shared := &rowTurns{cutTurn: newTurn(), numberTurn: newTurn(), cutter: rows.NewCutter(s.Rows.Dialect, s.Name, s.At.Line)}
	own := &s.options
	o := rows.Options{Name: s.Name, Kernel: own.Kernel, KeepGoing: own.KeepGoing, KeepRows: own.KeepRows, NoFastPaths: own.plain}
	if own.Strict {
		o.Exact = &own.Format
	}
	if s.Rows.GoalRows {
		shared.pairer, o.KeepRows = &rows.Pairer{Name: s.Name}, false
	}
	s.endReaders = func() (syntax.Skipped, int64) { return shared.footer.Skipped, 0 }
	return func() reader { return &rowReader{rowTurns: shared, source: s, parser: rows.NewParser(s.Rows, o)} }
}

func (r *rowReader) read(ctx context.Context, b *block, flush func() error) error {
	survey := r.source.Rows.Survey(b.Data)
	if err := cmp.Or(r.checkHead(b), r.cutTurn.Wait(ctx, b.Seq)); err != nil {
		return err
	}
	end, parsed := r.cut(b, survey), &b.found
	if r.pairer != nil {
		parsed = &r.unpaired
	}
	for {
		more := r.parser.Parse(parsed)
		if err := r.numberTurn.Wait(ctx, b.Seq); err != nil {
			return err
		}
		if err := r.number(b, parsed, !more && b.Last && b.Err == nil); err != nil {
			return err
		}
		if !more {
			break
		}
		if err := flush(); err != nil {
			return err
		}
	}
	r.source.offset.Store(b.Offset + int64(len(b.Data)))
	switch {
	case end != nil:
		return end
	case b.Last && r.source.Boards() == 0:
		return &fault.Input{Name: r.source.Name, Position: fault.LineStart(1), Message: "no boards"}
	case b.Last:
		return parallel.ErrDone
	}
	r.numberTurn.Pass()
	return nil
}

// checkHead holds the text above the rows to a strict format's.
func (r *rowReader) checkHead(b *block) error {
	s := r.source
	if b.Seq > 0 || !s.options.Strict {
		return nil
	}
	exact := s.options.Format
	exact.Paired = s.HasGoals()
	if bad := rows.Deviation(s.Name, 1, s.Rows.Head, exact.AppendHead(nil, s.Shape, 0)); bad != nil {
		return bad
	}
	return nil
}

// cut gives the parser the block's whole rows, and returns what is wrong with the input after them.
func (r *rowReader) cut(b *block, survey rows.Survey) error {
	b.room(len(b.Data)) // an empty block may have no buffer yet
	text, at, err := r.cutter.Cut(b.buffer[:headroom+len(b.Data)], headroom, survey, b.Last && b.Err == nil)
	err = cmp.Or(err, decode.Locate(b.Err, r.source.Name, r.cutter.At))
	if err == nil && !b.Last {
		r.cutTurn.Pass()
	}
	r.parser.Start(text, at)
	return err
}

// number numbers the batches found, and drops all from the first at which the run must stop.
func (r *rowReader) number(b *block, parsed *cases.Collector, atEnd bool) error {
	for i := range parsed.Batches() {
		r.footer.Take(&parsed.Batches()[i])
	}
	if r.pairer != nil {
		r.pairer.Pair(&b.found, parsed.Batches(), atEnd)
		parsed.Reset()
	}
	s, batches := r.source, b.found.Batches()
	s.number(batches)
	s.fast.Add(r.parser.Fast)
	r.parser.Fast = 0
	for i := range batches {
		found, most := &batches[i], s.options.MaxBoards
		if found.Fault != nil && (found.Fault.LostSync || !s.options.KeepGoing) {
			b.found.Truncate(i)
			return found.Fault
		}
		if most > 0 && found.First+int64(found.Len)-1 > most {
			at := fault.LineStart(found.Line(int(most + 1 - found.First)))
			b.found.Truncate(i)
			return &fault.Input{Name: s.Name, Position: at, Board: most + 1, Message: fmt.Sprintf("more than the %s allowed", quote.Count(most, "board"))}
		}
	}
	return nil
}
