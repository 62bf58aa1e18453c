package main

import (
	"fmt"
	"time"
)

// stats is what --stats reports.
type stats struct {
	start                     time.Time
	boards, unsolvable, bytes int64
	solves                    bool // unsolvable boards were counted
}

func (s *session) reportStats() {
	if !s.Bool("stats") {
		return
	}
	total, tables := time.Since(s.stats.start), s.engine.TableTime()
	row := func(name string, value any) { s.out.line(fmt.Sprintf("%-12s %v", name, value)) }
	row("boards", s.stats.boards)
	if s.stats.solves {
		row("unsolvable", s.stats.unsolvable)
	}
	row("bytes", s.stats.bytes)
	row("workers", s.config.Workers)
	row("kernel", s.config.Kernel)
	row("search", milliseconds(tables))
	row("streaming", milliseconds(total-tables))
	row("total", milliseconds(total))
	row("boards/s", fmt.Sprintf("%.0f", float64(s.stats.boards)/max(total.Seconds(), 1e-6)))
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
