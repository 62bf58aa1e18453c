//go:build unix

package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

func table(b *bench) {
	b.gen("few", 100, "--size 3x4")
	b.gen("enough", 20_000, "--size 3x4") // to repay the table
	for _, size := range []string{"3x4", "2x6"} {
		cold := solve + "--no-cache enough --size " + size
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
	b.atMost("the same, in times of boj1525", costs[2].seconds/costs[3].seconds, "x", 8)
	costs = b.race(5, solve+"--size 3x4 many", solve+"--size 3x4 many --keep-going", `exec "$BATCH" validate --size 3x4 many`)
	b.atMost("--keep-going, in times of that", costs[1].seconds/costs[0].seconds, "x", 1.3)
	b.atMost("validate, in times of that", costs[2].seconds/costs[0].seconds, "x", 1.3)
}

func fifteen(b *bench) {
	const count = 5000
	b.gen("few", 100, "--size 4x4 --solvable")
	b.gen("many", count, "--size 4x4 --solvable")
	b.gen("one", 1, "-f aoj-alds1-13 --size 4x4 --scramble 10")
	costs := b.race(3, solve+"--no-cache one", solve+"--no-cache few")
	b.time("no tables: one easy board", costs[0])
	b.time("small tables from cold: 100 random solvable boards", costs[1])
	b.gen("more", 2*count, "--size 4x4 --solvable")
	b.show("both from cold: 10,000 random solvable boards", b.race(2, "rm -rf cache; "+solve+"more")[0].seconds, "s")
	build := b.race(2, `rm -rf cache; exec "$BATCH" cache build -q --size 4x4`)[0]
	b.time("large tables: build", build)
	b.atMost("large tables: peak memory", build.mib, "MiB", 3072)
	costs = b.race(3, solve+"-j1 many", solve+"many", solve+"-j1 many --print path")
	for i, name := range []string{"one worker", "all workers", "one worker, with paths"} {
		b.show("random solvable boards: "+name, count/costs[i].seconds, "a second")
	}
}

// mixed times files whose rows differ in size, goal or length.
func mixed(b *bench) {
	b.prepare(`echo board,goal > pairs; for size in 3x4 2x6 2x7 4x4 3x6 4x5 4x6 5x5; do
		for seed in 1 2; do "$BATCH" gen -n 300 -f lines --size $size --scramble 14 --seed $seed -o $seed; done; paste -d, 1 2 >> pairs; done`)
	b.atMost("2,400 easy rows of eight sizes, each with its goal", b.race(5, solve+"--no-cache pairs")[0].seconds, "s", 1)

	b.gen("few", 100, "--size 4x4 --solvable -f lines")
	b.prepare(`cp few both; "$BATCH" gen -n 1000000 -f lines >> both`)
	costs := b.race(3, solve+"--no-cache few", solve+"--no-cache -f lines both")
	b.atMost("100 4x4 boards above a million 3x3, in times of those 100", costs[1].seconds/costs[0].seconds, "x", 1.5)

	const deepest = "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1"
	b.prepare(`"$BATCH" cache build -q --size 4x4; printf 'board,note\n` + deepest + `,\n' | tee short > long
		note=$(head -c 300000 /dev/zero | tr '\0' a); for row in $(seq 3000); do echo "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15,$note"; done >> long`)
	costs = b.race(3, solve+"--add moves,path short", solve+"--add moves,path long")
	b.atMost("3,000 rows of 300 KB behind a hard board: memory added", costs[1].mib-costs[0].mib, "MiB", 64)
}

func searched(b *bench) {
	for _, c := range []struct {
		size  string
		count int
	}{{"2x7", 2000}, {"3x5", 1000}, {"2x8", 200}, {"2x9", 20}, {"3x6", 20}, {"4x5", 10}} {
		b.gen("in", c.count, "--solvable --size "+c.size)
		build := b.race(1, `rm -rf cache; exec "$BATCH" cache build -q --size `+c.size)[0]
		b.show(c.size+": building the best tables", build.seconds, "s")
		b.show(c.size+": peak memory for that", build.mib, "MiB")
		run := b.race(1, solve+"--time-limit 0 in --size "+c.size)[0]
		b.show(fmt.Sprintf("%s: the mean of %d random boards", c.size, c.count), 1000*run.seconds/float64(c.count), "ms")
	}
	b.gen("hard", 1, "--solvable --size 5x5")
	b.atMost("tune on a random 5x5 board", b.race(1, `exec "$BATCH" tune hard 2>/dev/null`)[0].seconds, "s", 70)
}

func approximate(b *bench) {
	const count = 6
	for _, size := range []string{"5x5", "6x6", "7x7", "10x10"} {
		b.gen("in", count, "--solvable -f lines --size "+size)
		for _, effort := range []int{1, 3, 5} {
			run := b.race(1, fmt.Sprintf("%s--approximate --effort %d in -o out", solve, effort))[0]
			what, moves := fmt.Sprintf("%s, effort %d: ", size, effort), sum(b.output("cat out"))
			b.show(what+"moves", moves/count, "")
			b.show(what+"time for a board", 1000*run.seconds/count, "ms")
			if effort == 5 {
				b.atMost(what+"peak memory", run.mib, "MiB", 1024)
			}
			if effort == 5 && size == "10x10" {
				b.atMost(what+"in times of the Manhattan distance", moves/manhattan(b.output("cat in"), 10), "x", 2)
			}
		}
	}
	const fifteens = 5000
	b.gen("fifteens", fifteens, "--size 4x4 --solvable")
	b.prepare(`"$BATCH" cache build -q --size 4x4`)
	costs := b.race(3, solve+"--approximate --effort 1 in", solve+"fifteens")
	b.atMost("10x10 at effort 1, in times of an exact 4x4 board", costs[0].seconds/count/(costs[1].seconds/fifteens), "x", 200)
}

func sum(numbers string) (total float64) {
	for number := range strings.FieldsSeq(numbers) {
		total += must(strconv.ParseFloat(number, 64))
	}
	return total
}

// manhattan adds up how far the tiles of some square boards are from home.
func manhattan(boards string, side int) (total float64) {
	for i, word := range strings.Fields(boards) {
		if cell, home := i%(side*side), must(strconv.Atoi(word))-1; home >= 0 {
			total += math.Abs(float64(cell/side-home/side)) + math.Abs(float64(cell%side-home%side))
		}
	}
	return total
}
