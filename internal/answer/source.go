package answer

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync/atomic"

	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/io"
	"batch/internal/io/cases"
	"batch/internal/sys/infile"
	"batch/internal/sys/quote"
)

// WithSource opens the boards at a path for as long as use runs. Unless the options name them, the path does.
func (v *Visit) WithSource(path string, o io.Options, use func(*io.Source) error) error {
	file, release, err := infile.Open(path)
	if err != nil {
		return err
	}
	defer release()
	return v.withSourceOf(file, path, o, use)
}

func (v *Visit) withSourceOf(file *os.File, path string, o io.Options, use func(*io.Source) error) error {
	if path == infile.Stdin && console.IsTerminal(file) {
		v.Out.Note("reading boards from the terminal; end with Ctrl-D (on Windows, Ctrl-Z and Enter)")
	}
	o.Name = cmp.Or(o.Name, infile.Name(path))
	o.BeforeLargeWindow = v.AwaitTurn
	source, err := io.Open(file, o)
	if err == nil && !source.IsSmall() {
		err = v.AwaitTurn()
	}
	if err != nil {
		return err
	}
	v.advise(source.Notes)
	err = use(source)
	v.advise(source.TextNotes())
	return err
}

func (v *Visit) advise(notes []fault.Message) {
	for _, note := range notes {
		v.Tell(func() { v.Out.Advise(note) })
	}
}

// Answer answers a source, with progress and statistics.
func (v *Visit) Answer(ctx context.Context, source *io.Source, request Request, deliver func(*Chunk) error) (totals Totals, err error) {
	turns, index := v.turns, v.Index // a worker may outlast the visit
	request.IsAhead = func() bool { return turns.isAhead(index) }
	request.AwaitTurn = v.AwaitTurn
	err = v.Follow(source, func(count func(boards int64)) error {
		return Run(ctx, v.Engine, source, request, func(c *Chunk) error {
			count(c.Boards)
			totals.Add(c.Totals)
			return deliver(c)
		})
	})
	v.Tell(func() {
		v.Solved = true
		v.Totals.Unsolvable += totals.Unsolvable
		v.Totals.Unproved += totals.Unproved
	})
	return totals, err
}

// Follow shows progress while run takes a source's boards, and counts them.
func (v *Visit) Follow(source *io.Source, run func(count func(boards int64)) error) error {
	var delivered atomic.Int64
	if isOneOfMany := v.turns != nil && source.IsSmall(); !isOneOfMany {
		defer v.trackBoards(source, &delivered)()
	}
	err := run(func(boards int64) { delivered.Add(boards) })
	v.Tell(func() {
		v.Entry.Boards += delivered.Load()
		v.Totals.Boards += delivered.Load()
		v.Bytes += source.Bytes()
		v.WorkersUsed = max(v.WorkersUsed, source.Workers)
		if v.ShowStats {
			v.Readings = append(v.Readings, fmt.Sprintf("%s: %s; goal %s", quote.Name(source.Name), source.Describe(), v.GoalName(source)))
		}
	})
	return err
}

// Validate reads a source to its end without answering it, and demands so many boards.
func (v *Visit) Validate(ctx context.Context, source *io.Source, minBoards int64) error {
	var countBoards io.Step[int64] = func(_ context.Context, b *cases.Batch, boards *int64) (full bool, err error) {
		*boards += int64(b.Len)
		return false, nil
	}
	err := v.Follow(source, func(count func(int64)) error {
		return io.Run(ctx, source, io.Job[int64]{
			Workers: v.Engine.Workers, IsBrief: true, NewStep: func() io.Step[int64] { return countBoards },
			Deliver: func(boards *int64) error {
				count(*boards)
				*boards = 0
				return nil
			},
		})
	})
	if err == nil && source.Boards() < minBoards {
		message := fmt.Sprintf("it has %s, but at least %d are demanded", quote.Count(source.Boards(), "board"), minBoards)
		return &fault.Input{Name: source.Name, Position: fault.LineStart(1), Message: message}
	}
	return err
}
