// Package workload describes Kubernetes' own kinds that run pods.
package workload

import "github.com/validatord/validatord/validators/internal/kind"

// Kinds describes the kinds.
var Kinds []*kind.Kind
