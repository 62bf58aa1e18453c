package console

import (
	"fmt"
	"time"
)

// ProgressLine words work of which done units took elapsed. A total of 0 is unknown.
func ProgressLine(what, unit string, done, total int64, elapsed time.Duration) string {
	return fmt.Sprintf("%s: %s %s, %s", what, Abbreviate(float64(done)), unit, Pace(done, total, elapsed))
}

// Pace words the rate of such work, and how much of it is left.
func Pace(done, total int64, elapsed time.Duration) string {
	rate := float64(done) / elapsed.Seconds()
	line := Abbreviate(rate) + "/s"
	if total > 0 && done > 0 {
		const longest = 1e9 // seconds
		left := time.Duration(min(float64(max(0, total-done))/rate, longest) * float64(time.Second))
		line += fmt.Sprintf(", %.0f%%, %v left", 100*min(1, float64(done)/float64(total)), left.Round(time.Second))
	}
	return line
}

// Abbreviate writes a number to three figures.
func Abbreviate(n float64) string {
	for _, unit := range []string{"", "k", "M", "G"} {
		if n < 999.5 {
			return fmt.Sprintf("%.3g%s", n, unit)
		}
		n /= 1000
	}
	return fmt.Sprintf("%.0fT", n)
}

// Milliseconds writes a time.
func Milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
