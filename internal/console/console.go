// Package console owns the terminal: messages on standard error, the progress line, and charts.
package console

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/term"

	"batch/internal/fault"
	"batch/internal/sys/quote"
)

// Console writes to standard error. It is safe for concurrent use.
type Console struct {
	// Quiet stops notes and progress.
	Quiet bool
	// Explain words an error, with what would supply its lack.
	Explain func(error) string

	mutex    sync.Mutex
	stderr   io.Writer
	showing  bool // a progress line that must be erased before other text
	stopped  bool
	describe []func() string // the innermost work last
}

// New returns a console that writes to stderr.
func New(stderr io.Writer) *Console { return &Console{Explain: error.Error, stderr: stderr} }

// IsTerminal reports whether a person is likely to read a file.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Width returns 0 for anything that is no terminal.
func Width(f *os.File) int {
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil {
		return 0
	}
	return width
}

func takesEscapes(f *os.File) bool {
	return os.Getenv("TERM") != "dumb" && IsTerminal(f) && enableEscapes(f)
}

// WantsColour reports whether text for a file may be coloured.
func WantsColour(f *os.File) bool { return os.Getenv("NO_COLOR") == "" && takesEscapes(f) }

func (c *Console) erase() {
	if c.showing {
		c.showing = false
		_, _ = fmt.Fprint(c.stderr, "\r\x1b[K")
	}
}

// Line writes a line, whatever Quiet says.
func (c *Console) Line(text string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.erase()
	_, _ = fmt.Fprintln(c.stderr, quote.Line(text))
}

// Error reports an error.
func (c *Console) Error(err error) { c.Line("batch: " + c.Explain(err)) }

// Note tells of something that is no error.
func (c *Console) Note(text string) {
	if !c.Quiet {
		c.Line("batch: note: " + text)
	}
}

// Advise is Note for a message that may lack something.
func (c *Console) Advise(note fault.Message) { c.Note(c.Explain(note)) }

// Stdout returns standard output, kept clear of the progress line if both are on a terminal.
func (c *Console) Stdout() io.Writer {
	if IsTerminal(os.Stdout) {
		return screen{c}
	}
	return os.Stdout
}

type screen struct{ *Console }

func (s screen) Write(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.erase()
	return os.Stdout.Write(p)
}

// Track makes describe the source of progress until done is called.
func (c *Console) Track(describe func() string) (done func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	depth := len(c.describe)
	c.describe = append(c.describe, describe)
	return func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.describe = c.describe[:min(depth, len(c.describe))]
		c.erase()
	}
}

const (
	progressDelay = time.Second
	redrawEvery   = 100 * time.Millisecond
	logEvery      = 10 * time.Second
)

// StartProgress redraws one line on a terminal or else, if asked to, logs lines.
func (c *Console) StartProgress(log bool) {
	redraw := !c.Quiet && takesEscapes(os.Stderr)
	if c.Quiet || !redraw && !log {
		return
	}
	first, every := logEvery, logEvery
	if redraw {
		first, every = progressDelay, redrawEvery
	}
	go func() {
		time.Sleep(first)
		for c.showProgress(redraw) {
			time.Sleep(every)
		}
	}()
}

func (c *Console) showProgress(redraw bool) (more bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.stopped || len(c.describe) == 0 {
		return !c.stopped
	}
	text := []rune(c.describe[len(c.describe)-1]())
	switch width := Width(os.Stderr); {
	case len(text) == 0:
	case redraw:
		if width > 1 && len(text) >= width {
			text = cutMiddle(text, width-1) // a wrapped line could not be erased
		}
		_, _ = fmt.Fprint(c.stderr, "\r"+string(text)+"\x1b[K")
		c.showing = true
	default:
		_, _ = fmt.Fprintln(c.stderr, "batch: "+string(text))
	}
	return true
}

// cutMiddle shortens a progress line, which has a count of files before a name, and figures after it.
func cutMiddle(text []rune, width int) []rune {
	head := width / 3
	tail := width - head - 1
	return slices.Concat(text[:head], []rune{'~'}, text[len(text)-tail:])
}

// StopProgress ends the progress line for good.
func (c *Console) StopProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.stopped = true
	c.erase()
}
