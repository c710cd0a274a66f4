// Package secret says which parts of an object must reach no output: command lines, the values of variables, and the
// value of whatever has a name that says that it is secret.
package secret

import (
	"slices"
	"strings"
	"unicode"
)

// words mark a name as a secret's. They are matched in lower case, with no separators.
var words = []string{
	"password", "passwd", "pwd", "passphrase", "secret", "token", "credential", "authorization", "connectionstring",
	"apikey", "accesskey", "accountkey", "privatekey", "clientkey", "licensekey", "encryptionkey", "signingkey",
	"jaasconfig", "userinfo",
}

// IsName reports whether the name of an option or a property says that its value is secret.
func IsName(name string) bool {
	plain := strings.Map(func(r rune) rune {
		if r == '.' || r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	// These are common in other names, such as topologyKey, so they count only as a last word of their own.
	if separator := strings.LastIndexAny(name, "._-"); separator >= 0 {
		last := name[separator+1:]
		if strings.EqualFold(last, "key") || strings.EqualFold(last, "pass") {
			return true
		}
	}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(plain, word) })
}

// isReference reports whether a field of Kubernetes only points at a secret or switches one on, as secretName does.
func isReference(name string) bool {
	switch name {
	case "secret", "secrets", "imagePullSecrets", "serviceAccountToken", "automountServiceAccountToken", "httpTokens",
		"secretType", "enableK8sTokenAuth":
		return true
	}
	return !strings.ContainsAny(name, "._-") && (strings.HasSuffix(name, "Name") || strings.HasSuffix(name, "Ref"))
}

func holdsSecret(name string) bool {
	// Spark has properties such as spark.executorEnv.NAME.
	return strings.Contains(name, "Env.") || IsName(name) && !isReference(name)
}

// isCommand reports whether a field holds a command line, which can have a password under any name, or under none.
func isCommand(name string) bool {
	switch name {
	case "args", "command", "arguments", "entrypoint":
		return true
	}
	return strings.HasSuffix(name, "avaOptions")
}

// Scope is how much under a value is secret. Enter leads from a value to its parts.
type Scope uint8

// The scopes. The zero one is that of an object's root.
const (
	root Scope = iota
	open
	variableName
	// variableSource is a valueFrom, whose fields are references.
	variableSource
	// variables is a list of them, each with a name and a value.
	variables
	variable
	// closed has only secrets under it, but for the keys.
	closed
	// variableValue is secret keys and all, as when JSON was written with no quotes.
	variableValue
)

// Enter returns the scope of a field or a map's entry. An empty name stands for a list's item.
func (s Scope) Enter(name string) Scope {
	switch {
	case s == variables && name == "":
		return variable
	case s == variable && name == "name":
		return variableName
	case s == variableValue, s == variable && name == "value":
		return variableValue
	case s >= variables && name == "valueFrom":
		return variableSource
	case s >= variables:
		return closed
	case s == root && (name == "data" || name == "stringData"):
		// A Secret that lost its separator runs into the next object.
		return closed
	}
	switch name {
	case "env", "Env", "envs", "environment", "httpHeaders":
		return variables
	case "envVars", "env_vars", "userData", "kubectl.kubernetes.io/last-applied-configuration":
		return closed
	}
	if holdsSecret(name) || isCommand(name) {
		return closed
	}
	return open
}

// IsSecret reports whether a scalar in this scope is a secret.
// One that stands in the place of a list of variables, or of a valueFrom, may hold a value too.
func (s Scope) IsSecret() bool { return s >= variableSource }

// Hides reports whether a text in this scope is a secret, or holds one. People write NAME=value as a variable's name.
func (s Scope) Hides(text string) bool {
	return s.IsSecret() || s == variableName && strings.Contains(text, "=")
}

// IsVariable reports whether this is the scope of one variable, with its name and value.
func (s Scope) IsVariable() bool { return s == variable }

// HidesKeys reports whether the keys of an object in this scope are secret too.
func (s Scope) HidesKeys() bool { return s == variableValue }
