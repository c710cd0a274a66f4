// Package kuberay describes KubeRay's kinds.
package kuberay

import "github.com/validatord/validatord/validators/internal/kind"

// Kinds describes the kinds.
var Kinds []*kind.Kind
