package pod

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

// ValidateTargetPort checks the number or name by which something else refers to a pod's port.
func ValidateTargetPort(at report.Field, port *kubev1.IntOrString) { validatePortOrName(at, port) }
