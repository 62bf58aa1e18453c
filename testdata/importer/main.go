// Command importer uses package tiles from another module, with hundreds of goroutines on one solver.
package main

import (
	"context"
	"log"
	"sync"

	"example.org/owner/batch/tiles"
)

var fewestMoves = map[string]int{
	"867254301":                             31,
	"213456780":                             -1,
	"0 5 3 2 1/9 4 8 7 6":                   55,
	"1 3 2 4 5 6 7 8 9 10 11 12 13 15 14 0": 28,
}

func main() {
	solver, err := tiles.NewSolver(tiles.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer solver.Close()
	var group sync.WaitGroup
	for range 150 {
		for text, want := range fewestMoves {
			group.Go(func() {
				board, err := tiles.Parse(text)
				if err != nil {
					log.Fatal(err)
				}
				if got, err := solver.Solve(context.Background(), board); err != nil || got.Moves != want {
					log.Fatalf("%v: %+v, %v; want %d moves", board, got, err, want)
				}
			})
		}
	}
	group.Wait()
}
