// Package crash turns panics into errors, so that a run which cannot go on still
// removes its unfinished files and ends with a true status.
package crash

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// ErrUnmapped is a fault in mapped memory.
var ErrUnmapped = errors.New("a stored table or an input was cut short or became unreadable while in use; run the command again")

// Guard runs work, and returns its error or what made it panic. A panic does not
// cross goroutines, so each one that does real work needs a Guard of its own.
func Guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = ErrUnmapped
		default:
			err = fmt.Errorf("internal error at %s: %v", origin(), cause)
		}
	}()
	return work()
}

// origin names the place of the panic that is being recovered.
func origin() string {
	const ownFrames = 3 // runtime.Callers, origin and the deferred function
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", frame.Function, frame.Line)
		}
	}
}
