package sniff

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"batch/internal/format"
	"batch/internal/quote"
)

// column is a place in the row of the first board, and how many sampled rows have a board there.
type column struct {
	place
	rows int
}

// model returns the row whose fields the columns are numbered by.
func (t *table) model() *row {
	for n := max(t.data, t.first); n < headRows+sampleRows && t.row(n) != nil; n++ {
		if !t.isFiller(t.row(n)) {
			return t.row(n)
		}
	}
	return &row{line: 1}
}

// names returns those of the fields. They are empty where there is no header.
func (t *table) names() []string {
	model := t.model()
	names := make([]string, len(model.Fields))
	for i, path := range model.Paths {
		names[i] = strings.Join(path, ".")
	}
	if t.header >= 0 {
		header := t.row(t.header).Fields
		names = append(names, make([]string, max(0, len(header)-len(names)))...)
		for i, name := range header {
			names[i] = string(bytes.TrimSpace(name))
		}
	}
	return names
}

func (t *table) nameOf(p place) string {
	names := t.names()
	one := func(i int) string {
		if i < len(names) && names[i] != "" {
			return names[i]
		}
		return strconv.Itoa(i + 1)
	}
	if p.count > 1 {
		return quote.Text(one(p.first) + ".." + one(p.first+p.count-1))
	}
	return quote.Text(one(p.first))
}

func (t *table) isGoal(c column) bool {
	names := t.names()
	return c.first < len(names) && namesGoal(names[c.first])
}

// inModel returns the same place in the row of the first board. JSON rows may order their keys freely.
func (t *table) inModel(p place, r *row) (place, bool) {
	if t.Dialect.Format != format.JSONRows {
		return p, true
	}
	p.first = slices.IndexFunc(t.model().Paths, func(path []string) bool { return slices.Equal(path, r.Paths[p.first]) })
	return p, p.first >= 0
}

// tally counts the boards at each place in the sample, and the rows of that.
func (t *table) tally() (all []column, sampled int) {
	for n := t.data; n >= 0 && sampled < sampleRows && n < t.data+2*sampleRows && t.row(n) != nil; n++ {
		r := t.row(n)
		if shifted := t.Dialect.Format == format.CSVRows && len(r.Fields) > len(t.model().Fields); shifted || t.isFiller(r) {
			continue
		}
		sampled++
		for _, p := range t.boards(r) {
			p, known := t.inModel(p, t.row(n))
			i := slices.IndexFunc(all, func(c column) bool { return c.first == p.first && c.count == p.count })
			if i >= 0 {
				all[i].rows++
			} else if known {
				all = append(all, column{p, 1})
			}
		}
	}
	return all, sampled
}

// columns returns the places that hold boards, from left to right.
func (t *table) columns() []column {
	all, _ := t.tally()
	slices.SortStableFunc(all, func(a, b column) int { return cmp.Or(b.rows-a.rows, b.cells-a.cells) })
	found := t.namedRuns(all)
	named := len(found)
	for _, c := range all {
		// A serial number is now and then a small board by chance.
		byChance := c.cells < 9 && c.cells < all[0].cells && (c.rows < all[0].rows || c.count > 1 || c.cells == 4)
		isRare := 2*c.rows < all[0].rows && !t.isGoal(c)
		// Of two runs that overlap and are equally good, neither can be trusted.
		other := slices.IndexFunc(found, func(f column) bool { return f.overlaps(c.place) })
		isRival := other >= named && found[other].rows == c.rows && found[other].cells == c.cells
		if !byChance && !isRare && (other < 0 || isRival) {
			found = append(found, c)
		}
	}
	slices.SortFunc(found, func(a, b column) int { return a.first - b.first })
	return found
}

// namedRuns returns those of names such as t0..t8 in which some rows have a board.
func (t *table) namedRuns(all []column) (runs []column) {
	names := t.names()
	for first, end := 0, 0; first < len(names); first = max(end, first+1) {
		prefix := strings.TrimRight(names[first], digits)
		for end = first; end < len(names) && names[end] != prefix && strings.TrimRight(names[end], digits) == prefix; {
			end++
		}
		cells, given := end-first, t.file.Shape
		run := place{first: first, count: cells, cells: cells, shape: t.runShape(cells)}
		// Default names, such as V1..V10, run on past the board.
		isSized := run.shape.Known() && (!given.Known() || given.Cells() == cells)
		holdsBoards := slices.ContainsFunc(all, func(c column) bool { return c.count > 1 && c.overlaps(run) })
		if isSized && (holdsBoards || len(all) == 0) {
			runs = append(runs, column{place: run})
		}
	}
	return runs
}

// isConvincing reports whether the boards found are more than chance.
func (t *table) isConvincing() bool {
	all, sampled := t.tally()
	return slices.ContainsFunc(all, func(c column) bool {
		return c.cells >= 9 && t.Document == nil || 2*c.rows > sampled || c.cells >= 9 && 2*c.rows == sampled
	})
}

// resolve finds the column that a flag names: by a name, a number from 1, or a range of either.
func (t *table) resolve(text string) (p place, found bool) {
	names := t.names()
	index := func(name string) int {
		if number, err := strconv.Atoi(name); err == nil && 1 <= number && number <= len(names) && !strings.HasPrefix(text, "0..") {
			return number - 1
		}
		if i := slices.Index(names, name); i >= 0 {
			return i
		}
		return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
	}
	if i := index(text); i >= 0 {
		return place{first: i, count: 1}, true
	}
	from, to, isRange := strings.Cut(text, "..")
	if first, last := index(from), index(to); isRange && 0 <= first && first <= last && from != "" {
		return place{first: first, count: last - first + 1, cells: last - first + 1, shape: t.runShape(last - first + 1)}, true
	}
	return place{}, false
}
