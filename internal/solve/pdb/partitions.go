package pdb

import "batch/internal/puzzle"

// partition is one view's division of the tiles into patterns of 3 to 8.
type partition struct {
	// drawing goes row by row, with a letter for the pattern of each cell's tile and a dot
	// for the blank. Without a dot, the blank's cell is simply left out of its pattern.
	drawing string
	// isTransposed lays the drawing over the board's mirror image. On a square board,
	// that lets both views share their databases.
	isTransposed bool
}

const upright, transposed = false, true

// partitions lists each size's tiers, with a partition for each view. Of the divisions
// tried on random boards, these expand the fewest states for their size. It pays to
// cut the two views at different places. Stored tables are named after their
// patterns, so changing one leaves users' files unused.
var partitions = map[puzzle.Shape][][2]partition{
	{Rows: 7, Cols: 2}: {
		{{"aa aa aa ab bb bb b.", upright}, {"aa aa aa bb bb bb b.", upright}},
	},
	{Rows: 5, Cols: 3}: {
		{{"aaa aaa abb bbb bb.", upright}, {"aab aab abb abb ab.", upright}},
		{{"aaa aaa aab bbb bb.", upright}, {"bbb bbb aaa aaa aa.", upright}},
	},
	{Rows: 4, Cols: 4}: {
		{{"bbbc bbcc aaaa aaaa", upright}, {"bbbc bbcc aaaa aaaa", transposed}},
		{{"aaaa aaaa bbbb bbbb", upright}, {"aaaa aaaa bbbb bbbb", transposed}},
	},
	{Rows: 8, Cols: 2}: {
		{{"aa aa aa bb bb bb cc c.", upright}, {"cc cc aa aa aa bb bb b.", upright}},
		{{"aa aa aa aa bb bb bb b.", upright}, {"ab ab ab ab ab ab ab a.", upright}},
	},
	{Rows: 9, Cols: 2}: {
		{{"aa aa aa bb bb bb cc cc c.", upright}, {"ab ab ab ab ab ab cc cc c.", upright}},
		{{"aa aa aa ab bb bb bb cc c.", upright}, {"cc ca aa aa aa bb bb bb b.", upright}},
	},
	{Rows: 6, Cols: 3}: {
		{{"aaa aaa bbb bbb ccc cc.", upright}, {"aab aab abb abc cbc cc.", upright}},
		{{"aaa aaa abb bbb bbc cc.", upright}, {"ccc aaa aaa abb bbb bb.", upright}},
		{{"aaa aaa aab bbb bbc cc.", upright}, {"ccc bbb bbb aaa aaa aa.", upright}},
	},
	{Rows: 10, Cols: 2}: {
		{{"aa aa ab bb bb cc cc cd dd d.", upright}, {"dd dd aa aa ab bb bb cc cc c.", upright}},
		{{"aa aa aa ab bb bb bc cc cc c.", upright}, {"cc cc aa aa aa ab bb bb bc c.", upright}},
	},
	{Rows: 5, Cols: 4}: {
		{{"aaab aabb ccbb ccdd cdd.", upright}, {"aaaa abbb ccbb cddd ccd.", upright}},
		{{"aaaa aaab cbbb ccbb ccc.", upright}, {"aabb aabb aabb accc ccc.", upright}},
	},
	{Rows: 7, Cols: 3}: {
		{{"aaa aab bbb bcc ccc ddd dd.", upright}, {"aab aab abb ccb ccd cdd dd.", upright}},
		{{"aaa aaa abb bbb bbc ccc cc.", upright}, {"ddd aaa aaa abb bbb bbc cc.", upright}},
	},
	{Rows: 8, Cols: 3}: {
		{{"aaa aaa bbb bbb ccc ccc ddd dd.", upright}, {"ddd aaa aaa bbb bbb ccc ccc dd.", upright}},
	},
	{Rows: 6, Cols: 4}: {
		{{"aabb aabb aabb ccdd ccdd ccd.", upright}, {"aaaa aabb bbbb cccc ccdd ddd.", upright}},
	},
	{Rows: 5, Cols: 5}: {
		{{"aaabb aaabb ccdbb ccddd ccdd.", upright}, {"aaabb aaabb ccdbb ccddd ccdd.", transposed}},
	},
}
