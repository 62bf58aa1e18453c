// Package sniff makes every guess about a file. Guess is a pure function from the
// file's first bytes and the flags to a Plan, which the readers follow without guessing.
//
// It has four phases, as DuckDB's CSV sniffer has:
//
//  1. Evidence: the titles and the first tokens, under one spelling of text and blanks.
//  2. Candidates: an ordered table, in which each entry proposes plans from that evidence.
//  3. Acceptance: the real reader runs a plan over the first boards, and may veto it.
//  4. Diagnosis, if no plan is accepted: it finds the one whose error is the true cause.
//
// docs/formats.md gives the principles, and the rules.
package sniff

import (
	"fmt"
	"slices"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

const (
	// MaxText is as far as any rule looks. It leaves room for titles and the longest row.
	MaxText = rows.MaxRow + 2*maxTitles
	// sampleBytes is how far rules look past the first board.
	sampleBytes = 256 << 10
)

// Switch is a flag that may be left out.
type Switch uint8

// The states of a Switch.
const (
	Unset Switch = iota
	On
	Off
)

// Options is what the flags say about a file.
type Options struct {
	Name      string
	Format    format.Format
	Shape     puzzle.Shape // unknown if the file decides
	Blank     string
	Paired    bool // each board is followed by its goal
	KeepGoing bool
	Strict    bool // only the format's exact layout is allowed

	Column, GoalColumn, AnswerColumn string
	Header                           Switch
	IgnoreGoals                      bool // a column of goals is not wanted
	// PreferRows reads a file as rows if it can be read either way, since they are to be written back.
	PreferRows bool
	// OnlyFinal gives up as soon as the verdict cannot be final.
	OnlyFinal bool
}

// Certainty says what more of a text could do to a verdict.
type Certainty uint8

// The certainties.
const (
	// Early verdicts mean nothing yet.
	Early Certainty = iota
	// Provisional ones are good enough to answer a program that waits, but must be checked later.
	Provisional
	// Final ones hold whatever follows.
	Final
)

// Verdict is a plan, or why there is none.
type Verdict struct {
	Plan      *Plan
	Err       error
	Certainty Certainty
}

// Guess returns the verdict on the start of a text, which is all of it if it has ended.
func Guess(text []byte, ended bool, o Options) Verdict {
	f := &file{Options: o, text: text, ended: ended}
	chosen := f.choose()
	v := Verdict{Plan: chosen.plan, Certainty: Final}
	if chosen.refusal != nil {
		chosen.refusal.Name = o.Name
		v.Err = chosen.refusal
	}
	if f.starved {
		v.Certainty = Early
		if chosen.ready && chosen.refusal == nil {
			v.Certainty = Provisional
		}
	}
	return v
}

// choose runs the phases.
func (f *file) choose() *attempt {
	plain, err := f.gather(prose{blank: f.Blank})
	if err != nil {
		return &attempt{refusal: err}
	}
	if onlyTitles := len(plain.data.text) == 0 && len(plain.titles) > headRows; f.starved && onlyTitles || f.isFutile() {
		return &attempt{}
	}
	var vetoed []*attempt
	statesRows := func(a *attempt) bool { return a.stated && a.plan != nil && a.plan.Rows != nil }
	for e := range plain.inEachSpelling {
		for a := range e.proposals {
			if a.layout != nil && slices.ContainsFunc(vetoed, statesRows) {
				break
			}
			if f.try(a); a.isAccepted() {
				return a
			}
			vetoed = append(vetoed, a)
		}
	}
	return plain.diagnose(vetoed)
}

// file is a text and its flags, while a plan is made.
type file struct {
	Options
	text  []byte
	ended bool
	// starved says that a rule has come to the end of a text which has not ended.
	starved bool
}

func (f *file) isFutile() bool { return f.starved && f.OnlyFinal }

func (f *file) reachEnd() { f.starved = f.starved || !f.ended }

// sampleFrom returns the text as far as a rule may look from the first board, and whether
// it is cut there. Reaching that end starves no rule.
func sampleFrom(text []byte, start int) (sample []byte, isCut bool) {
	limit := start + sampleBytes
	return text[:min(len(text), limit)], len(text) > limit
}

// mayGuess reports whether no format has settled what a file is.
func (f *file) mayGuess() bool { return f.Format.Name == format.Auto && !f.Strict }

func (f *file) namesColumns() bool {
	return f.Column != "" || f.GoalColumn != "" || f.AnswerColumn != "" || f.Header != Unset
}

func (f *file) note(line int64, lacks fault.Lack, text string) fault.Message {
	return fault.Message{Text: fmt.Sprintf("%s:%d: %s", quote.Name(f.Name), line, text), Lacks: lacks}
}
