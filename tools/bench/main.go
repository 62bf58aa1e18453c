//go:build unix

// Command bench times whole runs of batch, for docs/performance.md.
//
// Usage: bench BATCH [GROUP...]
//
// It makes its own inputs. Commands that are compared take turns, and each keeps
// its best time, so that a noisy machine disturbs their ratio little. It exits 1
// if a figure misses its target.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

var groups = []struct {
	name string
	run  func(*bench)
}{
	{"stream", stream}, {"cores", cores}, {"spelling", spelling}, {"rows", rows}, {"tools", tools}, {"scale", scale}, {"files", files}, {"table", table},
	{"fifteen", fifteen}, {"mixed", mixed}, {"searched", searched}, {"approximate", approximate}, {"baselines", baselines},
}

type bench struct {
	dir    string
	missed int
}

func main() {
	log.SetFlags(0)
	if len(os.Args) == 3 && os.Args[1] == "-unpack" {
		unpack(os.Args[2])
		return
	}
	if len(os.Args) < 2 {
		log.Fatal("usage: bench BATCH [GROUP...]")
	}
	check(os.Setenv("BATCH", must(filepath.Abs(os.Args[1]))))
	check(os.Setenv("SELF", must(os.Executable())))
	missed := 0
	for _, group := range groups {
		if len(os.Args) == 2 || slices.Contains(os.Args[2:], group.name) {
			fmt.Printf("\n%s (%d CPUs)\n", group.name, runtime.GOMAXPROCS(0))
			missed += runGroup(group.run)
		}
	}
	if missed > 0 {
		log.Fatalf("%d targets missed", missed)
	}
}

func runGroup(run func(*bench)) (missed int) {
	b := &bench{dir: must(os.MkdirTemp("", "batch-bench"))}
	defer func() { check(os.RemoveAll(b.dir)) }()
	check(os.Setenv("BATCH_CACHE_DIR", filepath.Join(b.dir, "cache")))
	run(b)
	return b.missed
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// unpack only decompresses a file, with the library that batch uses.
func unpack(path string) {
	var reader io.Reader = bufio.NewReaderSize(must(os.Open(path)), 64<<10)
	if filepath.Ext(path) == ".gz" {
		reader = must(gzip.NewReader(reader))
	} else {
		reader = must(zstd.NewReader(reader, zstd.WithDecoderConcurrency(1)))
	}
	must(io.Copy(io.Discard, reader))
}

// cost is the best time and the worst memory of some runs.
type cost struct{ seconds, mib float64 }

// sh runs a shell command with its output discarded. If bad is set, it must fail, with status 1 or 3.
func (b *bench) sh(command string, bad bool) cost {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = b.dir
	if !bad {
		cmd.Stderr = os.Stderr
	}
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if status := cmd.ProcessState.ExitCode(); bad && status != 1 && status != 3 || !bad && err != nil {
		panic(fmt.Sprint(command, ": ", cmd.ProcessState))
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	mib := float64(usage.Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		mib /= 1024
	}
	return cost{took.Seconds(), mib}
}

func (b *bench) prepare(command string) { b.sh(command, false) }

func (b *bench) race(rounds int, commands ...string) []cost {
	return b.raceTo(false, rounds, commands...)
}

func (b *bench) raceTo(bad bool, rounds int, commands ...string) []cost {
	b.prepare("sync") // or writing the inputs out would compete
	costs := slices.Repeat([]cost{{seconds: math.Inf(1)}}, len(commands))
	for range rounds {
		for i, command := range commands {
			c := b.sh(command, bad)
			costs[i] = cost{min(costs[i].seconds, c.seconds), max(costs[i].mib, c.mib)}
		}
	}
	return costs
}

// output returns what a shell command prints.
func (b *bench) output(command string) string {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Stderr = b.dir, os.Stderr
	return string(must(cmd.Output()))
}

func (b *bench) size(name string) float64 {
	return float64(must(os.Stat(filepath.Join(b.dir, name))).Size())
}

func (b *bench) show(what string, figure float64, unit string) {
	fmt.Printf("  %-62s %9.2f %s\n", what, figure, unit)
}

func (b *bench) time(what string, c cost) { b.show(what, c.seconds*1000, "ms") }

func (b *bench) atMost(what string, figure float64, unit string, most float64) {
	unit += fmt.Sprintf("  (at most %g)", most)
	if figure > most {
		unit += "  MISSED"
		b.missed++
	}
	b.show(what, figure, unit)
}
