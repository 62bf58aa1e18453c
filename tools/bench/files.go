//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// files times folders of files that each hold one board.
func files(b *bench) {
	const few, many = 20_000, 200_000
	b.tree("few", few)
	b.tree("many", many)
	costs := b.race(5, "cd few && cat */*.in", solve+"few", solve+"many")
	b.time("20,000 files", costs[1])
	b.atMost("20,000 files, in times of cat", costs[1].seconds/costs[0].seconds, "x", 2.5)
	b.atMost("200,000 files, in times of 20,000", costs[2].seconds/costs[1].seconds, "x", 12)
	b.atMost("200,000 files: peak memory", costs[2].mib, "MiB", 128)

	copied, answered := math.Inf(1), math.Inf(1)
	for range 3 {
		copied = min(copied, b.fill("cp -r few out").seconds)
		answered = min(answered, b.fill(`"$BATCH" solve few --output-dir out`).seconds)
	}
	b.atMost("20,000 outputs, in times of cp -r, each with a sync", answered/copied, "x", 3)
	all := b.fill(`"$BATCH" solve many --output-dir out --json report`)
	b.atMost("200,000 outputs and a report, in times of 20,000", all.seconds/answered, "x", 13)
	b.atMost("200,000 outputs and a report: peak memory", all.mib, "MiB", 128)
	b.time("--update on those, with nothing to do", b.race(3, solve+"many --output-dir out --update")[0])
}

// tree writes so many files, a thousand to a folder.
func (b *bench) tree(dir string, count int) {
	b.gen("boards", count, "-f boj1525")
	lines := strings.SplitAfter(b.output("grep . boards"), "\n")
	for i := range count {
		path := filepath.Join(b.dir, dir, fmt.Sprintf("%03d/%06d.in", i/1000, i))
		check(os.MkdirAll(filepath.Dir(path), 0o777))
		check(os.WriteFile(path, []byte(strings.Join(lines[3*i:][:3], "")), 0o666))
	}
}

// fill times a command that makes the folder out, until that is on the disk.
func (b *bench) fill(command string) cost {
	b.prepare("rm -rf out; sync")
	return b.sh(command+" && sync", false)
}
