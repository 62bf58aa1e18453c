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
	b.atMost("--print path, in times of --print moves", costs[1].seconds/costs[0].seconds, "x", 100)
}

func tools(b *bench) {
	b.gen("in", boards, "")
	b.prepare(solve + "in -o out")
	costs := b.race(9, solve+"in", `exec "$BATCH" check in out`, `exec "$BATCH" validate -f boj11112 in`,
		`exec "$BATCH" gen -n 20000000`, `exec "$BATCH" gen -n 20000000 --solvable`)
	for i, name := range []string{"check", "validate", "gen", "gen --solvable"} {
		b.atMost(name+", in times of solve", costs[i+1].seconds/costs[0].seconds, "x", []float64{2, 2, 5, 5}[i])
	}
}

func scale(b *bench) {
	for _, c := range []struct {
		name, filter, args string
		count              int
	}{
		{"ordinary", "cat", "", boards / 5},
		{"all on one line", `tr '\n' ' '`, "", boards / 5},
		{"all invalid", "tr 8 7", "--keep-going", boards / 200},
	} {
		for name, count := range map[string]int{"small": c.count, "large": 10 * c.count} {
			b.prepare(fmt.Sprintf(`"$BATCH" gen -f boj1525 -n %d | %s > %s`, count, c.filter, name))
		}
		costs := b.raceTo(c.args != "", 3, solve+"-j2 small "+c.args, solve+"-j2 large "+c.args)
		b.atMost(c.name+": ten times the input, time", costs[1].seconds/costs[0].seconds, "x", 12)
		b.atMost(c.name+": ten times the input, memory added", costs[1].mib-costs[0].mib, "MiB", 4)
	}
	for _, c := range [][2]string{
		{"an endless token", solve + "/dev/zero"},
		{"endless titles", `yes a title | "$BATCH" solve`},
		{"a zstd window of 256 MiB", `printf '\050\265\057\375\000\220\001\000\000' | "$BATCH" solve`},
	} {
		refusal := b.raceTo(true, 3, c[1])[0]
		b.atMost("refusing "+c[0], refusal.seconds*1000, "ms", 1000)
		b.atMost("refusing "+c[0], refusal.mib, "MiB", 64)
	}
}

func table(b *bench) {
	b.gen("few", 100, "--size 3x4")
	for _, size := range []string{"3x4", "2x6"} {
		cold := solve + "--no-cache few --size " + size
		costs := b.race(3, cold+" -j1", cold)
		b.time(size+" from cold: one worker", costs[0])
		b.time(size+" from cold: all workers", costs[1])
		b.atMost(size+" from cold: peak memory", costs[1].mib, "MiB", 400)
	}
	b.prepare(`"$BATCH" cache build -q --size 3x4`)
	b.gen("many", boards/2, "--size 3x4")
	b.gen("nine", boards/2, "-f boj1525")
	costs := b.race(7, "exec cat cache/*.table", solve+"--size 3x4 few", solve+"--size 3x4 many", solve+"nine")
	b.time("3x4, warm cache: 100 boards", costs[1])
	b.atMost("the same, in times of cat on the table", costs[1].seconds/costs[0].seconds, "x", 3)
	b.time("3x4, warm cache: 10 million boards", costs[2])
	b.atMost("the same, loading aside, in times of boj1525", (costs[2].seconds-costs[1].seconds)/costs[3].seconds, "x", 30)
}

func fifteen(b *bench) {
	const count = 5000
	b.gen("few", 100, "--size 4x4 --solvable")
	b.gen("many", count, "--size 4x4 --solvable")
	b.gen("one", 1, "-f aoj-alds1-13 --size 4x4 --scramble 10")
	costs := b.race(3, solve+"--no-cache one", solve+"--no-cache few")
	b.time("small tables from cold: one easy board", costs[0])
	b.time("small tables from cold: 100 random solvable boards", costs[1])
	build := b.race(2, `rm -rf cache; exec "$BATCH" cache build -q --size 4x4`)[0]
	b.time("large tables: build", build)
	b.atMost("large tables: peak memory", build.mib, "MiB", 3072)
	costs = b.race(3, solve+"-j1 many", solve+"many", solve+"-j1 many --print path")
	for i, name := range []string{"one worker", "all workers", "one worker, with paths"} {
		b.show("random solvable boards: "+name, count/costs[i].seconds, "a second")
	}
}
