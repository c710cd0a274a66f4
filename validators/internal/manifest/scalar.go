package manifest

import (
	"strconv"
	"strings"
)

// kubectlKind types an unquoted scalar as kubectl does: by YAML 1.1, with Go's integers, and with dates left as text.
func kubectlKind(plain string) Kind {
	switch plain {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE",
		"n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		return Bool
	}
	if c := plain[0]; (c >= '0' && c <= '9' || c == '+' || c == '-' || c == '.') && isNumber(plain) {
		return Number
	}
	return String
}

func isNumber(plain string) bool {
	if isNotFinite(plain) {
		return true
	}
	if plain[0] != '.' {
		plain = withoutUnderscores(plain)
	}
	// Go's floats may also be hexadecimal, "inf" or "nan", which YAML's may not.
	if strings.Trim(plain, "0123456789+-.eE") == "" {
		_, err := strconv.ParseFloat(plain, 64)
		return err == nil
	}
	if !strings.HasPrefix(strings.TrimLeft(plain, "+-"), "0") {
		return false
	}
	_, signedErr := strconv.ParseInt(plain, 0, 64)
	_, unsignedErr := strconv.ParseUint(plain, 0, 64)
	return signedErr == nil || unsignedErr == nil
}

func isNotFinite(plain string) bool {
	switch plain {
	case ".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF":
		return true
	}
	return false
}
