package suite

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"batch/internal/gen"
	"batch/internal/puzzle"
	"batch/internal/solve"
	"batch/internal/sys/crash"
)

const maxFiles = 150

// testCase is a board and the goal that it has.
type testCase struct{ board, goal puzzle.Board }

type file struct {
	stem  string
	cases []testCase
}

// choose returns the files of a suite.
func choose(ctx context.Context, engine *solve.Engine, spec Spec) ([]file, error) {
	shared, err := newBoards(ctx, engine, spec)
	if err != nil {
		return nil, err
	}
	found := make([][]testCase, len(kinds))
	var group errgroup.Group
	group.SetLimit(engine.Workers)
	for k := range kinds {
		group.Go(func() error {
			return crash.Guard(func() error {
				own := *shared
				own.dice = gen.NewDice(spec.Seed, k+1)
				found[k] = own.casesOf(&kinds[k])
				return nil
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return shared.share(found), nil
}

func (b *boards) needsAll(k *kind) bool { return k.isEssential && b.table != nil }

// casesOf leaves out the boards that the format promises not to have.
func (b *boards) casesOf(k *kind) (cases []testCase) {
	if k.find == nil {
		return b.withOtherGoals()
	}
	for _, board := range k.find(b) {
		isAllowed := !b.Format.Solvable || b.isSolvable(board)
		if isAllowed && (len(cases) < b.perKind || b.needsAll(k)) {
			cases = append(cases, testCase{board, b.Goal})
		}
	}
	return cases
}

// share deals out the files: first all that the essential kinds need, and then one to each of the others in turn.
func (b *boards) share(found [][]testCase) (files []file) {
	waiting, taken := make([][][]testCase, len(kinds)), make([][][]testCase, len(kinds))
	left, isWritten := maxFiles, map[string]bool{}
	take := func(k, index int) {
		isWritten[keyOf(waiting[k][index])] = true
		taken[k] = append(taken[k], waiting[k][index])
		waiting[k] = slices.Delete(waiting[k], index, index+1)
		left--
	}
	for k := range kinds {
		waiting[k] = slices.Collect(slices.Chunk(found[k], b.PerFile))
		for b.needsAll(&kinds[k]) && len(waiting[k]) > 0 {
			take(k, 0)
		}
	}
	isNew := func(cases []testCase) bool { return !isWritten[keyOf(cases)] }
	for range maxFiles {
		for k := range kinds {
			// A file that is there already comes last but is not left out, or the names would depend on the seed.
			if left > 0 && len(waiting[k]) > 0 {
				take(k, max(0, slices.IndexFunc(waiting[k], isNew)))
			}
		}
	}
	for k := range kinds {
		files = append(files, named(k, taken[k])...)
	}
	return files
}

// named returns the files of the kind with some index.
func named(k int, contents [][]testCase) (files []file) {
	for i, cases := range contents {
		stem := fmt.Sprintf("%02d-%s", k+1, kinds[k].name)
		if len(contents) > 1 {
			stem += fmt.Sprintf("-%02d", i+1)
		}
		files = append(files, file{stem, cases})
	}
	return files
}

func keyOf(cases []testCase) string {
	var key []byte
	for _, c := range cases {
		key = append(append(key, c.board...), c.goal...)
	}
	return string(key)
}
