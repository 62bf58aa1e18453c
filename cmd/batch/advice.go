package main

import (
	"errors"
	"strings"

	"batch/internal/fault"
)

// advice goes on from the end of a message, and names the flag that supplies what it lacks.
var advice = [...]string{
	fault.PairedOutput:     "; read the output with --goal paired",
	fault.OneSize:          "; --size gives the size of all, and --to lines takes any",
	fault.OneRow:           " (see --answer-column)",
	fault.MoreMemory:       " (see --memory)",
	fault.MoreTime:         " (see --time-limit, and --approximate for a short path at once)",
	fault.AnotherFieldName: ", as in --add NAME=FIELD",
	fault.RebuiltTable:     "; batch cache build finds and rebuilds it",
	fault.OtherGoal:        "; if it should be, give --goal ",
	fault.OtherNotation:    "; if that is meant, give --notation ",

	fault.UnpackedData:    " | batch solve",
	fault.UnzippedData:    " | batch solve (or, for a spreadsheet, save it as CSV)",
	fault.Layout:          "; --format, --size, --column or --blank may settle it",
	fault.LayoutOfPipe:    "; give --size, --format or --column, or read it from a file",
	fault.LayoutOfTitles:  "; if they hold boards, --size, --format or --column may settle it",
	fault.FormatOfLines:   "; --format lines reads boards of several sizes, one on each line",
	fault.FormatWithSide:  "; if it is the board's side, use --format princeton, or --format npuzzle42 if the goal is the snail",
	fault.Size:            "; give --size",
	fault.SizeOrRows:      "; give --size, or part its rows with /",
	fault.BlankSign:       ", unless --blank names another",
	fault.BlankNumber:     " or give --blank ",
	fault.SureBlank:       "; --blank names it",
	fault.HeaderOrNone:    "; give --header or --header=false",
	fault.HeaderForBoard:  "; if it is a header, give --header",
	fault.HeaderForCount:  "; if that line is a header, give --header",
	fault.NoHeader:        "; if it is data, give --header=false",
	fault.BoardField:      "; choose one with --column",
	fault.GoalField:       "; choose one with --goal-column",
	fault.AnswerField:     "; choose one with --answer-column",
	fault.FieldWithBoards: "; --column names the one that should",
	fault.FieldInStream:   "; if it is a field beside that, --column names the board's",
	fault.GoalOrItsField:  "; give --goal-column or --goal",
	fault.GoalForAll:      ", and --goal gives one for all",
	fault.GoalInPlace:     ", or give it with --goal",
	fault.SureGoal:        "; --goal overrides it",
}

// explain words an error or a note for the user of the command.
func explain(err error) string {
	text, words := err.Error(), advice[fault.LackOf(err)]
	if guess, isGuess := errors.AsType[*fault.Guess](err); isGuess {
		return text + words + guess.Value
	}
	bad, isBadInput := errors.AsType[*fault.Input](err)
	switch {
	case !isBadInput:
		return text + words
	case bad.ReadAs == "":
		return text + words + bad.Value
	}
	// The guess of the size comes last, with advice of its own.
	guess := " (read as " + bad.ReadAs
	return strings.TrimSuffix(text, guess+")") + words + bad.Value + guess + "; any other size or layout needs --size)"
}
