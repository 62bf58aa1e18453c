package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"batch/internal/reference"
)

// goldenCase is one run on the files "in" and "out", and all that it gives.
type goldenCase struct {
	Args           []string
	In, Out        string
	Status         int
	Stdout, Stderr string
}

// The files are odd on purpose: each reaches a condition of reading or judging that plain files do not.
func TestGoldenCases(t *testing.T) {
	for _, name := range list(testdata + "/golden") {
		for i, line := range strings.Split(strings.TrimSpace(readFile(testdata, "golden", name)), "\n") {
			t.Run(fmt.Sprintf("%s:%d", name, i+1), func(t *testing.T) {
				t.Parallel()
				var c goldenCase
				reference.Check(json.Unmarshal([]byte(line), &c))
				s := newSandbox(t)
				s.write("in", c.In)
				s.write("out", c.Out)
				if got, want := s.batch("", c.Args...), (result{c.Stdout, c.Stderr, c.Status}); got != want {
					t.Errorf("batch %q on %q and %q\ngot  %#v\nwant %#v", c.Args, c.In, c.Out, got, want)
				}
			})
		}
	}
}
