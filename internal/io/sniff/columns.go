package sniff

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/syntax"
	"batch/internal/quote"
)

var startOfText = fault.Position{Line: 1, Column: 1}

// candidate is a place in the row of the first board, and the sampled rows that have a board there.
type candidate struct {
	place
	rows int
}

func (p place) covers(field int) bool { return p.first <= field && field < p.first+p.count }

func (p place) overlaps(other place) bool { return p.covers(other.first) || other.covers(p.first) }

// model returns the row whose fields the columns are numbered by.
func (t *table) model() *row {
	for n := max(t.data, t.first); n < headRows+sampleRows && t.row(n) != nil; n++ {
		if !t.row(n).IsEmpty() {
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

func namesGoal(name string) bool { return syntax.LabelOf([]byte(name)) == syntax.GoalLabel }

func namesStart(name string) bool {
	name = strings.ToLower(name)
	return !namesGoal(name) && (name == "board" || strings.Contains(name, "start") || strings.Contains(name, "initial"))
}

func (t *table) isGoal(c candidate) bool {
	names := t.names()
	return c.first < len(names) && namesGoal(names[c.first])
}

// leavesDoubt reports whether the row of the first board may mislead about where boards are.
func (t *table) leavesDoubt() bool {
	data := t.row(t.data)
	found := t.boards(data)
	goals := 0
	for i, name := range t.names() {
		if !namesGoal(name) {
			continue
		}
		if !slices.ContainsFunc(found, func(p place) bool { return p.covers(i) }) {
			return true
		}
		goals = 1
	}
	isSmall := func(p place) bool { return p.cells < 9 && len(data.Fields) > 1 && !p.isGrouped(data) }
	return data.near || len(found) != 1+goals || slices.ContainsFunc(found, isSmall)
}

func (p place) isGrouped(r *row) bool {
	return p.count == 1 && bytes.ContainsAny(r.Fields[p.first], "/[ ")
}

// inModel returns the same place in the row of the first board. JSON rows may order their keys freely.
func (t *table) inModel(p place, r *row) (place, bool) {
	if t.Format != format.JSONRows {
		return p, true
	}
	p.first = slices.IndexFunc(t.model().Paths, func(path []string) bool { return slices.Equal(path, r.Paths[p.first]) })
	return p, p.first >= 0
}

// tally counts the boards at each place in the sample, and the rows of that.
func (t *table) tally() (all []candidate, sampled int) {
	most := 1
	if t.leavesDoubt() {
		most = sampleRows
	}
	for n := t.data; sampled < most && n < t.data+2*sampleRows && t.row(n) != nil; n++ {
		r := t.row(n)
		if shifted := t.Format == format.CSVRows && len(r.Fields) > len(t.model().Fields); shifted || r.IsEmpty() {
			continue
		}
		sampled++
		for _, p := range t.boards(r) {
			p, known := t.inModel(p, t.row(n))
			i := slices.IndexFunc(all, func(c candidate) bool { return c.first == p.first && c.count == p.count })
			if i >= 0 {
				all[i].rows++
			} else if known {
				all = append(all, candidate{p, 1})
			}
		}
	}
	return all, sampled
}

// candidates returns the places that hold boards, from left to right.
func (t *table) candidates() (found []candidate) {
	if t.data < 0 {
		return nil
	}
	all, _ := t.tally()
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(b.rows-a.rows, b.cells-a.cells) })
	for _, c := range all {
		// A serial number is now and then a small board by chance.
		byChance := c.cells < 9 && c.cells < all[0].cells && (c.rows < all[0].rows || c.count > 1 || c.cells == 4)
		isRare := 2*c.rows < all[0].rows && !t.isGoal(c)
		if !byChance && !isRare && !slices.ContainsFunc(found, func(f candidate) bool { return f.overlaps(c.place) }) {
			found = append(found, c)
		}
	}
	slices.SortFunc(found, func(a, b candidate) int { return a.first - b.first })
	return found
}

// isConvincing reports whether the boards found are more than chance.
func (t *table) isConvincing() bool {
	all, sampled := t.tally()
	return slices.ContainsFunc(all, func(c candidate) bool { return c.cells >= 9 || 2*c.rows > sampled })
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
