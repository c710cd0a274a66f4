// Package ray checks one Ray label.
package ray

import "github.com/validatord/validatord/validators/internal/ray"

// KeyFault says what Ray finds wrong with a label's key, or "". It does not allocate for a valid key.
func KeyFault(key string) string { return ray.KeyFault(key) }
