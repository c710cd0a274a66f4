package kuberay

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/validatord/validatord/validators/internal/report"
)

var commandRule = report.Declare(report.Rule{
	ID: "kuberay.container.command",
	Summary: "The command of Ray's container ends, and survives being joined with spaces. " +
		"The operator runs it as the start of a script, before \"ray start\".",
	Remedy: "Remove the command, or write only the steps to take first.",
	Example: "# RayCluster\nspec: {headGroupSpec: {template: {spec: {containers: [\n" +
		"  {name: head, image: ray, command: [sleep, infinity]}]}}}}",
})

// starter is who writes the line that starts Ray.
type starter uint8

const (
	// operatorLine is the usual: the operator puts its line after the container's command.
	operatorLine starter = iota
	// ownScript is a command of the user's that runs the operator's line from a variable.
	ownScript
	// ownLine is a command of the user's that shows no use of the start parameters.
	ownLine
)

// script returns the container's command and arguments as the operator joins them.
func (g *group) script() string {
	return strings.Join(slices.Concat(g.ray.GetCommand(), g.ray.GetArgs()), "  ")
}

func (c *cluster) starterOf(g *group) starter {
	const overwrite = "ray.io/overwrite-container-cmd"
	script := g.script()
	isKept := strings.EqualFold(c.annotations[overwrite], "true") ||
		strings.EqualFold(g.GetTemplate().GetMetadata().GetAnnotations()[overwrite], "true")
	switch {
	case !isKept && !strings.Contains(script, "ray start"):
		return operatorLine
	case strings.Contains(script, "KUBERAY_GEN_RAY_START_CMD"):
		return ownScript
	default:
		return ownLine
	}
}

func (c *cluster) warnOfCommand(g *group) {
	script := g.script()
	if strings.TrimSpace(script) == "" || c.starterOf(g) != operatorLine {
		return
	}
	at := g.rayAt.Child("command")
	if len(g.ray.GetCommand()) == 0 {
		at = g.rayAt.Child("args")
	}
	statements, err := parseScript(script + " && ray")
	switch {
	case errors.Is(err, errScriptTooLong):
	case err != nil:
		at.Report(commandRule, "the operator joins command and args with spaces and adds \"&& … ray start\", "+
			"which bash then cannot read; write plain steps, with no shell of their own and no line break at the end")
	case scriptNeverEnds(statements):
		at.Report(commandRule, "the operator runs this before \"ray start\", and it never ends; remove it")
	case g.splitsScript():
		at.Report(commandRule, "the operator joins command and args with spaces, so this shell gets only the first "+
			"word of its script; write the steps alone, with no shell before them")
	}
}

// splitsScript reports whether the container runs a shell on a script of several words.
func (g *group) splitsScript() bool {
	words := slices.Concat(g.ray.GetCommand(), g.ray.GetArgs())
	if shell := path.Base(words[0]); shell != "sh" && shell != "bash" {
		return false
	}
	first := 1
	for first < len(words) && strings.HasPrefix(words[first], "-") {
		first++
	}
	takesScript := func(option string) bool { return !strings.HasPrefix(option, "--") && strings.Contains(option, "c") }
	if first == len(words) || !slices.ContainsFunc(words[1:first], takesScript) {
		return false
	}
	// The shell gets all of the first command if that is one word, and the outer one runs the rest.
	statements, err := parseScript(words[first])
	return err == nil && len(statements) > 0 && len(firstCall(statements[0])) > 1
}

// firstCall returns the words of a statement's first simple command.
func firstCall(statement *syntax.Stmt) []*syntax.Word {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return firstCall(command.X)
	case *syntax.CallExpr:
		return command.Args
	default:
		return nil
	}
}
