package kuberay

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The operator pastes start parameters, commands and entrypoints into bash scripts with no quotes of its own.

// maxScript bounds the text that is read as bash, since the parser's stack grows with its nesting.
const maxScript = 16 << 10

var errScriptTooLong = errors.New("the script is too long to read")

// isPlain reports whether bash does no more with a text than to split it at its spaces.
func isPlain(text string) bool { return !strings.ContainsAny(text, "\t\n\"#$&'();<>\\`|") }

// parseScript reads bash. Its error may quote the script, so it must not reach a message.
func parseScript(script string) ([]*syntax.Stmt, error) {
	if len(script) > maxScript {
		return nil, errScriptTooLong
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, err
	}
	return file.Stmts, nil
}

// pasteOutcome is what becomes of a text in the middle of a command line.
type pasteOutcome uint8

const (
	// inLine text gives words, and the command line goes on after it.
	inLine pasteOutcome = iota
	// unknown text hangs on a variable or a command's output, or is too long to read.
	unknown
	// endsLine text has a separator or a comment, so that what follows is no longer part of the command.
	endsLine
	// unreadable text is a syntax error, such as a quote that is not closed.
	unreadable
)

// paste returns the words that bash makes of a text in the middle of a command line.
func paste(text string) ([]string, pasteOutcome) {
	if isPlain(text) {
		return strings.FieldsFunc(text, func(r rune) bool { return r == ' ' }), inLine
	}
	// Two spaces, as the operator writes, so that a backslash at the text's end does not join the next word to it.
	const before, after = "command ", "  last"
	statements, err := parseScript(before + text + after)
	switch {
	case errors.Is(err, errScriptTooLong):
		return nil, unknown
	case err != nil:
		return nil, unreadable
	}
	call, isCall := statements[0].Cmd.(*syntax.CallExpr)
	if !isCall || len(statements) > 1 || int(call.End().Offset()) < len(before)+len(text)+len(after) {
		return nil, endsLine
	}
	words, known := literals(call.Args[1:])
	if !known || words[len(words)-1] != strings.TrimSpace(after) {
		return nil, unknown
	}
	return words[:len(words)-1], inLine
}

// literals removes the quotes from words. known is false if any of them is expanded.
func literals(words []*syntax.Word) (texts []string, known bool) {
	for _, word := range words {
		var text strings.Builder
		if !writeUnquoted(&text, word.Parts, false) {
			return texts, false
		}
		texts = append(texts, text.String())
	}
	return texts, true
}

func writeUnquoted(text *strings.Builder, parts []syntax.WordPart, inQuotes bool) (known bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			writeUnescaped(text, part.Value, inQuotes)
		case *syntax.SglQuoted:
			if part.Dollar {
				return false
			}
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			if !writeUnquoted(text, part.Parts, true) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func writeUnescaped(text *strings.Builder, literal string, inQuotes bool) {
	for i := 0; i < len(literal); i++ {
		isEscape := literal[i] == '\\' && i+1 < len(literal)
		// In double quotes, a backslash escapes only what is special there.
		if isEscape && (!inQuotes || strings.IndexByte("\"$\\`", literal[i+1]) >= 0) {
			i++
		}
		text.WriteByte(literal[i])
	}
}
