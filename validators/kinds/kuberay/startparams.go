package kuberay

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	startValueRule = report.Declare(report.Rule{
		ID: "kuberay.start.value", Stage: report.Launch,
		Summary: "Each start parameter has a value that \"ray start\" can parse once bash has split the line: " +
			"a whole number with no unit, JSON in quotes of its own, or \"true\" for a flag.",
		Remedy:  "Write the value as you would on a command line. Sizes are in bytes.",
		Example: "# RayCluster\nspec: {headGroupSpec: {rayStartParams: {object-store-memory: 4Gi}}}",
	})
	startOptionRule = report.Declare(report.Rule{
		ID:      "kuberay.start.option",
		Summary: "Each start parameter is an option that \"ray start\" has in Ray 2.54, for that kind of node.",
		Remedy:  "Mend the name, or remove the parameter.",
		Example: "# RayCluster\nspec: {headGroupSpec: {rayStartParams: {num_gpus: '1'}}}",
	})
)

// startParam is one entry of a group's rayStartParams.
type startParam struct {
	at          report.Field
	name, value string
	takes       optionType
}

func (c *cluster) validateStartParams(g *group) {
	if len(g.GetRayStartParams()) == 0 {
		return
	}
	c.validateProbePort(g)
	starter := c.starterOf(g)
	if starter == ownLine {
		return
	}
	for name, value := range g.GetRayStartParams() {
		if c.replacesParam(g, name) || isDropped(name, value) {
			continue
		}
		param := startParam{at: g.paramAt(name), name: name, value: value, takes: typeOfOption(name)}
		if starter == ownScript {
			param.at = param.at.Lenient()
		}
		g.validateStartParam(param)
	}
	g.warnOfObjectStore()
	g.warnOfPorts()
}

// replacesParam reports whether the operator gives a parameter a value of its own.
func (c *cluster) replacesParam(g *group, name string) bool {
	options := c.spec.GetGcsFaultToleranceOptions()
	switch name {
	case "block":
		return true
	case "no-monitor":
		return g.isHead() && c.isAutoscaled()
	case "redis-username":
		return g.isHead() && options.GetRedisUsername() != nil
	case "redis-password":
		return g.isHead() && options.GetRedisPassword() != nil
	case "resources":
		return g.setsParam(name) || g.rewrittenResources() != nil || !g.rayAt.Child("resources").Intact()
	case "num-cpus", "num-gpus", "memory":
		return g.setsParam(name)
	default:
		return false
	}
}

func (g *group) validateStartParam(p startParam) {
	isHeadOnly := p.name == "port" || p.name == "redis-shard-ports" || p.name == "include-dashboard"
	if isHeadOnly && !g.isHead() {
		p.at.OnKey().Report(startOptionRule,
			"only the head takes %s, and a worker stops if given it; remove it", p.name)
	}
	switch {
	case p.takes == noOption:
		meant := p.at.Nearest(p.name, slices.Concat(startOptions[:]...))
		p.at.OnKey().Suggest(startOptionRule, meant,
			"\"ray start\" has no option %q in Ray 2.54, and stops at one that it does not know", p.name)
	case !isSwitch(p.name, p.value):
		g.validateStartValue(p)
	case p.takes != flagOption:
		if p.takes == textOption && !g.isLastParam(p.name) {
			// It takes the next option for its value.
			p.at = p.at.Lenient()
		}
		p.at.Report(startValueRule, "the operator writes true as a bare --%s, which needs a value; give one", p.name)
	}
}

// isLastParam reports whether a parameter is sure to end the line. The operator sorts them, with those that it adds.
func (g *group) isLastParam(name string) bool {
	mayAddResources := len(g.GetResources()) > 0 || g.limitedAccelerator() != ""
	if name <= "num-gpus" || name < "resources" && mayAddResources {
		return false
	}
	for other, value := range g.GetRayStartParams() {
		if other > name && !isDropped(other, value) {
			return false
		}
	}
	return true
}

// optionPrefix stands for "--name=", to which the operator joins the value.
const optionPrefix = "="

// valueInShell returns the value that "ray start" is given, and the words after it.
func valueInShell(written string) (value string, rest []string, outcome pasteOutcome) {
	// A line's end does no harm after the last parameter.
	words, outcome := paste(optionPrefix + strings.TrimRight(written, "\n"))
	if outcome != inLine {
		return "", nil, outcome
	}
	return strings.TrimPrefix(words[0], optionPrefix), words[1:], inLine
}

// No message here shows a text, since it may be a password.
func (g *group) validateStartValue(p startParam) {
	value, rest, outcome := valueInShell(p.value)
	switch {
	case p.takes == flagOption:
		p.at.Report(startValueRule, "%s is a flag, and takes no value; write \"true\" or \"false\"", p.name)
	case outcome == unreadable:
		p.at.Report(startValueRule, "bash cannot read this value; close its quotes, or put it in single quotes")
	case outcome == endsLine, strings.HasSuffix(p.value, "\n") && !g.isLastParam(p.name):
		p.at.Lenient().Report(startValueRule,
			"bash ends the command here, so \"ray start\" misses the later options; quote the value, on one line")
	case outcome == unknown:
	case p.takes == jsonOption:
		p.validateJSON(value)
	case len(rest) > 0 && !strings.HasPrefix(rest[0], "-"):
		p.at.Report(startValueRule, "bash splits this value at its spaces; remove them, or put it in single quotes")
	default:
		p.validateScalar(value)
	}
}

func (p startParam) validateScalar(value string) {
	switch p.takes {
	case integerOption:
		if _, valid := parseInteger(value); !valid {
			p.at.Suggest(startValueRule, wholeNumber(value),
				"%s takes a whole number with no unit, and \"ray start\" stops at %q", p.name, p.value)
		}
	case numberOption:
		if _, valid := parseNumber(value); !valid {
			p.at.Report(startValueRule,
				"%s takes a number with no unit, and \"ray start\" stops at %q", p.name, p.value)
		}
	case booleanOption, choiceOption:
		choices := choicesOf(p.name)
		if !slices.Contains(choices, strings.ToLower(value)) {
			p.at.Report(startValueRule, "\"ray start\" stops at %q; write %s", p.value, display.Or(choices[:3]))
		}
	default:
	}
}

// wholeNumber returns a quantity such as 4Gi or 0.5 as a whole number, rounded up, or "" for any other text.
func wholeNumber(text string) string {
	amount, valid := quantity.Parse(text)
	if !valid {
		amount, valid = quantity.Parse(quantity.Mend(text))
	}
	if !valid || amount.Value() <= 0 {
		return ""
	}
	return strconv.FormatInt(amount.Value(), 10)
}

func (p startParam) validateJSON(value string) {
	switch written := strings.TrimSpace(p.value); {
	case json.Valid([]byte(value)):
		if p.name == "resources" {
			p.validateResources(value)
		}
	case json.Valid([]byte(written)) && strings.HasPrefix(written, "{"):
		p.at.Report(startValueRule,
			"bash takes the quotes out of this JSON; put single quotes around it, inside the string: \"'{…}'\"")
	default:
		p.at.Report(startValueRule,
			"this is not JSON once bash has read it; write an object in single quotes: \"'{…}'\"")
	}
}

func (p startParam) validateResources(value string) {
	if !strings.HasPrefix(strings.TrimSpace(value), "{") {
		p.at.Report(startValueRule, "resources takes a JSON object of names and amounts")
		return
	}
	resources, valid := parseResources(value)
	if !valid {
		p.at.Lenient().Report(startValueRule, "Ray stops at an amount that is not a number; remove its quotes")
	}
	for name, option := range map[string]string{
		"CPU": "num-cpus", "GPU": "num-gpus", "memory": "memory", "object_store_memory": "object-store-memory",
	} {
		if _, given := resources[name]; given {
			p.at.Lenient().Report(startValueRule, "Ray stops at %s among the custom resources; use %s", name, option)
		}
	}
}

// parseResources reads a JSON object of amounts.
func parseResources(text string) (resources map[string]float64, valid bool) {
	err := json.Unmarshal([]byte(text), &resources)
	return resources, err == nil && resources != nil
}
