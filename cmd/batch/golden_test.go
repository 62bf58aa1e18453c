package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"batch/internal/reference"
)

// goldenCase is one run on the files "in" and "out", and all that it gives.
type goldenCase struct {
	Args    []string
	In, Out string
	Status  int
	Stdout  string
	Stderr  *string // nil if any message will do
}

// The files and flags are odd on purpose: each reaches a condition that plain ones do not.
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
				got := s.batch("", c.Args...)
				want := result{c.Stdout, *cmp.Or(c.Stderr, &got.stderr), c.Status}
				if got != want {
					t.Errorf("batch %q on %q and %q\ngot  %#v\nwant %#v", c.Args, c.In, c.Out, got, want)
				}
			})
		}
	}
}
