package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"
)

// placePage prints the answer of place for people. Its writer remembers any error.
type placePage struct {
	out *bufio.Writer
	palette
	width int
}

// widthOf returns the width of the terminal or, for a pipe or a file, what COLUMNS says.
func widthOf(out io.Writer) int {
	const usual, narrowest = 120, 60
	width, _ := strconv.Atoi(os.Getenv("COLUMNS"))
	if file, ok := out.(*os.File); ok && isTerminal(out) {
		width, _, _ = term.GetSize(int(file.Fd()))
	}
	return max(cmp.Or(width, usual), narrowest)
}

// wrap prints text after a head, and breaks it between words. Further lines start at the column hang.
func (p placePage) wrap(head string, hang int, text string) {
	line, isFresh := head, true
	for word := range strings.SplitSeq(text, " ") {
		if !isFresh && visibleCells(line+" "+word) > p.width {
			_, _ = fmt.Fprintln(p.out, line)
			line, isFresh = strings.Repeat(" ", hang), true
		}
		if !isFresh {
			line += " "
		}
		line, isFresh = line+word, false
	}
	_, _ = fmt.Fprintln(p.out, line)
}

// printViolations breaks the messages, but not the lines of source under them.
func (p placePage) printViolations(text string) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, " ") {
			_, _ = p.out.WriteString(line)
		} else {
			p.wrap("", 4, strings.TrimSuffix(line, "\n"))
		}
	}
}

// visibleCells is cells for text that may have been painted.
func visibleCells(text string) int {
	total := 0
	for text != "" {
		plain, code, _ := strings.Cut(text, "\x1b[")
		_, text, _ = strings.Cut(code, "m")
		total += cells(plain)
	}
	return total
}
