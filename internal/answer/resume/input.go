package resume

import (
	"crypto/sha256"
	"io"
	"slices"
	"time"

	"batch/internal/puzzle"
	"batch/internal/solve"
)

// Input is the part of a journal that is about one input.
type Input struct {
	journal *Journal
	number  uint32
}

// Input returns the part about the input of some number, from 0.
func (j *Journal) Input(number int) Input { return Input{j, uint32(number)} }

// Case is a board of an input, and its goal.
type Case struct {
	Number      int64 // from 1
	Shape       puzzle.Shape
	Board, Goal puzzle.Board
}

func (c *Case) digest() Digest {
	return sha256.Sum256(slices.Concat([]byte{byte(c.Shape.Rows), byte(c.Shape.Cols)}, c.Board, c.Goal))
}

func (in Input) find(board uint64) (r record, found bool) {
	offset, isKept := in.journal.offsets[place{in.number, board}]
	if !isKept {
		return r, false
	}
	r, size := readRecord(io.NewSectionReader(in.journal.file, offset, 2*maxPath))
	return r, size > 0
}

// Recall returns the result that an earlier run has found for the same board and goal.
func (in Input) Recall(c *Case) (solve.Result, bool) {
	r, found := in.find(uint64(c.Number))
	// An answer from version 1 has only the header to vouch for it.
	isAnothers := r.Flags&hasDigest != 0 && r.digest != c.digest()
	if !found || isAnothers {
		return solve.Result{}, false
	}
	result := solve.Result{
		Moves: int(r.Moves), Lower: int(r.Lower), Path: r.path, First: puzzle.MoveSet(r.First),
		Nodes: int64(r.Nodes), Took: time.Duration(r.Took), Limit: time.Duration(r.Limit),
	}
	if r.Flags&timedOut != 0 {
		result.Outcome = solve.TimedOut
	}
	return result, true
}

// Record keeps the result of a solvable board.
func (in Input) Record(c *Case, r *solve.Result) error {
	kept := record{path: r.Path, digest: c.digest(), fields: fields{
		Input: in.number, Board: uint64(c.Number), First: uint8(r.First), Moves: uint32(r.Moves), Lower: uint32(r.Lower),
		Nodes: uint64(r.Nodes), Took: uint64(r.Took), Limit: uint64(r.Limit),
	}}
	if r.Outcome == solve.TimedOut {
		kept.Flags = timedOut
	}
	return in.journal.append(kept.encode())
}

// Output returns the digest of the input's own output, if an earlier run has finished that without an error.
func (in Input) Output() (written Digest, found bool) {
	r, found := in.find(wholeOutput)
	return r.digest, found && r.Flags&hasDigest != 0
}

// RecordOutput keeps that digest.
func (in Input) RecordOutput(written Digest) error {
	return in.journal.append(record{fields: fields{Input: in.number, Board: wholeOutput}, digest: written}.encode())
}
