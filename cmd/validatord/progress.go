package main

import (
	"fmt"
	"io"
	"time"
)

// progress keeps a count on the last line of a terminal, once a run is long. One goroutine uses it.
type progress struct {
	// terminal is nil if there is none.
	terminal io.Writer
	next     time.Time
	shown    bool
}

const progressInterval = 250 * time.Millisecond

func newProgress(stderr io.Writer) *progress {
	if !isTerminal(stderr) {
		return new(progress)
	}
	return &progress{terminal: stderr, next: time.Now().Add(2 * progressInterval)}
}

func (p *progress) isDue() bool { return p.terminal != nil && !time.Now().Before(p.next) }

func (p *progress) show(format string, args ...any) {
	p.clear()
	_, _ = fmt.Fprintf(p.terminal, format, args...)
	p.shown, p.next = true, time.Now().Add(progressInterval)
}

func (p *progress) clear() {
	if p.shown {
		_, _ = io.WriteString(p.terminal, "\r\x1b[K")
		p.shown = false
	}
}
