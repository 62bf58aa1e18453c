package sniff

import (
	"batch/internal/format"
	"batch/internal/io/syntax"
)

// candidate proposes plans from the evidence, and knows no other candidate.
type candidate struct {
	applies func(*evidence) bool
	propose proposer
}

// proposer yields attempts, and returns false as soon as yield does.
type proposer func(e *evidence, yield func(*attempt) bool) bool

// one makes a proposer of a function that returns one attempt, or nil.
func one(propose func(*evidence) *attempt) proposer {
	return func(e *evidence, yield func(*attempt) bool) bool {
		a := propose(e)
		return a == nil || yield(a)
	}
}

// candidates is ordered by how much the file states.
var candidates = []candidate{
	{(*evidence).isLines, one(lines)},                // the format lines
	{(*evidence).mayBeDocument, one(listDocument)},   // [{"board": ...}, ...]
	{(*evidence).mayBeJSONLines, one(jsonLines)},     // {"board": ...}⏎
	{(*evidence).mayBeDocument, one(objectDocument)}, // {⏎"board": ...⏎}
	{(*evidence).isTable, one(namedTable)},           // the format csv, or a named column
	{(*evidence).mayBeHeaded, one(spacedTable)},      // t2 t0 t3 t1⏎3 1 0 2
	{(*evidence).mayBeHeaded, one(headedTable)},      // id,board⏎1,413726058
	{(*evidence).hasGivenSize, streams(givenSize)},   // a given size, or a format's
	{(*evidence).needsSize, streams(groupedSize)},    // [[4,1,2],[5,0,3]]
	{(*evidence).needsSize, streams(gridSizes)},      // 4 1 2⏎5 0 3
	{(*evidence).needsSize, streams(sizeLine)},       // 2 3⏎4 1 2 5 0 3
	{(*evidence).needsSize, streams(squareSizes)},    // 413726058
	{(*evidence).needsSize, one(unknownSize)},        // 4 1 2 5 0 3
	{(*evidence).mayBeOtherTable, one(otherTable)},   // 1,413726058⏎2,867254301
}

func (e *evidence) proposals(yield func(*attempt) bool) {
	for _, c := range candidates {
		if !e.isFutile() && c.applies(e) && !c.propose(e, yield) {
			return
		}
	}
}

func (f *file) isLines() bool { return f.Format.Rows == format.LineRows }

// mayBeTable reports whether the flags allow rows with fields.
func (f *file) mayBeTable() bool {
	return !f.isLines() && (f.mayGuess() || f.Format.Rows != "" || f.namesColumns())
}

func (f *file) mayBeStream() bool { return f.Format.Rows == "" && !f.namesColumns() }

// spellsFields reports whether rows with fields may have this spelling.
func (e *evidence) spellsFields() bool {
	return e.mayBeTable() && e.prose.opening == nil && e.prose.emptyBlank == 0 && !e.prose.labelsCells
}

func (e *evidence) mayBeDocument() bool {
	return e.spellsFields() && (e.Format.InList || e.Format.Rows == "")
}

func (e *evidence) mayBeJSONLines() bool {
	return e.spellsFields() && !e.Format.InList && e.Format.Rows != format.CSVRows
}

func (e *evidence) isTable() bool {
	return e.spellsFields() && !e.mayBeStream() && e.Format.Rows != format.JSONRows
}

func (e *evidence) mayBeOtherTable() bool { return e.spellsFields() && e.mayBeStream() }

// mayBeHeaded spares a file that opens with its boards the search for a header.
func (e *evidence) mayBeHeaded() bool {
	return e.mayBeOtherTable() && (len(e.titles) > 0 || e.opensWithDelimiter() || e.data.Kind != syntax.NoText)
}

func (e *evidence) hasGivenSize() bool {
	return e.mayBeStream() && (e.file.Shape.Known() || e.prose.size.Known() || e.Format.Header == format.Side)
}

func (e *evidence) needsSize() bool { return e.mayBeStream() && !e.hasGivenSize() }
