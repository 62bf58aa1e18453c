//go:build unix

package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Each of these is some functions, as pprof matches them.
const (
	byWorkers = `parallel\.\(\*run.*\)\.work$`
	// These run in turn or under a lock.
	reading  = `decode\.\(\*Input\)\.claim$|mem\.MapWindow$|unix\.Munmap$`
	ordering = `io\.\(\*streamReader\)\.scan$|io\.\(\*rowReader\)\.(cut|number)$|parallel\.\(\*Turn\)\.Pass$`
	writing  = `\.deliverInTurn$|\.passTurn$`
)

// cores finds the serial share of a large run in a profile. That is of one worker, who never waits.
func cores(b *bench) {
	b.prepare(fmt.Sprintf("go test -C '%s' -c -o \"$PWD/batch.test\" ./cmd/batch", must(os.Getwd())))
	for _, c := range []struct{ format, args string }{{"boj11112", ""}, {"boj1525", ""}, {"csv", "--add moves"}} {
		b.gen("in", 2*boards, "-f "+c.format)
		b.prepare("BATCH_BENCH_COMMAND='solve -q -j1 -o /dev/null in " + c.args + "' ./batch.test -test.run '^$' -test.bench Command -test.benchtime 40s -test.cpuprofile cpu")
		all := b.sampled(byWorkers)
		for _, part := range [][2]string{{"reading", reading}, {"ordering", ordering}, {"writing", writing}} {
			b.show(c.format+": serial in "+part[0], 100*b.sampled(part[1])/all, "%")
		}
		serial := b.sampled(reading+"|"+ordering+"|"+writing) / all
		b.atMost(c.format+": serial in all", 100*serial, "%", 2)
		for _, n := range []float64{16, 64} {
			b.show(fmt.Sprintf("%s: %g cores against one, by Amdahl's law", c.format, n), 1/(serial+(1-serial)/n), "x")
		}
	}
}

// sampled counts the samples of the profile that lie within some functions. It panics if there are none, as after a renaming.
func (b *bench) sampled(functions string) float64 {
	count := b.output("go tool pprof -top -sample_index samples -nodefraction 0 -focus '" + functions + `' cpu | sed -n 's/^Showing nodes accounting for \([1-9][0-9]*\),.*/\1/p'`)
	return must(strconv.ParseFloat(strings.TrimSpace(count), 64))
}
