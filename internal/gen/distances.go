package gen

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"batch/internal/solve/lookup"
)

// ParseDistances reads a list such as 0,5..7,31, and returns ranges that rise and lie apart.
func ParseDistances(text string) (ranges []lookup.Range, err error) {
	for item := range strings.SplitSeq(text, ",") {
		first, last, isRange := strings.Cut(strings.TrimSpace(item), "..")
		if !isRange {
			last = first
		}
		low, lowErr := strconv.Atoi(first)
		high, highErr := strconv.Atoi(last)
		if lowErr != nil || highErr != nil || low < 0 || high < low {
			return nil, errors.New("want numbers of moves and ranges, such as 20 or 0,5..7,31")
		}
		ranges = append(ranges, lookup.Range{Low: low, High: high})
	}
	return joinRanges(ranges), nil
}

func joinRanges(ranges []lookup.Range) (joined []lookup.Range) {
	slices.SortFunc(ranges, func(a, b lookup.Range) int { return a.Low - b.Low })
	for _, r := range ranges {
		if last := len(joined) - 1; last >= 0 && r.Low-1 <= joined[last].High {
			joined[last].High = max(joined[last].High, r.High)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// ListDistances writes some distances as ParseDistances reads them.
func ListDistances(distances []int) string {
	var ranges []lookup.Range
	for _, distance := range distances {
		ranges = append(ranges, lookup.Range{Low: distance, High: distance})
	}
	var items []string
	for _, r := range joinRanges(ranges) {
		if items = append(items, strconv.Itoa(r.Low)); r.High > r.Low {
			items[len(items)-1] += ".." + strconv.Itoa(r.High)
		}
	}
	return strings.Join(items, ",")
}
