package io

import (
	"errors"
	"io"
	"slices"
	"sync"

	"batch/internal/fault"
	"batch/internal/io/sniff"
)

// This file gives the sniffer as much of an input's start as it needs. For a file
// that is all. A program on a pipe may be waiting for its first answer, so there a
// provisional plan will do, if the bytes that follow bear it out.

const (
	// firstWindow keeps the start-up of a small file cheap.
	firstWindow = 16 << 10
	// A pipe gets a guess at each line end, until the guesses have read so many bytes in all.
	promptBytes = 1 << 20
)

func (s *Source) plan() error {
	want := firstWindow
	if s.in.MayStall() {
		want = 1
	}
	for guessed, spent := 0, 0; ; {
		text := s.in.Peek(want)
		endsLine := len(text) > 0 && (text[len(text)-1] == '\n' || text[len(text)-1] == '\r')
		mayBeWaiting := s.in.MayStall() && endsLine && spent < promptBytes
		if mayBeWaiting || s.in.Ended() || len(text) > min(grown(guessed), sniff.MaxText) {
			options := s.options.Options
			options.OnlyFinal = !s.in.MayStall()
			v := guess(text, s.in.Ended(), options)
			s.Plan, guessed, spent = v.Plan, len(text), spent+len(text)
			if v.Certainty == sniff.Final {
				return v.Err
			}
			if v.Certainty == sniff.Provisional && s.in.MayStall() && endsLine {
				s.recheck = &recheck{options: s.options.Options, plan: v.Plan, text: slices.Clone(text), guessed: guessed}
				s.in.Watch(s.recheck.see)
				return nil
			}
		}
		if want = len(text) + 1; !s.in.MayStall() {
			want = min(grown(len(text)), sniff.MaxText) + 1
		}
	}
}

// grown returns the size at which another guess is worth its cost.
func grown(size int) int { return size + size/2 }

func guess(text []byte, ended bool, o sniff.Options) sniff.Verdict {
	if len(text) > sniff.MaxText {
		return sniff.Guess(text[:sniff.MaxText], true, o)
	}
	return sniff.Guess(text, ended, o)
}

// recheck keeps the start of a pipe until that settles the plan.
type recheck struct {
	options sniff.Options
	plan    *sniff.Plan

	mutex   sync.Mutex
	text    []byte // nil once it is settled
	guessed int    // its size at the last guess
	err     error
}

// see takes the result of a read, and fails it if the plan proves wrong.
func (r *recheck) see(data []byte, err error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.text != nil {
		r.text = append(r.text, data...)
		if ended := errors.Is(err, io.EOF); ended || len(r.text) > grown(r.guessed) {
			r.guessAgain(ended, sniff.Final)
		}
	}
	if r.err != nil {
		return r.err
	}
	return err
}

// soFar returns the error of a plan that the bytes in hand no longer bear out, or nil.
func (r *recheck) soFar() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.text != nil {
		r.guessAgain(false, sniff.Early)
	}
	return r.err
}

// guessAgain settles the plan if the verdict is certain enough.
func (r *recheck) guessAgain(ended bool, enough sniff.Certainty) {
	v := guess(r.text, ended, r.options)
	if r.guessed = len(r.text); v.Certainty < enough {
		return
	}
	r.text, r.err = nil, v.Err
	if v.Err == nil && !v.Plan.ReadsLike(r.plan) {
		const message = "its first lines came alone, and were read in a layout that the later ones rule out, so disregard any answers"
		r.err = &fault.Input{Name: r.options.Name, Position: fault.LineStart(1), Message: message, Lacks: fault.LayoutOfPipe, LostSync: true}
	}
}
