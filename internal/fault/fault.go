// Package fault defines the errors that decide an exit status: wrong usage, a
// fault in what a file holds, and a failure to read or write one.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"batch/internal/sys/quote"
)

// Usage is a request that cannot be met as it was made.
type Usage struct{ Message }

// Usagef returns a Usage error.
func Usagef(layout string, args ...any) error { return Nothing.Usagef(layout, args...) }

// Usagef returns a Usage error that lacks something.
func (l Lack) Usagef(layout string, args ...any) error {
	return &Usage{Message{fmt.Sprintf(layout, args...), l}}
}

// Position is a place in decoded text. Both count from 1; columns count characters.
type Position struct{ Line, Column int64 }

// Input is a fault in what a file holds.
type Input struct {
	Name string
	Position
	Board   int64 // 0 if the fault lies in none
	Message string
	Lacks   Lack
	Value   string // that would supply what it lacks, if one is likely
	ReadAs  string // the size of the boards, if the fault may come from a wrong guess of it
	// LostSync means that the reader cannot tell which boards follow, so later
	// answers would be misaligned.
	LostSync bool
}

// LineStart returns the position of a line's first character.
func LineStart(line int64) Position { return Position{line, 1} }

// At returns a fault whose file and board are not filled in yet.
func At(at Position, message string) *Input { return &Input{Position: at, Message: message} }

// Lacking sets what the fault lacks, and returns the fault.
func (e *Input) Lacking(lacks Lack) *Input {
	e.Lacks = lacks
	return e
}

// Lack implements what LackOf looks for.
func (e *Input) Lack() Lack { return e.Lacks }

func (e *Input) Error() string {
	text := quote.Name(e.Name) + ":" + strconv.FormatInt(e.Line, 10) + ":" + strconv.FormatInt(e.Column, 10) + ": "
	if e.Board > 0 {
		text += "board " + strconv.FormatInt(e.Board, 10) + ": "
	}
	if e.ReadAs != "" {
		return text + e.Message + " (read as " + e.ReadAs + ")"
	}
	return text + e.Message
}

// Invalid is a fault in what files hold that has no position.
type Invalid string

func (e Invalid) Error() string { return string(e) }

// IsBadInput reports whether an error is the fault of what files hold.
func IsBadInput(err error) bool { return Is[*Input](err) || Is[Invalid](err) }

// Op is what was being done to a file.
type Op string

// The operations.
const (
	Read  Op = "read"
	Write Op = "write"
	Clear Op = "clear"
)

// File is a failure to read or write a file.
type File struct {
	Op   Op
	Name string
	Err  error
}

// Failed describes err, if any, without the temporary or unquoted path that it may carry.
func (op Op) Failed(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return &File{op, name, err}
}

func (e *File) Error() string {
	return "cannot " + string(e.Op) + " " + quote.Name(e.Name) + ": " + e.Err.Error()
}

func (e *File) Unwrap() error { return e.Err }

// Unreadable returns the failure to read that err holds, or nil.
func Unreadable(err error) *File {
	if failure, ok := errors.AsType[*File](err); ok && failure.Op == Read {
		return failure
	}
	return nil
}

// ErrWrongContent means that a table or a pattern database contradicts itself.
var ErrWrongContent = Message{"a stored table has wrong content", RebuiltTable}

// Is reports whether an error holds one of some type.
func Is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}
