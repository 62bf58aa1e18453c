package io

import (
	"errors"
	"io/fs"
	"os"
	"strconv"

	"batch/internal/quote"
)

// Position is a place in decoded text. Both count from 1; columns count characters.
type Position struct{ Line, Column int64 }

// InputError is a fault in what a file holds.
type InputError struct {
	Name string // safe to show
	Position
	Board   int64 // 0 if the fault lies in none
	Message string
	// Lost means that a run which passes over bad boards cannot go on in step.
	Lost bool
}

func (e *InputError) Error() string {
	text := e.Name + ":" + strconv.FormatInt(e.Line, 10) + ":" + strconv.FormatInt(e.Column, 10) + ": "
	if e.Board > 0 {
		text += "board " + strconv.FormatInt(e.Board, 10) + ": "
	}
	return text + e.Message
}

// FileError is a failure to read or write a file.
type FileError struct {
	Verb, Name string
	Err        error
}

// Failed describes err, if any, without the temporary or unquoted path that it may carry.
func Failed(verb, name string, err error) error {
	var pathErr *fs.PathError
	var linkErr *os.LinkError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &pathErr):
		err = pathErr.Err
	case errors.As(err, &linkErr):
		err = linkErr.Err
	}
	return &FileError{verb, name, err}
}

func (e *FileError) Error() string {
	return "cannot " + e.Verb + " " + quote.Name(e.Name) + ": " + e.Err.Error()
}

func (e *FileError) Unwrap() error { return e.Err }
