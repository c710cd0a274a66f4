package kuberay

import (
	"path"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"
)

// scriptNeverEnds knows the usual ways to keep a container alive.
func scriptNeverEnds(statements []*syntax.Stmt) bool {
	hasEndlessJob := false
	for _, statement := range statements {
		switch {
		case statement.Background:
			hasEndlessJob = hasEndlessJob || neverEnds(statement)
		case neverEnds(statement), hasEndlessJob && firstCommand(statement) == "wait":
			return true
		}
	}
	return false
}

// firstCommand returns a statement's first simple command without its quotes, or "" if it is not known.
func firstCommand(statement *syntax.Stmt) string {
	words, known := literals(firstCall(statement))
	if !known {
		return ""
	}
	return strings.Join(words, " ")
}

func neverEnds(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return neverEnds(command.X) || command.Op != syntax.OrStmt && neverEnds(command.Y)
	case *syntax.WhileClause:
		return loopsForEver(command)
	case *syntax.CallExpr:
		words, _ := literals(command.Args)
		return runsForEver(words)
	default:
		return false
	}
}

func runsForEver(words []string) bool {
	if len(words) > 0 && words[0] == "exec" {
		words = words[1:]
	}
	if len(words) < 2 {
		return false
	}
	switch args := words[1:]; path.Base(words[0]) {
	case "sleep":
		return isLongSleep(args[0])
	case "tail":
		return slices.ContainsFunc(args, isFollowOption)
	case "sshd":
		return slices.Contains(args, "-D")
	case "jupyter":
		isServer := args[0] == "lab" || args[0] == "notebook"
		// A subcommand, such as "lab build", ends.
		return isServer && (len(args) == 1 || strings.HasPrefix(args[1], "-"))
	case "python", "python3":
		return len(args) > 1 && args[0] == "-m" && args[1] == "http.server"
	default:
		return false
	}
}

func isFollowOption(word string) bool {
	return word == "-f" || word == "-F" || strings.HasPrefix(word, "--follow")
}

func isLongSleep(length string) bool {
	unit := time.Second
	switch {
	case strings.HasSuffix(length, "m"):
		unit = time.Minute
	case strings.HasSuffix(length, "h"):
		unit = time.Hour
	case strings.HasSuffix(length, "d"):
		unit = 24 * time.Hour
	}
	count, isNumber := parseNumber(strings.TrimRight(length, "smhd"))
	return isNumber && count*unit.Seconds() >= time.Hour.Seconds()
}

func loopsForEver(loop *syntax.WhileClause) bool {
	if !alwaysRepeats(loop) {
		return false
	}
	for node := range syntax.Preorder(loop) {
		if word, isWord := node.(*syntax.Word); isWord && word.Lit() == "break" {
			return false
		}
	}
	return true
}

func alwaysRepeats(loop *syntax.WhileClause) bool {
	if len(loop.Cond) != 1 || loop.Cond[0].Negated {
		return false
	}
	if _, isSimple := loop.Cond[0].Cmd.(*syntax.CallExpr); !isSimple {
		return false
	}
	condition := firstCommand(loop.Cond[0])
	if loop.Until {
		return condition == "false"
	}
	return slices.Contains([]string{"true", ":", "[ 1 ]", "[ true ]"}, condition) ||
		strings.HasPrefix(condition, "sleep ")
}
