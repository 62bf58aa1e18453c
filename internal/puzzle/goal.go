package puzzle

// GoalName names a goal that exists at every size.
type GoalName string

// The named goals.
const (
	Standard   GoalName = "standard"
	BlankFirst GoalName = "blank-first"
	Snail      GoalName = "snail"
)

// GoalNames lists the named goals.
func GoalNames() []GoalName { return []GoalName{Standard, BlankFirst, Snail} }

// Goal is a named goal, or one board if Board is set.
type Goal struct {
	Name  GoalName
	Board Board
}

// At returns the goal's board at a size.
func (g Goal) At(s Shape) Board {
	switch {
	case g.Board != nil:
		return g.Board
	case g.Name == BlankFirst:
		return s.Ordered(0)
	case g.Name == Snail:
		return s.snail()
	}
	return s.Ordered(s.Cells() - 1)
}

// Ordered returns the tiles in ascending order around a blank at the given cell.
func (s Shape) Ordered(blank int) Board {
	b := make(Board, s.Cells())
	for cell := range b {
		if cell < blank {
			b[cell] = uint8(cell + 1)
		} else if cell > blank {
			b[cell] = uint8(cell)
		}
	}
	return b
}

// OrderedCell returns where a tile stands in Shape.Ordered(blank).
func OrderedCell(tile uint8, blank int) int {
	switch {
	case tile == 0:
		return blank
	case int(tile) <= blank:
		return int(tile) - 1
	}
	return int(tile)
}

func (s Shape) snail() Board {
	clockwise := [...]Move{Right, Down, Left, Up}
	b := make(Board, s.Cells())
	for tile, cell, turn := 1, 0, 0; tile < len(b); tile++ {
		b[cell] = uint8(tile)
		next, ok := s.Step(cell, clockwise[turn%4])
		if !ok || b[next] != 0 {
			turn++
			next, _ = s.Step(cell, clockwise[turn%4])
		}
		cell = next
	}
	return b
}
