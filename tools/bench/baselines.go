//go:build unix

package main

import (
	"embed"
	"os"
)

//go:embed baselines/*.c
var sources embed.FS

// against races commands with a baseline, whose answers they must give, and shows how many times as fast they are.
func (b *bench) against(rounds int, baseline string, namesAndCommands ...string) {
	commands := []string{baseline}
	for i := 1; i < len(namesAndCommands); i += 2 {
		commands = append(commands, namesAndCommands[i])
	}
	want := b.output("(" + baseline + ") | cksum")
	for _, command := range commands[1:] {
		if b.output("("+command+") | cksum") != want {
			panic(command + ": the answers differ from the baseline's")
		}
	}
	costs := b.race(rounds, commands...)
	for i, own := range costs[1:] {
		b.show(namesAndCommands[2*i], costs[0].seconds/own.seconds, "x")
	}
}

func baselines(b *bench) {
	check(os.CopyFS(b.dir, sources))
	b.prepare(`for name in tuned queue_bfs pdb78; do ${CC:-cc} -O3 -march=native -o $name baselines/$name.c; done`)
	for _, c := range [][2]string{{"boj11112", "hash"}, {"boj1525", "grid"}} {
		b.gen("in", 2*boards, "-f "+c[0])
		b.against(5, "exec ./tuned "+c[1]+" < in",
			c[0]+", against tuned.c: one worker", solve+"-j1 in",
			c[0]+": all workers", solve+"in",
			c[0]+": portable kernels, one worker", "BATCH_SIMD=off "+solve+"-j1 in",
			c[0]+": through a pipe", `cat in | "$BATCH" solve`)
	}
	b.gen("in", 100, "")
	b.against(40, "exec ./tuned hash < in", "100 boards, whole process", solve+"in")
	b.gen("in", 100_000, "--size 3x4")
	b.against(1, "exec ./queue_bfs 3 4 < in", "3x4 from cold, against queue_bfs.c", solve+"--no-cache --size 3x4 in")
	b.gen("in", 5000, "--size 4x4")
	b.prepare(`"$BATCH" cache build -q --size 4x4`)
	b.against(1, "exec ./pdb78 pdb78.table < in", "4x4 on one worker, against pdb78.c", solve+"-j1 in")
}
