package io

import (
	"context"
	"strings"

	"batch/internal/format"
	"batch/internal/puzzle"
)

// OpenArgument opens text from the command line that holds exactly one case.
// Without a size, a square number of cells makes a square board.
func OpenArgument(text, name string, o Options) (*Source, error) {
	o.single, o.Verbatim = true, true
	if !o.Shape.Known() {
		tokens := strings.FieldsFunc(text, func(r rune) bool { return classOfRune(r) == separator })
		for side := puzzle.MinSide; side <= puzzle.MaxSide; side++ {
			shape, cells := puzzle.Square(side), len(tokens)
			if shape.OneDigit() {
				cells = len(strings.Join(tokens, ""))
			}
			if cells == shape.Cells()*o.Format.BoardsPerCase() {
				o.Shape = shape
			}
		}
	}
	return Open(strings.NewReader(text), name, o)
}

// ParseBoard reads one board, of the given size if that is known.
func ParseBoard(text, name string, shape puzzle.Shape) (puzzle.Board, puzzle.Shape, error) {
	auto, _ := format.Named(format.Auto)
	source, err := OpenArgument(text, name, Options{Format: auto, Shape: shape})
	if err != nil {
		return nil, shape, err
	}
	board := make(puzzle.Board, source.Shape.Cells())
	err = source.Run(context.Background(), Job{Workers: 1, Deliver: func(batches []Batch, _ []byte) error {
		batches[0].Get(board, 0)
		return nil
	}})
	return board, source.Shape, err
}
