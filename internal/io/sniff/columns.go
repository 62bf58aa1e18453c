package sniff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"batch/internal/sys/quote"
)

// column is a place, and how many sampled rows have a board there.
type column struct {
	place
	rows int
}

// tally returns every place that holds a board, the most frequent first.
func (t *table) tally() (all []column, sampled int) {
	fits := func(r row) bool { return len(r.Fields) <= len(t.names) }
	for _, r := range t.data {
		if isShifted := !fits(r) && slices.ContainsFunc(t.data, fits); isShifted {
			continue
		}
		sampled++
		for _, p := range t.boardsIn(r.Fields) {
			if i := slices.IndexFunc(all, func(c column) bool { return c.first == p.first && c.count == p.count }); i >= 0 {
				all[i].rows++
			} else if p.first+p.count <= len(t.names) {
				all = append(all, column{p, 1})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b column) int { return cmp.Or(b.rows-a.rows, b.cells-a.cells) })
	return all, sampled
}

// findColumns keeps the places that hold boards by more than chance, from left to right.
func (t *table) findColumns() {
	all, sampled := t.tally()
	t.columns = t.namedRuns(all)
	named := len(t.columns)
	for _, c := range all {
		isLarge := c.cells >= threeByThree.Cells()
		t.convincing = t.convincing || 2*c.rows > sampled || isLarge && (t.dialect.Document == nil || 2*c.rows == sampled)
		// A serial number is now and then a small board by chance.
		byChance := !isLarge && c.cells < all[0].cells && (c.rows < all[0].rows || c.count > 1 || c.cells == 4)
		isRare := 2*c.rows < all[0].rows && !t.isGoal(c)
		// Of two runs that overlap and are equally good, neither can be trusted.
		other := slices.IndexFunc(t.columns, func(kept column) bool { return kept.overlaps(c.place) })
		isRival := other >= named && t.columns[other].rows == c.rows && t.columns[other].cells == c.cells
		if !byChance && !isRare && (other < 0 || isRival) {
			t.columns = append(t.columns, c)
		}
	}
	slices.SortFunc(t.columns, func(a, b column) int { return a.first - b.first })
}

// namedRuns returns each run of fields that are named like t0..t8, if it has a known size and no boards lie elsewhere instead.
func (t *table) namedRuns(all []column) (runs []column) {
	for first := 0; first < len(t.names); {
		prefix := strings.TrimRight(t.names[first], digits)
		isNumbered := func(name string) bool { return name != prefix && strings.TrimRight(name, digits) == prefix }
		end := first
		for end < len(t.names) && isNumbered(t.names[end]) {
			end++
		}
		run := t.run(first, end-first)
		holdsBoards := len(all) == 0 || slices.ContainsFunc(all, func(c column) bool { return c.count > 1 && c.overlaps(run) })
		if run.shape.Known() && run.shape.Cells() == run.cells && holdsBoards {
			runs = append(runs, column{place: run})
		}
		first = max(end, first+1)
	}
	return runs
}

func (t *table) isGoal(c column) bool { return namesGoal(t.names[c.first]) }

func (t *table) nameOf(p place) string {
	name := func(i int) string { return cmp.Or(t.names[i], strconv.Itoa(i+1)) }
	if p.count > 1 {
		return quote.Text(name(p.first) + ".." + name(p.first+p.count-1))
	}
	return quote.Text(name(p.first))
}

// resolve finds the column that a flag names: by a name, a number from 1, or a range of either.
func (t *table) resolve(text string) (p place, found bool) {
	index := func(name string) int {
		if number, err := strconv.Atoi(name); err == nil && 1 <= number && number <= len(t.names) && !strings.HasPrefix(text, "0..") {
			return number - 1
		}
		if i := slices.Index(t.names, name); i >= 0 {
			return i
		}
		return slices.IndexFunc(t.names, func(other string) bool { return strings.EqualFold(name, other) })
	}
	if i := index(text); i >= 0 {
		return place{first: i, count: 1}, true
	}
	from, to, isRange := strings.Cut(text, "..")
	first, last := index(from), index(to)
	return t.run(first, last-first+1), isRange && 0 <= first && first <= last && from != ""
}

// numberedOrder returns the places of some names in the order of their numbers, as for
// t0, t1, t10, t2 and so on. It is nil if they are in order, or are not numbered that way.
func numberedOrder(names []string) []int {
	prefix := strings.TrimRight(names[0], digits)
	order := make([]int, len(names))
	for _, lowest := range []int{0, 1} {
		for cell := range order {
			order[cell] = slices.IndexFunc(names, func(name string) bool {
				number, err := strconv.Atoi(strings.TrimPrefix(name, prefix))
				return err == nil && number == lowest+cell
			})
		}
		if !slices.Contains(order, -1) && !slices.IsSorted(order) {
			return order
		}
	}
	return nil
}
