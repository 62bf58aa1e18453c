package io

import (
	"context"

	"golang.org/x/sync/errgroup"

	"batch/internal/puzzle"
)

// lookAhead is how many boards the workers may run ahead of a slow one.
const lookAhead = 4096

// task is one board on its way through runEach.
type task struct {
	batch [1]Batch
	text  []byte
	err   error
	done  chan struct{}
}

// runEach reads with one worker, spreads single boards across the job's, and
// delivers them in order.
func (s *Source) runEach(ctx context.Context, job Job) error {
	ctx, stop := context.WithCancel(ctx)
	var group errgroup.Group
	todo, ordered := make(chan *task, lookAhead+2), make(chan *task, lookAhead)
	var readErr error
	group.Go(func() error {
		defer close(todo)
		defer close(ordered)
		readErr = s.Run(ctx, Job{Workers: 1, Deliver: func(batches []Batch, _ []byte) error {
			return queueTasks(ctx, batches, ordered, todo)
		}})
		return nil
	})
	for range job.Workers {
		group.Go(func() error {
			var step Step
			for t := range todo {
				if step == nil {
					step = job.NewStep()
				}
				if t.err = ctx.Err(); t.err == nil {
					t.text, t.err = step(ctx, &t.batch[0], nil)
				}
				close(t.done)
			}
			return nil
		})
	}

	var err error
	for t := range ordered {
		<-t.done
		if err = job.deliver(t.batch[:], t.text, t.err); err != nil {
			break
		}
	}
	stop()
	_ = group.Wait() // errors travel with their tasks
	if err != nil {
		return err
	}
	return readErr
}

func queueTasks(ctx context.Context, batches []Batch, ordered, todo chan<- *task) error {
	var space [2 * puzzle.MaxCells]uint8
	for b := range batches {
		batch := &batches[b]
		lines := batch.allLines()
		for i := range max(1, batch.Len) {
			t := &task{done: make(chan struct{})}
			one := &t.batch[0]
			one.First, one.Fault, one.Cells = batch.First+int64(i), batch.Fault, batch.Cells
			if batch.Fault == nil {
				batch.Get(space[:], i)
				one.Add(space[:batch.Cells])
				one.lines = []int64{lines[i]}
			}
			select {
			case ordered <- t:
				todo <- t
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return nil
}

// allLines is Line for every board of a whole batch, in one pass.
func (b *Batch) allLines() []int64 {
	if b.lines != nil {
		return b.lines
	}
	lines, text, line := make([]int64, b.Len), b.text, b.textLine
	for i := range lines {
		lines[i] = line
		next := b.marker.offset(text, b.Cells)
		line, text = line+lineEnds(text[:next]), text[next:]
	}
	return lines
}
