package sniff

import (
	"errors"

	"batch/internal/fault"
	"batch/internal/io/cases"
	"batch/internal/io/rows"
	"batch/internal/io/scan"
)

const (
	// trialBoards is how many boards of a stream a plan must read.
	trialBoards = 8
	// trialStep is how many bytes the scanner gets at a time.
	trialStep = 64
)

// attempt is a proposed plan, and what became of it.
type attempt struct {
	plan *Plan
	// refusal says why a file that is laid out this way cannot be read.
	refusal *fault.Input
	// stated says that the file or a flag states the layout, so that a bad board is no veto.
	stated bool
	// isConclusive says that no later candidate may be tried.
	isConclusive bool
	// ready says that a waiting program may be answered by this plan. A candidate proposes that, and the trial settles it.
	ready bool

	sample []byte  // of rows, whole ones
	layout *layout // of a stream

	good  int          // boards
	fault *fault.Input // the first
	whole bool         // the trial read all of the file
}

// isAccepted is the one test that every plan must pass.
func (a *attempt) isAccepted() bool {
	isClean := a.fault == nil && a.refusal == nil
	return a.isConclusive || isClean && (a.good > 0 || a.whole)
}

// try runs the real reader over the first boards.
func (f *file) try(a *attempt) {
	switch {
	case a.refusal != nil:
	case a.plan.Stream != nil:
		f.tryStream(a)
	default:
		f.tryRows(a)
	}
}

func (f *file) tryStream(a *attempt) {
	scanner := scan.New(*a.plan.Stream, scan.Options{Name: f.Name, Start: a.plan.At, Offset: int64(a.plan.Start)})
	defer scanner.Release()
	text, isCut := sampleFrom(f.text, a.plan.Start)
	var found cases.Collector
	var boards int64
	var done, pending bool
	var err error
	for next := a.plan.Start; !done && boards < trialBoards; {
		if next == len(text) && (isCut || !f.ended) {
			f.starved = f.starved || !isCut
			break
		}
		if next == len(text) {
			scanner.Finish(&found, nil)
			a.whole = true
		} else {
			piece := text[:min(len(text), next+trialStep)]
			next = scanner.Feed(&found, piece, next, len(piece))
		}
		done, err = scanner.Done()
		boards, pending = scanner.Cases()
	}
	if a.good = int(min(boards, trialBoards)); a.good < trialBoards {
		a.fault, _ = errors.AsType[*fault.Input](err)
	}
	a.ready = a.good > 1 || a.ready && (a.good == 1 && !pending || a.fault != nil)
}

func (f *file) tryRows(a *attempt) {
	parser := rows.NewParser(a.plan.Rows, rows.Options{Name: f.Name, KeepGoing: true, NoFastPaths: true})
	parser.Start(a.sample, a.plan.At)
	var found cases.Collector
	var footer rows.Footer
	parser.Parse(&found)
	for _, b := range found.Batches() {
		if footer.Take(&b); a.fault == nil {
			a.fault = b.Fault
		}
		a.good += b.Len
	}
}
