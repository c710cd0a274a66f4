// Package label checks one Kubernetes label.
//
// A function returns what is wrong, in words that follow the text in a sentence, or "" if nothing is.
// It does not allocate for a valid text.
package label

import "github.com/validatord/validatord/validators/internal/label"

// KeyFault says what is wrong with a label's key: a name, after an optional domain and "/".
func KeyFault(key string) string { return label.KeyFault(key) }

// ValueFault says what is wrong with a label's value, which may be empty. Ray and Kubernetes agree on values.
func ValueFault(value string) string { return label.ValueFault(value) }
