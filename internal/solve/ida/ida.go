// Package ida is the exact search without tables, and what package pdb shares with it.
//
// IDA* searches depth first, in rounds. Each round has a bound on the length of a
// path, and cuts the search off wherever the moves made and an estimate of those
// to come pass it. Estimates never exceed the truth and have its parity, so the
// bound rises by two until a round reaches the goal, and each bound is proved.
//
// The two searches differ in their estimates. They share the way they are told to
// stop, and the division of a round among idle workers. The automaton that skips
// duplicate sequences of moves is here too. Package beam uses the same Pool.
package ida

import "errors"

// ErrBeyond means that a board needs more moves than Control.Within.
var ErrBeyond = errors.New("the goal is further than was asked")

// Control is how a search and its caller hear from each other.
type Control struct {
	Pool *Pool
	// Poll hears now and then how many more states were expanded. An error stops
	// the search. Workers call it concurrently.
	Poll func(states int) error
	// OnBound hears that the board needs at least so many moves. It returns the
	// length of a path that is known, or 0, and may take its time to find one.
	OnBound func(lower int) (upper int)
	// Within, if positive, is the longest path that is of interest.
	Within int
}

// StartRound announces a bound, and reports whether a known path makes the round needless.
func (c *Control) StartRound(bound int) (reached bool, err error) {
	if c.Within > 0 && bound > c.Within {
		return false, ErrBeyond
	}
	return c.OnBound != nil && c.OnBound(bound) == bound && bound > 0, nil
}
