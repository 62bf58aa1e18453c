package console

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes turns on a console's escape sequences, and reports whether it has them.
func enableEscapes(f *os.File) bool {
	var mode uint32
	handle := windows.Handle(f.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil && windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
