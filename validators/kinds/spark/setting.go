package spark

import (
	"math"
	"strconv"
	"strings"

	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file reads values as Spark does. memory.go reads sizes.

// setting is a Spark property, and where the user set it.
type setting struct {
	text  string
	at    report.Field
	given bool
}

// typed returns a field as a setting.
func typed(at report.Field, name string, value *string) setting {
	if value == nil {
		return setting{}
	}
	return setting{*value, at.Child(name), true}
}

func typedCount(at report.Field, name string, value *int32) setting {
	if value == nil {
		return setting{}
	}
	return setting{strconv.Itoa(int(*value)), at.Child(name), true}
}

func (s setting) or(fallback setting) setting {
	if s.given {
		return s
	}
	return fallback
}

// intact reports whether the setting is absent, or was not refused.
func (s setting) intact() bool { return !s.given || s.at.Intact() }

// unlessEmpty is for the fields that the operator passes on only if they have some text.
func (s setting) unlessEmpty() setting {
	s.given = s.text != ""
	return s
}

// unpadded is for the numbers that spark-submit reads without trimming them.
func (s setting) unpadded() setting {
	if trimmed := strings.TrimSpace(s.text); trimmed != s.text {
		s.at.Refuse(confValueRule, trimmed, "%q has space around it; remove that", s.text)
	}
	return s
}

// count reads a whole number.
func (s setting) count(fallback, least int32) int32 {
	if !s.given {
		return fallback
	}
	value, err := strconv.ParseInt(strings.TrimSpace(s.text), 10, 32)
	if err != nil || int32(value) < least {
		s.at.Refuse(confValueRule, "", "%q is not a count; write a whole number, %d or more", s.text, least)
		return fallback
	}
	return int32(value)
}

// isTrue reads a boolean, and warns of a value that is not one.
func (s setting) isTrue() bool {
	text := strings.TrimSpace(s.text)
	if s.given && !isBoolean(text) {
		s.at.Lenient().Report(confValueRule,
			"%q is not a boolean, so Spark does not start; write true or false", s.text)
	}
	return strings.EqualFold(text, "true")
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// cpu returns a setting that must be a quantity, or none if it is not.
func (s setting) cpu() setting {
	if !s.given {
		return s
	}
	s.text = strings.TrimSpace(s.text)
	if _, ok := quantity.Parse(s.text); !ok {
		s.at.Refuse(confValueRule, "", "%q is not an amount of CPU; write one such as 2, 1.5 or 500m", s.text)
		return setting{}
	}
	return s
}

// factor reads a share of the heap.
func (s setting) factor(fallback float64, mayBeZero bool) float64 {
	if !s.given {
		return fallback
	}
	value, isNumber := parseJavaDouble(strings.TrimSpace(s.text))
	if isNumber && (value > 0 || value == 0 && mayBeZero) {
		return value
	}
	s.at.Refuse(confValueRule, "", "%q is not a factor; write a positive number such as 0.2", s.text)
	return fallback
}

// parseJavaDouble reads a finite number as Java does: with at most one letter for its type, and no underscore.
func parseJavaDouble(text string) (float64, bool) {
	number := strings.TrimRight(text, "dDfF")
	if len(text)-len(number) > 1 || strings.Contains(number, "_") {
		return 0, false
	}
	value, err := strconv.ParseFloat(number, 64)
	return value, err == nil && !math.IsInf(value, 0)
}
