//go:build unix

package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

const (
	boards = 20_000_000
	solve  = `exec "$BATCH" solve -q `
)

func (b *bench) gen(name string, count int, args string) {
	b.prepare(fmt.Sprintf(`"$BATCH" gen -n %d %s -o %s`, count, args, name))
}

// roughen copies a file with one in eight of its separators doubled.
func (b *bench) roughen(from, to string) {
	in, out := must(os.Open(filepath.Join(b.dir, from))), must(os.Create(filepath.Join(b.dir, to)))
	reader, writer, random := bufio.NewReader(in), bufio.NewWriter(out), rand.New(rand.NewPCG(1, 1))
	for c, err := reader.ReadByte(); err == nil; c, err = reader.ReadByte() {
		if check(writer.WriteByte(c)); c <= ' ' && random.IntN(8) == 0 {
			check(writer.WriteByte(c))
		}
	}
	check(writer.Flush())
	check(out.Close())
	check(in.Close())
}

func stream(b *bench) {
	for _, format := range []string{"boj11112", "boj1525"} {
		b.gen("in", boards, "-f "+format)
		names := []string{"cat", "wc -l", "one worker", "all workers", "portable kernels, one worker", "through a pipe", "to a file"}
		costs := b.race(7, "exec cat in", "exec wc -l in", solve+"-j1 in", solve+"in", "BATCH_SIMD=off "+solve+"-j1 in",
			`cat in | "$BATCH" solve`, "rm -f out; "+solve+"in > out")
		for i, name := range names {
			b.time(format+", 20 million boards: "+name, costs[i])
		}
		b.show(format+": all workers, in times of wc -l", costs[3].seconds/costs[1].seconds, "x")
		b.atMost(format+": peak memory, two workers", b.race(1, solve+"-j2 in")[0].mib, "MiB", 32)
	}
	b.roughen("in", "rough")
	b.time("irregular spacing, 20 million boards: all workers", b.race(5, solve+"rough")[0])
	b.gen("small", 100, "")
	b.time("100 boards, whole process", b.race(100, solve+"small")[0])
}

func spelling(b *bench) {
	b.gen("in", boards, "-f boj1525")
	for _, c := range []struct{ name, make, args string }{
		{"CRLF", `awk '{ printf "%s\r\n", $0 }' in`, ""},
		{"comma-separated", `"$BATCH" gen -n 20000000 -f acwing845 | tr ' x' ,0`, ""},
		{"x lines", `"$BATCH" gen -n 20000000 -f acwing845`, ""},
		{"nine-digit lines", `"$BATCH" gen -n 20000000 -f acwing845 | tr -d ' ' | tr x 0`, ""},
		{"another goal", "cat in", "--goal 870654321"},
	} {
		b.prepare(c.make + " > other")
		b.prepare("cat in > base") // written the same way, since that decides how fast the page cache is read
		costs := b.race(9, solve+"base", solve+"other "+c.args)
		perBoard := costs[1].seconds / costs[0].seconds
		b.atMost(c.name+", in times of boj1525", min(perBoard, perBoard*b.size("in")/b.size("other")), "x", 1.3)
	}
	for _, name := range []string{"in.gz", "in.zst"} {
		b.gen(name, boards/4, "-f boj1525")
		costs := b.race(5, `exec "$SELF" -unpack `+name, solve+name)
		b.atMost(name+", in times of decompressing alone", costs[1].seconds/costs[0].seconds, "x", 1.3)
	}
	costs := b.race(3, solve+"--print moves in", solve+"--print path in")
	b.atMost("--print path, in times of --print moves", costs[1].seconds/costs[0].seconds, "x", 6)

	// A pair is two boards.
	b.gen("pairs", boards/2, "-f hdu3567")
	b.prepare(`"$BATCH" gen -n 20000000 -f acwing845 | tr x 0 | awk '{ print NR, $0 }' > serials`)
	costs = b.race(5, solve+"in", solve+"pairs -f hdu3567 --print moves", solve+"serials -f korf --size 3x3")
	b.atMost("hdu3567, in times of boj1525 for a board", costs[1].seconds/costs[0].seconds, "x", 5)
	b.atMost("korf's serial numbers, likewise", costs[2].seconds/costs[0].seconds, "x", 5)
}

func rows(b *bench) {
	for _, c := range []struct{ name, row, cut string }{
		{"CSV", `NR == 1 { print "id,board,source" } { print NR "," $0 "," substr("contest archive", 1, 3 + NR * NR % 13) }`, "cut -d, -f2"},
		{"JSON Lines", `{ gsub(" ", ", "); print "{\"id\": " NR ", \"board\": [" $0 "], \"source\": \"web\"}" }`, "cut -d: -f3"},
	} {
		b.prepare(`"$BATCH" gen -n 10000000 -f lines | awk '` + c.row + `' > large; head -n 1000000 large > small`)
		add := solve + "--add moves "
		costs := b.race(5, add+"large", "exec "+c.cut+" large", "exec wc -l large", add+"small")
		b.time(c.name+", 10 million rows: --add moves", costs[0])
		b.atMost(c.name+": in times of cut", costs[0].seconds/costs[1].seconds, "x", 0.5)
		b.show(c.name+": in times of wc -l", costs[0].seconds/costs[2].seconds, "x")
		b.atMost(c.name+": ten times the rows, time", costs[0].seconds/costs[3].seconds, "x", 12)
		b.atMost(c.name+": ten times the rows, memory added", costs[0].mib-costs[3].mib, "MiB", 4)
	}
}

func tools(b *bench) {
	b.gen("in", boards, "")
	b.prepare(solve + "in -o out")
	costs := b.race(9, solve+"in", `exec "$BATCH" check in out`, `exec "$BATCH" validate -f boj11112 in`,
		`exec "$BATCH" gen -n 20000000`, `exec "$BATCH" gen -n 20000000 --solvable`)
	for i, name := range []string{"check", "validate", "gen", "gen --solvable"} {
		b.atMost(name+", in times of solve", costs[i+1].seconds/costs[0].seconds, "x", []float64{2, 2, 5, 5}[i])
	}
	costs = b.race(5, solve+"in", `exec "$BATCH" check --lines in out`)
	b.atMost("check --lines, in times of solve", costs[1].seconds/costs[0].seconds, "x", 3)

	b.prepare(`"$BATCH" gen -n 3000000 -f csv > bare; ` + solve + "bare --add reply=path -o replies")
	costs = b.race(5, solve+"--add path replies", `exec "$BATCH" check replies --answer-column reply --print path --add verdict 2>/dev/null`)
	b.atMost("check --add verdict, in times of solve --add path", costs[1].seconds/costs[0].seconds, "x", 2)

	for _, c := range [][2]string{{"3x3", "300000"}, {"3x4", "3000000"}, {"4x4", "3000000"}} {
		generate := `exec "$BATCH" gen --size ` + c[0] + " -n " + c[1]
		costs = b.race(5, generate, generate+" --unique")
		b.atMost("gen --unique at "+c[0]+", in times of gen", costs[1].seconds/costs[0].seconds, "x", 5)
	}
	b.atMost("gen --unique at 4x4: memory for a board", (costs[1].mib-costs[0].mib)*(1<<20)/3e6, "bytes", 48)

	costs = b.race(5, `exec "$BATCH" gen --suite hundreds`, `exec "$BATCH" gen --suite ones -f boj1525`)
	b.atMost("gen --suite, in the slower of the two judge formats", max(costs[0].seconds, costs[1].seconds), "s", 1)
	b.prepare(`mkdir same; for i in $(seq 100); do echo 413726058 > same/$i.in; done`)
	b.show("check --run, for each run", b.race(5, `exec "$BATCH" check same --run 'echo 6'`)[0].seconds*1000/100, "ms")
}

func scale(b *bench) {
	for _, c := range []struct {
		name, filter, args string
		count              int // the valid files are all large enough for long blocks
	}{
		{"ordinary", "cat", "", boards * 3 / 10},
		{"all on one line", `tr '\n' ' '`, "", boards * 3 / 10},
		{"all invalid", "tr 8 7", "--keep-going", boards / 200},
	} {
		for name, count := range map[string]int{"small": c.count, "large": 10 * c.count} {
			b.prepare(fmt.Sprintf(`"$BATCH" gen -f boj1525 -n %d | %s > %s`, count, c.filter, name))
		}
		costs := b.raceTo(c.args != "", 3, solve+"-j2 small "+c.args, solve+"-j2 large "+c.args)
		b.atMost(c.name+": ten times the input, time", costs[1].seconds/costs[0].seconds, "x", 12)
		b.atMost(c.name+": ten times the input, memory added", costs[1].mib-costs[0].mib, "MiB", 4)
	}
	for name, count := range map[string]int{"small": 20_000, "large": 200_000} {
		b.gen(name, count, "")
		b.prepare(fmt.Sprintf("yes 99 | head -n %d > %s.out", count, name))
	}
	wrong := `exec "$BATCH" check --max-errors 1000000 `
	costs := b.raceTo(true, 3, wrong+"small small.out", wrong+"large large.out")
	b.atMost("ten times the mismatches shown, time", costs[1].seconds/costs[0].seconds, "x", 12)

	// The first input is bad, so these end once all outputs are planned.
	for name, count := range map[string]int{"few": 3000, "many": 30_000} {
		b.prepare(fmt.Sprintf("mkdir %s; cd %[1]s; seq -f %%g.in %d | xargs touch; seq -f %%g.ans %[2]d | xargs touch", name, count))
	}
	costs = b.raceTo(true, 3, "cd few; "+solve+"--output-dir . *.in", "cd many; "+solve+"--output-dir . *.in")
	b.atMost("ten times the files of --output-dir, time to start", costs[1].seconds/costs[0].seconds, "x", 15)

	b.prepare(`"$BATCH" gen -n 20000 --size 10x10 | tr ' ' '\n' | sed 's/^99$/98/' > bad`)
	bad := b.raceTo(true, 3, solve+"--size 10x10 --keep-going bad")[0]
	b.atMost("bad 10x10 boards, a cell a line: time for a megabyte", 1000*bad.seconds/(b.size("bad")/1e6), "ms", 500)

	for _, c := range [][2]string{
		{"an endless row", `(echo id,board; echo 1,413726058; tr '\0' a < /dev/zero) | "$BATCH" solve`},
		{"endless nesting", `(echo '{"board":"413726058"}'; printf '{"a":'; tr '\0' '[' < /dev/zero) | "$BATCH" solve`},
		{"an endless token", solve + "/dev/zero"},
		{"endless titles", `yes a title | "$BATCH" solve`},
		{"a zstd window of 256 MiB", `printf '\050\265\057\375\000\220\001\000\000' | "$BATCH" solve`},
	} {
		refusal := b.raceTo(true, 3, c[1])[0]
		b.atMost("refusing "+c[0], refusal.seconds*1000, "ms", 1000)
		b.atMost("refusing "+c[0], refusal.mib, "MiB", 64)
	}
}
