package pdb

import "batch/internal/puzzle"

// partition divides the tiles into patterns of 3 to 8, for each view. It is drawn row
// by row, with a letter for the pattern of each cell's tile and a dot for the blank.
// Without a dot, the blank's cell is simply left out of its pattern. A square board
// needs only one drawing, since its second view is transposed.
type partition struct {
	views [2]string
	// ruleDepth is the longest sequence of moves that ida.Automaton compares. Deeper
	// rules save more states, but take longer to make than easy boards do to solve.
	ruleDepth int
}

// partitions lists each size's tiers. Of the divisions tried on random boards,
// these expand the fewest states for their size. It pays to cut the two views at
// different places. Stored tables are named after
// their patterns, so changing one leaves users' files unused.
var partitions = map[puzzle.Shape][]partition{
	{Rows: 7, Cols: 2}: {
		{[2]string{"aa aa aa ab bb bb b.", "aa aa aa bb bb bb b."}, 10},
	},
	{Rows: 5, Cols: 3}: {
		{[2]string{"aaa aaa abb bbb bb.", "aab aab abb abb ab."}, 10},
		{[2]string{"aaa aaa aab bbb bb.", "bbb bbb aaa aaa aa."}, 10},
	},
	{Rows: 4, Cols: 4}: {
		{[2]string{"bbbc bbcc aaaa aaaa"}, 10},
		{[2]string{"aaaa aaaa bbbb bbbb"}, 10},
	},
	{Rows: 8, Cols: 2}: {
		{[2]string{"aa aa aa bb bb bb cc c.", "cc cc aa aa aa bb bb b."}, 10},
		{[2]string{"aa aa aa aa bb bb bb b.", "ab ab ab ab ab ab ab a."}, 10},
	},
	{Rows: 9, Cols: 2}: {
		{[2]string{"aa aa aa bb bb bb cc cc c.", "ab ab ab ab ab ab cc cc c."}, 10},
		{[2]string{"aa aa aa ab bb bb bb cc c.", "cc ca aa aa aa bb bb bb b."}, 10},
	},
	{Rows: 6, Cols: 3}: {
		{[2]string{"aaa aaa bbb bbb ccc cc.", "aab aab abb abc cbc cc."}, 10},
		{[2]string{"aaa aaa abb bbb bbc cc.", "ccc aaa aaa abb bbb bb."}, 10},
		{[2]string{"aaa aaa aab bbb bbc cc.", "ccc bbb bbb aaa aaa aa."}, 10},
	},
	{Rows: 10, Cols: 2}: {
		{[2]string{"aa aa ab bb bb cc cc cd dd d.", "dd dd aa aa ab bb bb cc cc c."}, 10},
		{[2]string{"aa aa aa ab bb bb bc cc cc c.", "cc cc aa aa aa ab bb bb bc c."}, 10},
	},
	{Rows: 5, Cols: 4}: {
		{[2]string{"aaab aabb ccbb ccdd cdd.", "aaaa abbb ccbb cddd ccd."}, 10},
		{[2]string{"aaaa aaab cbbb ccbb ccc.", "aabb aabb aabb accc ccc."}, 10},
	},
	{Rows: 7, Cols: 3}: {
		{[2]string{"aaa aab bbb bcc ccc ddd dd.", "aab aab abb ccb ccd cdd dd."}, 10},
		{[2]string{"aaa aaa abb bbb bbc ccc cc.", "ddd aaa aaa abb bbb bbc cc."}, 10},
	},
	{Rows: 8, Cols: 3}: {
		{[2]string{"aaa aaa bbb bbb ccc ccc ddd dd.", "ddd aaa aaa bbb bbb ccc ccc dd."}, 10},
	},
	{Rows: 6, Cols: 4}: {
		{[2]string{"aabb aabb aabb ccdd ccdd ccd.", "aaaa aabb bbbb cccc ccdd ddd."}, 10},
	},
	{Rows: 5, Cols: 5}: {
		{[2]string{"aaabb aaabb ccdbb ccddd ccdd."}, 12},
	},
}
