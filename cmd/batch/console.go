package main

import (
	"fmt"
	stdio "io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"batch/internal/quote"
)

// console owns standard error: errors, notes and the progress line.
type console struct {
	mutex    sync.Mutex
	stderr   stdio.Writer
	quiet    bool
	showing  bool // a progress line that must be erased before other text
	stopped  bool
	describe []func() string // the innermost work last
}

func newConsole() *console { return &console{stderr: os.Stderr} }

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// terminalWidth returns 0 for anything that is no terminal.
func terminalWidth(f *os.File) int {
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil {
		return 0
	}
	return width
}

func wantsColour(f *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(f)
}

func (c *console) erase() {
	if c.showing {
		c.showing = false
		_, _ = fmt.Fprint(c.stderr, "\r\x1b[K")
	}
}

func (c *console) line(text string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.erase()
	_, _ = fmt.Fprintln(c.stderr, quote.Line(text))
}

func (c *console) error(err error) { c.line("batch: " + err.Error()) }

func (c *console) note(text string) {
	if !c.quiet {
		c.line("batch: note: " + text)
	}
}

// stdout returns standard output, kept clear of the progress line if both are on a terminal.
func (c *console) stdout() stdio.Writer {
	if isTerminal(os.Stdout) {
		return screen{c}
	}
	return os.Stdout
}

type screen struct{ *console }

func (s screen) Write(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.erase()
	return os.Stdout.Write(p)
}

// track makes describe the source of progress until done is called.
func (c *console) track(describe func() string) (done func()) {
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

// startProgress redraws one line on a terminal or else, if asked to, logs lines.
func (c *console) startProgress(log bool) {
	redraw := isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb"
	if c.quiet || !redraw && !log {
		return
	}
	first, every := logEvery, logEvery
	if redraw {
		first, every = progressDelay, redrawEvery
	}
	go func() {
		for time.Sleep(first); c.showProgress(redraw); {
			time.Sleep(every)
		}
	}()
}

func (c *console) showProgress(redraw bool) (more bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.stopped || len(c.describe) == 0 {
		return !c.stopped
	}
	text := []rune(c.describe[len(c.describe)-1]())
	switch width := terminalWidth(os.Stderr); {
	case len(text) == 0:
	case redraw:
		if width > 1 && len(text) >= width {
			text = text[len(text)-width+1:] // a wrapped line could not be erased
		}
		_, _ = fmt.Fprint(c.stderr, "\r"+string(text)+"\x1b[K")
		c.showing = true
	default:
		_, _ = fmt.Fprintln(c.stderr, "batch: "+string(text))
	}
	return true
}

func (c *console) stopProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.stopped = true
	c.erase()
}
