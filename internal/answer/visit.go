package answer

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"batch/internal/io/folder"
	"batch/internal/report"
	"batch/internal/sys/infile"
	"batch/internal/sys/parallel"
)

// Each worker takes an input of its own. One input at a time has the turn, and only that
// may write, give a note or count. The others are ahead: they put such effects off, and
// the worker that passes the turn on performs them. A large input waits for its turn,
// and then has every worker; so does a pipe, before it is even opened.

const (
	// maxSideBySide leaves room under a limit of 256 open files, with two for each input.
	maxSideBySide = 64
	// aheadPerWorker is how many finished inputs may wait for a slow one.
	aheadPerWorker = 32
	// An input that would put off more than this waits for its turn.
	maxEffects, maxEffectText = 64, 64 << 10
)

// Visit is a session's work on one input. One that has only its Session is alone, and so has the turn.
type Visit struct {
	*Session
	Index int
	Input folder.Input
	// Entry is the input's in the report. Only effects may change it.
	Entry report.File

	turns    *turns        // nil if it is alone
	takeTurn func() error  // nil once it has the turn
	effects  []effect      // that are put off
	text     []byte        // that they hold
	failure  error         // of the first of them that failed
	err      error         // that reading ended with
	isOver   bool          // nothing is left but to conclude it
	took     time.Duration // without the wait for its turn
}

type effect struct {
	perform func(text []byte) error
	text    []byte
}

// InTurn performs an effect once all earlier inputs are done, which may be after it has returned.
// If an effect fails, no later one of the input is performed.
func (v *Visit) InTurn(perform func() error) error {
	return v.WriteInTurn(nil, func([]byte) error { return perform() })
}

// WriteInTurn is InTurn for an effect on some text, which it copies if need be.
func (v *Visit) WriteInTurn(text []byte, write func([]byte) error) error {
	hasRoom := len(v.effects) < maxEffects && len(v.text)+len(text) <= maxEffectText
	if v.turns.isAhead(v.Index) && hasRoom {
		v.text = append(v.text, text...)
		v.effects = append(v.effects, effect{write, v.text[len(v.text)-len(text):]})
		return nil
	}
	if err := v.AwaitTurn(); err != nil {
		return err
	}
	v.failure = write(text)
	return v.failure
}

// Tell is InTurn for an effect that cannot fail.
func (v *Visit) Tell(perform func()) {
	_ = v.InTurn(func() error { // the visit keeps an earlier effect's failure
		perform()
		return nil
	})
}

// AwaitTurn returns once all earlier inputs are done, and the effects so far are performed.
func (v *Visit) AwaitTurn() error {
	if take := v.takeTurn; take != nil {
		v.takeTurn = nil
		start := time.Now()
		if err := take(); err != nil {
			v.failure = err
		}
		v.took -= time.Since(start)
	}
	return v.failure
}

// catchUp performs the effects that were put off.
func (v *Visit) catchUp() {
	for i := 0; i < len(v.effects) && v.failure == nil; i++ {
		v.failure = v.effects[i].perform(v.effects[i].text)
	}
	clear(v.effects)
	v.effects = v.effects[:0]
}

// Visitor says what is done with each input.
type Visitor struct {
	// Read may run beside that of other inputs.
	Read func(context.Context, *Visit) error
	// Conclude runs in the input's turn, with the error that has ended it. Its own error
	// ends the run. If it is nil, so does that of any input.
	Conclude func(*Visit, error) error
}

// turns is one run of Each.
type turns struct {
	Visitor
	session            *Session
	inputs             []folder.Input
	claimed, concluded atomic.Int64
}

func (t *turns) isAhead(index int) bool { return t != nil && t.concluded.Load() < int64(index) }

// Each visits some inputs side by side, with their effects in order.
func (s *Session) Each(ctx context.Context, inputs []folder.Input, visitor Visitor) error {
	t := &turns{Visitor: visitor, session: s, inputs: inputs}
	s.startReport(inputs)
	if len(inputs) == 1 {
		v := &Visit{Session: s, Input: inputs[0]}
		t.read(ctx, v)
		return t.deliver(v)
	}
	defer s.trackFiles(t)()
	workers := min(s.Engine.Workers, maxSideBySide, len(inputs))
	used, err := parallel.Runner[Visit]{
		Workers: workers, Spares: aheadPerWorker * workers,
		NewWorker: func() parallel.Worker[Visit] { return t }, Deliver: t.deliver,
	}.Run(ctx)
	s.WorkersUsed = max(s.WorkersUsed, used)
	return err
}

func (s *Session) startReport(inputs []folder.Input) {
	s.Report.Start(len(inputs), func(i int) string { return infile.Name(inputs[i].Path) })
}

func (t *turns) Claim(_ context.Context, v *Visit) parallel.Ticket {
	index := t.claimed.Add(1) - 1
	*v = Visit{Session: t.session, Index: int(index), turns: t, effects: v.effects, text: v.text[:0]}
	return parallel.Ticket{Seq: index, Backlog: v.Index+1 < len(t.inputs)}
}

func (t *turns) Process(ctx context.Context, v *Visit, deliverInTurn func() error) error {
	if v.Index >= len(t.inputs) {
		return parallel.ErrDone
	}
	v.Input, v.takeTurn = t.inputs[v.Index], deliverInTurn
	t.read(ctx, v)
	return nil
}

func (t *turns) read(ctx context.Context, v *Visit) {
	start := time.Now()
	v.Entry.Name = infile.Name(v.Input.Path)
	v.err = v.Input.Err
	if !v.Input.IsRegular && v.err == nil {
		v.err = v.AwaitTurn()
	}
	if v.err == nil {
		v.err = t.Read(ctx, v)
	}
	v.took += time.Since(start)
	v.isOver = true
}

// deliver runs in an input's turn: if it has asked for that, and again once it is over.
func (t *turns) deliver(v *Visit) error {
	v.catchUp()
	if !v.isOver {
		return nil
	}
	err := cmp.Or(v.failure, v.err)
	v.Entry.Took = v.took
	v.Entry.Fail(err)
	if t.Conclude != nil {
		err = t.Conclude(v, err)
	}
	t.session.Report.Enter(v.Index, &v.Entry)
	t.concluded.Add(1)
	return err
}
