// Package format describes the judges' formats as rows of data, and words answers.
//
// A row says what a reader may assume (size, goal, header), the one Layout that
// gen writes and validate demands, and the Wording of an answer. Reading itself
// is equally tolerant in every format, and lives in package io. The formats
// of Rows are no judge's, and are described the same way.
package format

import "batch/internal/puzzle"

// Header is what a number above the boards means.
type Header uint8

// The kinds of header.
const (
	NoHeader Header = iota
	Count           // the number of boards
	Side            // the side of the one square board below it
)

// PathRule is what a judge demands of a path, beyond reaching the goal.
type PathRule uint8

// The rules for paths.
const (
	AnyShortest PathRule = iota
	AnyLength
	ShortOrShortest // at most ShortPath moves, or shortest
	FirstShortest   // in alphabetical order
)

// ShortPath is the length that ShortOrShortest always allows.
const ShortPath = 50

// Rows names a format in which each board is a row. The others are streams of cells.
type Rows string

// The formats of rows.
const (
	CSVRows  Rows = "csv"
	JSONRows Rows = "jsonl"
	LineRows Rows = "lines"
)

// Format is one judge's conventions.
type Format struct {
	Name  string
	About string

	Shape  puzzle.Shape // unknown if the input decides
	Goal   puzzle.Goal
	Header Header
	Rows   Rows
	// InList rows are the elements of one JSON document.
	InList bool
	// Paired cases are a board and its goal. Serial lines may start with a
	// number. With Comments, # starts one and is no blank.
	Paired, Serial, Comments bool

	Layout  Layout
	Wording Wording
	Paths   PathRule

	// The judge promises solvable boards, or ones this many moves from the goal at 4x4.
	Solvable bool
	Scramble int
	// OneBoard says that the judge gives a program only one in each run.
	OneBoard bool
}

// The names of the format that assumes nothing, and of the one whose rows are in a list.
const (
	Auto         = "auto"
	JSONDocument = "json"
)

// All returns the formats, Auto first.
func All() []Format {
	three, four := puzzle.Square(3), puzzle.Square(4)
	var (
		rows       = Layout{CellGap: " ", RowGap: "\n", Close: "\n", Blank: '0'}
		partedRows = Layout{Open: "\n", CellGap: " ", RowGap: "\n", Close: "\n", Blank: '0'}
		hashRows   = Layout{Open: "\n", RowGap: "\n", Close: "\n", MayEnd: "\n", Blank: '#'}
		line       = Layout{CellGap: " ", RowGap: " ", Close: "\n", Blank: '0'}
		xLine      = Layout{CellGap: " ", RowGap: " ", Close: "\n", Blank: 'x'}
		partedLine = Layout{Open: "\n", CellGap: " ", RowGap: " ", Close: "\n", Blank: 'x'}
		slashLine  = Layout{CellGap: " ", RowGap: " ", OblongRowGap: "/", Close: "\n", Blank: '0'}
		objects    = Layout{Open: `{"board":[[`, CellGap: ",", RowGap: "],[", Close: "]]}\n", Blank: '0'}
		lists      = Layout{Open: "[[", CellGap: ",", RowGap: "],[", Close: "]]\n", Blank: '0'}

		moves = Wording{Print: Moves, Unsolvable: "-1"}
		path  = Wording{Print: Path, Unsolvable: "unsolvable"}
	)
	return []Format{
		{Name: Auto, About: "any of the layouts below, with or without a count", Layout: rows, Wording: moves},
		{
			Name: "boj11112", About: "Baekjoon 11112", Shape: three, Header: Count,
			Layout: hashRows, Wording: Wording{Print: Moves, Unsolvable: "impossible"},
		},
		{Name: "boj1525", About: "Baekjoon 1525", Shape: three, Layout: rows, Wording: moves, OneBoard: true},
		{Name: "hdu1043", About: "HDU 1043", Shape: three, Layout: xLine, Wording: path, Paths: AnyLength},
		{Name: "poj1077", About: "POJ 1077", Shape: three, Layout: xLine, Wording: path, Paths: AnyLength, OneBoard: true},
		{Name: "acwing845", About: "AcWing 845", Shape: three, Layout: xLine, Wording: moves, OneBoard: true},
		{
			Name: "uva652", About: "UVa 652", Shape: three, Header: Count, Layout: partedLine,
			Wording: Wording{Print: Path, Parted: true, Unsolvable: "unsolvable"}, Paths: AnyLength,
		},
		{
			Name: "hdu3567", About: "HDU 3567", Shape: three, Header: Count, Paired: true, Solvable: true,
			Layout:  Layout{Close: "\n", Blank: 'X'},
			Wording: Wording{Print: MovesAndPath, Numbered: true, Unsolvable: "-1"}, Paths: FirstShortest,
		},
		{
			Name: "lightoj1139", About: "LightOJ 1139", Shape: three, Header: Count, Layout: partedRows,
			Wording: Wording{Print: Moves, Numbered: true, Unsolvable: "impossible"},
		},
		{
			Name: "luogu1379", About: "Luogu P1379", Shape: three, Goal: puzzle.Goal{Name: puzzle.Snail},
			Layout: Layout{Close: "\n", Blank: '0'}, Wording: moves, Solvable: true, OneBoard: true,
		},
		{Name: "leetcode773", About: "LeetCode 773", Shape: puzzle.Shape{Rows: 2, Cols: 3}, Layout: lists, Wording: moves, OneBoard: true},
		{Name: "aoj-alds1-13", About: "AOJ ALDS1_13_B and C", Layout: rows, Wording: moves, Solvable: true, Scramble: 45, OneBoard: true},
		{
			Name: "uva10181", About: "UVa 10181", Shape: four, Header: Count, Layout: rows, Scramble: 45,
			Wording: Wording{Print: Path, Capitals: true, Unsolvable: "This puzzle is not solvable."}, Paths: ShortOrShortest,
		},
		{
			Name: "korf", About: "Korf's 100 instances", Shape: four, Goal: puzzle.Goal{Name: puzzle.BlankFirst},
			Serial: true, Layout: line, Wording: moves, Solvable: true,
		},
		{Name: "princeton", About: "Princeton's 8 Puzzle assignment", Header: Side, Layout: rows, Wording: moves, OneBoard: true},
		{
			Name: "npuzzle42", About: "the 42 school's n-puzzle", Goal: puzzle.Goal{Name: puzzle.Snail},
			Header: Side, Comments: true, Layout: rows, Wording: moves, OneBoard: true,
		},
		{Name: string(CSVRows), About: "a table with a board in each row", Rows: CSVRows, Layout: slashLine, Wording: moves},
		{Name: string(JSONRows), About: "a JSON object with a board on each line", Rows: JSONRows, Layout: objects, Wording: moves},
		{Name: JSONDocument, About: "a JSON list of boards, or of objects with a board", Rows: JSONRows, InList: true, Layout: objects, Wording: moves},
		{Name: string(LineRows), About: "one board on each line, and nothing else", Rows: LineRows, Layout: slashLine, Wording: moves},
	}
}

// Names lists the formats' names.
func Names() []string {
	var names []string
	for _, f := range All() {
		names = append(names, f.Name)
	}
	return names
}

// Named finds a format.
func Named(name string) (Format, bool) {
	for _, f := range All() {
		if f.Name == name {
			return f, true
		}
	}
	return Format{}, false
}

// ForWriting resolves Auto to the format that gen writes at a size.
func (f Format) ForWriting(shape puzzle.Shape) Format {
	if f.Name == Auto && shape == puzzle.Square(3) {
		f, _ = Named("boj11112")
	}
	return f
}

// BoardsPerCase is 2 where each board has its own goal, and otherwise 1.
func (f *Format) BoardsPerCase() int {
	if f.Paired {
		return 2
	}
	return 1
}

// WordingFor returns how answers are worded, given any Print and whether the
// file's first board has # for its blank.
func (f *Format) WordingFor(override Print, hashBlank bool) Wording {
	w := f.Wording
	if f.Name == Auto && hashBlank {
		w.Unsolvable = "impossible"
	}
	if override != "" {
		w = Wording{Print: override, Unsolvable: w.Unsolvable}
	}
	return w
}
