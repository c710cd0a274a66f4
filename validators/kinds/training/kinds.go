// Package training describes the kinds that run distributed training and inference.
package training

import "github.com/validatord/validatord/validators/internal/kind"

// Kinds describes the kinds.
var Kinds []*kind.Kind
