package kuberay

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// optionType is what an option of "ray start" takes.
type optionType uint8

const (
	noOption optionType = iota
	flagOption
	textOption
	integerOption
	numberOption
	booleanOption
	choiceOption
	jsonOption
)

// startOptions lists the options of "ray start" in Ray 2.54.
var startOptions = [...][]string{
	flagOption: {
		"block", "disable-usage-stats", "enable-object-reconstruction", "enable-resource-isolation", "head",
		"no-monitor", "no-redirect-output", "ray-debugger-external", "verbose",
	},
	textOption: {
		"address", "autoscaling-config", "cgroup-path", "dashboard-host", "labels", "labels-file", "node-ip-address",
		"node-name", "object-spilling-directory", "plasma-directory", "redis-password", "redis-shard-ports",
		"redis-username", "temp-dir", "tracing-startup-hook", "worker-port-list",
	},
	integerOption: {
		"dashboard-agent-grpc-port", "dashboard-agent-listen-port", "dashboard-port", "max-worker-port", "memory",
		"metrics-export-port", "min-worker-port", "node-manager-port", "num-cpus", "num-gpus", "object-manager-port",
		"object-store-memory", "port", "ray-client-server-port", "runtime-env-agent-port", "system-reserved-memory",
	},
	numberOption:  {"system-reserved-cpu"},
	booleanOption: {"include-dashboard", "include-log-monitor"},
	choiceOption:  {"log-color", "log-style"},
	jsonOption:    {"resources", "system-config"},
}

func typeOfOption(name string) optionType {
	for takes, names := range startOptions {
		if slices.Contains(names, name) {
			return optionType(takes)
		}
	}
	return noOption
}

// choicesOf returns the values of a boolean or a choice, which may be written in any case.
func choicesOf(option string) []string {
	switch option {
	case "log-color":
		return []string{"auto", "true", "false"}
	case "log-style":
		return []string{"auto", "record", "pretty"}
	default:
		return []string{"true", "false", "yes", "no", "on", "off", "1", "0", "t", "f", "y", "n"}
	}
}

// isSwitch reports whether the operator turns a parameter into a bare option, for true, or drops it, for false.
func isSwitch(option, value string) bool {
	if typeOfOption(option) == booleanOption || option == "log-color" {
		return false
	}
	return strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
}

func isDropped(option, value string) bool {
	return isSwitch(option, value) && strings.EqualFold(value, "false")
}

// parseNumber reads a number as Python's float does.
func parseNumber(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	for i := range len(text) {
		betweenDigits := i > 0 && i+1 < len(text) && isDigit(text[i-1]) && isDigit(text[i+1])
		if text[i] == '_' && !betweenDigits || text[i] == 'x' || text[i] == 'X' {
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return number, err == nil || math.IsInf(number, 0)
}

// parseInteger reads a number as Python's int does, which has no bound.
func parseInteger(text string) (float64, bool) {
	if strings.Trim(strings.TrimSpace(text), "+-_0123456789") != "" {
		return 0, false
	}
	return parseNumber(text)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
