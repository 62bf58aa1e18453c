package pdb

import (
	"batch/internal/puzzle"
	"batch/internal/solve/ida"
	"batch/internal/sys/simd"
)

// These kernels are scalar: what Go lacks is the prefetch, and bit instructions
// without a check. The two probes differ in how they find a set's nodes.

//go:noescape
func probeDirectAVX2(states *group, v *view, side int)

//go:noescape
func probeRankedAVX2(states *group, v *view, side int)

//go:noescape
func fallingAVX2(states *group, v *view, side int) childSet

//go:noescape
func pushAVX2(dst []state, states *group, rules [][puzzle.Moves]ida.Rule, bound int)

// These are for the generator.
const (
	ruleCellAt   = ida.RuleCellAt
	ruleNumberAt = ida.RuleNumberAt
)

func init() {
	kernels[simd.AVX2] = func(cells int) kernelSet {
		if cells <= directCells {
			return kernelSet{probeDirectAVX2, fallingAVX2, pushAVX2}
		}
		return kernelSet{probeRankedAVX2, fallingAVX2, pushAVX2}
	}
}
