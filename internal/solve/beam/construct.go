package beam

import (
	"slices"

	"batch/internal/puzzle"
)

// placeTopRow returns the blank's way to put the top row in place, tile by tile. The
// goal's blank must not be in that row. A 2x2 board is solved whole.
func placeTopRow(shape puzzle.Shape, b, goal puzzle.Board) []uint8 {
	m := mover{neighbours: shape.Neighbours(), board: slices.Clone(b), goal: goal}
	if shape.Rows == 2 {
		m.bringHome(goal[0], goal[1])
		return m.route
	}
	last := shape.Cols - 1
	for cell := range last {
		m.bringHome(goal[cell])
		m.locked[cell] = true
	}
	if m.board[last] == goal[last] {
		return m.route
	}
	// The last tile cannot get in without moving its neighbour, so the two turn
	// together in the corner's three rows and two columns.
	inCorner := func(cell uint8) bool { return int(cell)/shape.Cols < 3 && int(cell)%shape.Cols >= last-1 }
	m.moveUntil([]uint8{goal[last]}, func(p places) bool { return inCorner(p.blank) && inCorner(p.tiles[0]) })
	for cell := range b {
		m.locked[cell] = !inCorner(uint8(cell))
	}
	m.bringHome(goal[last-1], goal[last])
	return m.route
}

// mover moves one or two tiles at a time, and cares nothing for those that are not locked.
type mover struct {
	neighbours  [][puzzle.Moves]int8
	board, goal puzzle.Board
	locked      [puzzle.MaxCells]bool
	route       []uint8
}

// places is the cells of the blank and of the tiles that are being moved.
type places struct {
	blank uint8
	tiles [2]uint8
}

func placesOf(b puzzle.Board, tiles []uint8) places {
	const nowhere = 0xff
	p := places{uint8(b.Blank()), [2]uint8{nowhere, nowhere}}
	for i, tile := range tiles {
		p.tiles[i] = uint8(slices.Index(b, tile))
	}
	return p
}

func (p places) slide(to uint8) places {
	if i := slices.Index(p.tiles[:], to); i >= 0 {
		p.tiles[i] = p.blank
	}
	p.blank = to
	return p
}

func (m *mover) bringHome(tiles ...uint8) {
	home := placesOf(m.goal, tiles)
	endsPuzzle := len(m.board) == 4
	m.moveUntil(tiles, func(p places) bool { return p.tiles == home.tiles && (!endsPuzzle || p.blank == home.blank) })
}

// moveUntil makes the fewest moves that satisfy done, which some must.
func (m *mover) moveUntil(tiles []uint8, done func(places) bool) {
	start := placesOf(m.board, tiles)
	parent := map[places]places{start: start}
	queue := []places{start}
	for ; !done(queue[0]); queue = queue[1:] {
		for _, to := range m.neighbours[queue[0].blank] {
			if to == puzzle.NoCell || m.locked[to] {
				continue
			}
			next := queue[0].slide(uint8(to))
			if _, seen := parent[next]; !seen {
				parent[next] = queue[0]
				queue = append(queue, next)
			}
		}
	}
	var cells []uint8
	for p := queue[0]; p != start; p = parent[p] {
		cells = append(cells, p.blank)
	}
	for _, to := range slices.Backward(cells) {
		m.board.Slide(m.board.Blank(), int(to))
		m.route = append(m.route, to)
	}
}
