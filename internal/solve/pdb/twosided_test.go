package pdb

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve/ida"
	"batch/internal/sys/simd"
)

// wholeSamples are the small sizes, with every kind of goal, and a complete table for each.
var wholeSamples = sync.OnceValue(func() (all []sample) {
	for _, c := range []struct {
		shape  puzzle.Shape
		blanks []int
		views  [2]partition
	}{
		{puzzle.Shape{Rows: 2, Cols: 4}, []int{1, 7}, [2]partition{{"aa ab bb b.", upright}, {"ab ab ab a.", upright}}},
		{puzzle.Shape{Rows: 4, Cols: 2}, []int{0, 5}, [2]partition{{"aa aa bb b.", upright}, {"bb aa aa b.", upright}}},
		{puzzle.Square(3), []int{2, 4, 7}, [2]partition{{"aaa abb bb.", upright}, {"aaa abb bb.", transposed}}},
	} {
		for _, blank := range c.blanks {
			s := newSample(c.shape, blank, reference.Everything, 99, c.views)
			furthest := s.near.Boards[len(s.near.Boards)-1]
			s.boards, s.paths = append(s.boards, furthest), append(s.paths, s.near.Path(furthest))
			all = append(all, s)
		}
	}
	return all
})

func (s *sample) goal() puzzle.Board { return s.near.Boards[0] }

func twoSidedFor(t *testing.T, s *sample, tables *Tables, start puzzle.Board) *TwoSided {
	t.Helper()
	plans, _ := PlansToward(s.shape, start, []Tier{s.tier})
	for _, key := range plans.Keys() {
		wordsOf(t, key)
	}
	return tables.TwoSided(s.goal(), plans, built)
}

// eachTwoSided visits some samples with each kernel.
func eachTwoSided(t *testing.T, all []sample, visit func(t *testing.T, s *sample, tables *Tables)) {
	t.Helper()
	for i, s := range all {
		if testing.Short() && i%4 != 0 {
			continue
		}
		for _, kernel := range simd.Available() {
			t.Run(fmt.Sprint(s.shape, "/blank", s.goal().Blank(), "/", kernel), func(t *testing.T) {
				tables := load(t, s.tier, s.shape, kernel)
				tables.limits.pollEvery, tables.limits.enoughSplit = 1, 20
				visit(t, &s, tables)
			})
		}
	}
}

func TestTwoSidedSearchesGetTheFirstShortestPath(t *testing.T) {
	eachTwoSided(t, slices.Concat(wholeSamples(), samples()), func(t *testing.T, s *sample, tables *Tables) {
		for i, b := range s.boards {
			two, want := twoSidedFor(t, s, tables, b), s.paths[i]
			for _, known := range []int{0, len(want), len(want) + 2} {
				c := *carryOn
				c.OnBound = func(lower int) int {
					if lower > len(want) {
						t.Errorf("%v is said to need %d moves, but %d solve it", b, lower, len(want))
					}
					return known
				}
				if moves, _, err := two.Solve(b, false, &c); err != nil || moves != len(want) {
					t.Fatalf("%v takes %d moves, %v; want %d", b, moves, err, len(want))
				}
				if moves, path, err := two.Solve(b, true, &c); err != nil || moves != len(want) || string(path) != want {
					t.Fatalf("%v takes %d moves, %s, %v; want %s", b, moves, path, err, want)
				}
			}
		}
	})
}

// A move is a first one if the board after it is within one move less.
func TestTwoSidedSearchesGetTheFirstMoves(t *testing.T) {
	eachTwoSided(t, wholeSamples(), func(t *testing.T, s *sample, tables *Tables) {
		for i, b := range s.boards {
			c := *carryOn
			c.Within = len(s.paths[i]) - 1
			for _, letter := range "dlru" {
				next := reference.Slide(s.shape, b, letter)
				if next == nil || c.Within <= 0 {
					continue
				}
				moves, _, err := twoSidedFor(t, s, tables, next).Solve(next, false, &c)
				if isFirst := s.near.Distance(next) == c.Within; isFirst && moves != c.Within || !isFirst && !errors.Is(err, ida.ErrBeyond) {
					t.Fatalf("%v within %d takes %d moves, %v", next, c.Within, moves, err)
				}
			}
		}
	})
}

func prefixOfLetters(path string) (p prefix) {
	for i := range min(len(path), keptMoves) {
		move, _ := puzzle.MoveOf(path[i])
		p |= prefix(move) << (62 - 2*i)
	}
	return p
}

// runRound gives the forward side so many errors, and the backward one the rest but for some that are lacking.
func runRound(two *TwoSided, b puzzle.Board, bound, forward, lacking, middle int) prefix {
	r := reference.Must(two.newRounds(b, true, carryOn))
	r.forward.budget, r.backward.budget = forward, r.pathErrors(bound)-forward-lacking
	r.forward.middle, r.backward.middle = middle, bound-middle
	// Half of the rounds are shared among workers.
	r.forward.cost, r.backward.cost = float64(middle%2*10*statesPerTop), float64(middle%2*10*statesPerTop)
	reference.Check(r.run(bound))
	return r.first.get()
}

func TestAnyBudgetsAndAnyMiddleKeepTheFirstPath(t *testing.T) {
	missed := 0
	eachTwoSided(t, wholeSamples(), func(t *testing.T, s *sample, tables *Tables) {
		random := reference.Random(7)
		for i, b := range s.boards {
			two, bound, want := twoSidedFor(t, s, tables, b), len(s.paths[i]), prefixOfLetters(s.paths[i])
			for forward := range reference.Must(two.newRounds(b, true, carryOn)).pathErrors(bound) + 2 {
				for _, middle := range []int{0, random.IntN(bound + 1), bound} {
					if got := runRound(two, b, bound, forward-1, 1, middle); got != want {
						t.Fatalf("%v with %d errors down to %d starts with %#x; want %s", b, forward-1, middle, got, s.paths[i])
					}
				}
				if runRound(two, b, bound, forward-1, 2, bound/2) != want {
					missed++
				}
			}
		}
	})
	if missed == 0 {
		t.Error("budgets that are one error too small miss no path, so they do not hold")
	}
}

func TestAStoppedTwoSidedSearchGivesNoWrongAnswer(t *testing.T) {
	stop := errors.New("stop")
	eachTwoSided(t, wholeSamples()[:1], func(t *testing.T, s *sample, tables *Tables) {
		b, want := s.boards[len(s.boards)-1], s.paths[len(s.boards)-1]
		for _, wantPath := range []bool{false, true} {
			for allowed, err := 0, stop; err != nil; allowed++ {
				polls := 0
				c := &ida.Control{Pool: ida.NewPool(0), Poll: func(int) error {
					if polls++; polls == allowed+1 {
						return stop
					}
					return nil
				}}
				var moves int
				var path []byte
				moves, path, err = twoSidedFor(t, s, tables, b).Solve(b, wantPath, c)
				if isRight := err == nil && moves == len(want) && (!wantPath || string(path) == want); !errors.Is(err, stop) && (!isRight || polls > allowed+1) {
					t.Fatalf("stopped at poll %d of %d: %d moves, %s, %v; want %s", allowed+1, polls, moves, path, err, want)
				}
			}
		}
	})
}

func TestTablesTowardStartsAreSharedAndSmall(t *testing.T) {
	for _, shape := range reference.Shapes(MaxCells) {
		if shape.Cells() <= directCells {
			continue
		}
		tiers := Tiers(shape, shape.Ordered(0))
		var own, all []Key
		for _, tier := range tiers {
			own = append(own, tier.Keys()...)
		}
		for blank := range shape.Cells() {
			plans, areWeaker := PlansToward(shape, shape.Ordered(blank), tiers)
			hasOnlySmall := !slices.ContainsFunc(own, func(k Key) bool { return k.tiles() > maxNewTiles })
			if areWeaker && hasOnlySmall {
				t.Errorf("%v with the blank at %d does not use its last tier", shape, blank)
			}
			for _, plan := range slices.Concat(plans[0], plans[1]) {
				checkDividesTheTiles(t, plan)
			}
			for _, key := range plans.Keys() {
				if slices.Contains(own, key) || slices.Contains(all, key) {
					continue
				}
				if all = append(all, key); key.tiles() > maxNewTiles {
					t.Errorf("%v is large", key)
				}
			}
		}
		if shape == puzzle.Square(5) && len(all) != 6 {
			t.Errorf("5x5 needs %v", all)
		}
	}
}

func TestSharedKeysHaveTheSameWords(t *testing.T) {
	shape, wall := puzzle.Shape{Rows: 4, Cols: 2}, uint32(0b00_01_11_00)
	for _, blank := range []int{0, 1, 5, 6, 7} {
		own := Key{shape, wall, blank}
		if shared := own.shared(7); !slices.Equal(wordsOf(t, own), wordsOf(t, shared)) || shared.Blank != 0 && shared.Blank != 7 {
			t.Errorf("%v is shared as %v", own, shared)
		}
	}
}
