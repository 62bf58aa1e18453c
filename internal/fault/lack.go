package fault

import "errors"

// Lack is something that the user could supply to mend an error, or to settle a
// guess. Only the command knows which flag supplies it.
type Lack uint8

// What may be lacking.
const (
	Nothing Lack = iota
	PairedOutput
	OneSize
	OneRow
	MoreMemory
	MoreTime
	AnotherFieldName
	RebuiltTable
)

// Message is an error or a note, and what is lacking.
type Message struct {
	Text  string
	Lacks Lack
}

func (m Message) Error() string { return m.Text }

// Lack implements what LackOf looks for.
func (m Message) Lack() Lack { return m.Lacks }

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
