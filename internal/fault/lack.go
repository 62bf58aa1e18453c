package fault

import "errors"

// Lack is something that the user could supply to mend an error, or to settle a
// guess. Only the command knows which flag supplies it.
type Lack uint8

// What may be lacking.
const (
	Nothing      Lack = iota
	PairedOutput      // which must be read as pairs
	OneSize           // for all boards of an output
	OneRow            // for a board, its goal and its answer
	MoreMemory
	MoreTime
	AnotherFieldName
	RebuiltTable
	OtherGoal     // which is Guess.Value
	OtherNotation // likewise

	// These are for reading boards.

	UnpackedData
	UnzippedData
	Layout
	LayoutOfPipe
	LayoutOfTitles // which may hold boards
	FormatOfLines  // for boards of several sizes
	FormatWithSide // in place of a count
	Size
	SizeOrRows
	BlankSign
	BlankNumber // which is Input.Value
	SureBlank   // in place of a guess
	HeaderOrNone
	HeaderForBoard // a line was taken for a board
	HeaderForCount // or for a count
	NoHeader
	BoardField
	GoalField
	AnswerField
	FieldWithBoards // none seems to have any
	FieldInStream   // the file may be a table
	GoalOrItsField
	GoalForAll
	GoalInPlace // the file's stands where it cannot be used
	SureGoal    // in place of a guess
)

// Message is an error or a note, and what is lacking.
type Message struct {
	Text  string
	Lacks Lack
}

func (m Message) Error() string { return m.Text }

// Lack implements what LackOf looks for.
func (m Message) Lack() Lack { return m.Lacks }

// Guess is a message, with the value that would likely supply what it lacks.
type Guess struct {
	Message
	Value string
}

// LackOf returns what an error says is lacking.
func LackOf(err error) Lack {
	type lacking interface {
		error
		Lack() Lack
	}
	if found, ok := errors.AsType[lacking](err); ok {
		return found.Lack()
	}
	return Nothing
}
