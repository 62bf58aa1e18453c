package pdb

// The last round is the largest, and for a length it need only find one path. A beam, which
// keeps the most promising boards of each depth, mostly does that for a tenth of the work.

// maxWidth keeps a beam within SearcherMemory. Several from different boards do about as well as a wider one.
const maxWidth = 1 << 13

// beam tries to find a path from one side, on all idle workers.
func (r *rounds) beam(s *side, bound int) error {
	const share = 10 // of the side's cost, as a divisor
	fullDepths := bound/2 + 1
	totalWidth := int(s.cost)/share/fullDepths + 1
	beams := (totalWidth + maxWidth - 1) / maxWidth
	width := totalWidth / beams

	p := &pass{rounds: r, side: s, bound: bound, budgetDepth: 0} // only its width limits a beam
	own := &sideSearcher{pass: p}
	tops := own.split(width)
	return p.share(own, beams, func(w *sideSearcher, task int, poll func(int) error) error {
		w.level = w.level.slice(0, 0)
		for i := task; i < tops.len(); i += beams {
			w.level = w.level.with(tops.slice(i, i+1))
		}
		for w.level.len() > 0 && !w.isSettled() {
			w.deeper = w.children(w.deeper.slice(0, 0), w.level)
			w.level = keepBest(w.level.slice(0, 0), w.deeper, width)
			if err := w.report(poll); err != nil {
				return err
			}
		}
		return nil
	})
}

const (
	estimateLimit = 1 << 8 // above any estimate
	maxScore      = 3 * estimateLimit
)

// score is lower for a board that is nearer the other end, and further from its own.
func (b boards) score(i int) int {
	return b.ahead[i].estimate(0) + b.ahead[i].estimate(1) + estimateLimit - b.behind[i].estimate(0)
}

// keepBest appends the boards with the lowest scores, up to a width.
func keepBest(kept, all boards, width int) boards {
	var counts [maxScore]int
	for i := range all.len() {
		counts[all.score(i)]++
	}
	// Of the boards with the last score that is kept, there is room for only some.
	last, room := 0, width
	for ; last < maxScore && counts[last] <= room; last++ {
		room -= counts[last]
	}
	credit := 0 // which spreads the kept ones evenly among them
	for i := range all.len() {
		isKept := all.score(i) < last
		if all.score(i) == last {
			credit += room
			isKept = credit >= counts[last]
			credit %= counts[last]
		}
		if isKept {
			kept = boards{append(kept.ahead, all.ahead[i]), append(kept.behind, all.behind[i])}
		}
	}
	return kept
}
