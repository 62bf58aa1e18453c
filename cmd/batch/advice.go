package main

import "batch/internal/fault"

// advice goes on from the end of a message, and names the flag that supplies what it lacks.
var advice = [...]string{
	fault.PairedOutput:     "; read the output with --goal paired",
	fault.OneSize:          "; --size gives the size of all, and --to lines takes any",
	fault.OneRow:           " (see --answer-column)",
	fault.MoreMemory:       " (see --memory)",
	fault.MoreTime:         " (see --time-limit, and --approximate for a short path at once)",
	fault.AnotherFieldName: ", as in --add NAME=FIELD",
	fault.RebuiltTable:     "; batch cache build finds and rebuilds it",
}

// explain words an error or a note for the user of the command.
func explain(err error) string { return err.Error() + advice[fault.LackOf(err)] }
