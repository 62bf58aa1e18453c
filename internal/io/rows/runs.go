package rows

import (
	"batch/internal/io/cases"
	"batch/internal/puzzle"
)

const (
	// A shorter run costs more than it saves.
	minRun = puzzle.Lanes / 2
	maxRun = 8 * stageRows
	// maxPause is the most rows that are read plainly before a skeleton is tried again.
	maxPause = 4096
)

// runs is the state of a parser's fast path. After each try that fails, it pauses for twice as many rows.
type runs struct {
	skeleton     *skeleton  // or nil
	findMarks    markKernel // or nil
	stage        stage
	pause, until int
	wantsSample  bool
	holdsHeader  bool // the text in hand does, which a skeleton would take for a row
}

// readRun converts as many rows as match the skeleton, and reports whether it took any.
func (p *Parser) readRun() bool {
	if p.holdsHeader {
		return false
	}
	if p.until > 0 {
		p.until--
		return false
	}
	if p.skeleton != nil && p.takeRun(p.skeleton) {
		p.pause = 0
		return true
	}
	// The end of a block is no fault of the skeleton's.
	if p.skeleton == nil || len(p.text)-int(p.row.Next) > minRun*int(p.stage.rows[0].Next-p.stage.rows[0].Start) {
		p.wantsSample = p.skeleton == nil || p.pause > 0
		p.until, p.pause = p.pause, min(2*p.pause+1, maxPause)
	} else {
		p.until = minRun
	}
	return false
}

func (p *Parser) takeRun(k *skeleton) bool {
	cells, next := k.shape.Cells(), int(p.row.Next)
	room := puzzle.GroupBytes(min(maxRun, (len(p.text)-next)/k.board.Size()+1), cells)
	space := p.out.RunRoom(2 * room)
	boards, goals := space[:room], space[room:]
	var rows []cases.Row
	if p.options.KeepRows {
		rows = p.out.RowRoom(room / cells)
	}
	n := 0
	// The first stage is short, since it may be in vain.
	for want, whole := puzzle.Lanes, true; whole && n*cells < room; want = min(stageRows, room/cells-n) {
		valid := k.board.Gather(boards[n*cells:], p.stage.boards, stride(k.board), p.match(k, next, want))
		if k.goal != nil {
			valid = k.goal.Gather(goals[n*cells:], p.stage.goals, stride(k.goal), valid)
		}
		if valid > 0 {
			next = int(p.stage.rows[valid-1].Next)
		}
		if p.options.KeepRows {
			rows = append(rows, p.stage.rows[:valid]...)
		}
		n, whole = n+valid, valid == want
	}
	if n < minRun {
		return false
	}

	size := puzzle.GroupBytes(n, cells)
	run := cases.Batch{Boards: puzzle.Boards{Cells: cells, Len: n, Data: boards[:size]}, Shape: k.shape, Rows: rows, Lines: cases.EvenLines{First: p.at.Line, Step: 1}}
	if k.goal != nil {
		copy(space[size:], goals[:size])
		run.Goals = puzzle.Boards{Cells: cells, Len: n, Data: space[size : 2*size]}
	}
	p.out.AddRun(run, size+len(run.Goals.Data))
	p.row.Next = int32(next)
	p.at.Line += int64(n)
	p.Fast += int64(n)
	return true
}
