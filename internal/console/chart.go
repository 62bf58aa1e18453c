package console

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Bar is a row of a chart that is no number of moves.
type Bar struct {
	Label  string
	Boards int64
}

// Chart is drawChart for standard output.
func Chart(counts []int64, others ...Bar) string {
	return drawChart(counts, others, cmp.Or(Width(os.Stdout), 80), WantsColour(os.Stdout))
}

// drawChart draws the boards at each distance to an eighth of a column, above any other bars.
func drawChart(counts []int64, others []Bar, width int, colour bool) string {
	var bars []Bar
	var total, moves int64
	for distance, boards := range counts {
		total += boards
		moves += boards * int64(distance)
		if total > 0 {
			bars = append(bars, Bar{strconv.Itoa(distance), boards})
		}
	}
	bars = slices.Concat(bars, slices.DeleteFunc(others, func(b Bar) bool { return b.Boards == 0 }))
	most, labelWidth := int64(1), len("moves")
	for _, b := range bars {
		most, labelWidth = max(most, b.Boards), max(labelWidth, len(b.Label))
	}
	digits := max(len(withCommas(most)), len("boards"))
	columns := int64(max(1, min(width, 100)-labelWidth-digits-5))

	var chart strings.Builder
	fmt.Fprintf(&chart, "%*s  %*s\n", labelWidth, "moves", digits, "boards")
	for _, b := range bars {
		eighths := max(min(b.Boards, 1), (b.Boards*columns*8+most/2)/most)
		bar := strings.Repeat("█", int(eighths/8)) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
		if colour {
			bar = "\x1b[36m" + bar + "\x1b[0m"
		}
		fmt.Fprintf(&chart, "%*s  %*s  %s\n", labelWidth, b.Label, digits, withCommas(b.Boards), bar)
	}
	if deepest := len(counts) - 1; total > 0 {
		fmt.Fprintf(&chart, "\ntotal %s boards, mean %.2f moves, deepest %d moves (%s of them)\n",
			withCommas(total), float64(moves)/float64(total), deepest, withCommas(counts[deepest]))
	}
	return chart.String()
}

func withCommas(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", withCommas(n/1000), n%1000)
}
