package schema

import (
	"reflect"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
)

// Schema is the messages as one version of one kind has them. Kinds share messages, such as a pod's, but their CRDs
// were made from different releases of Kubernetes. Many goroutines may use a Schema.
type Schema struct {
	builtIn bool
	version *schemav1.Version
	// plans holds a *plan for each generated struct type.
	plans sync.Map
}

var builtIn = &Schema{builtIn: true}

// BuiltIn returns the schema of Kubernetes' own kinds, which no CRD checks before they are decoded.
func BuiltIn() *Schema { return builtIn }

// OfCRD returns the schema of one version of a custom kind.
func OfCRD(root proto.Message, version string) *Schema {
	source, _ := proto.GetExtension(root.ProtoReflect().Descriptor().Options(), schemav1.E_Source).(*schemav1.Source)
	for _, served := range source.GetVersions() {
		if served.GetName() == version {
			return &Schema{version: served}
		}
	}
	return new(Schema)
}

func (s *Schema) planFor(goType reflect.Type) *plan {
	known, ok := s.plans.Load(goType)
	if !ok {
		known, _ = s.plans.LoadOrStore(goType, s.newPlan(goType))
	}
	p, _ := known.(*plan)
	return p
}

// adjust gives a field what this version says of it.
func (s *Schema) adjust(f *field) {
	f.releases = kubeversion.All
	if s.builtIn {
		f.releases = kubeversion.Since(int(f.extra.GetSince()))
		if until := f.extra.GetUntil(); until > 0 {
			f.releases &= kubeversion.Before(int(until) + 1)
		}
		return
	}
	name := string(f.descriptor.Parent().Name()) + "." + f.name
	switch isCollection := f.isList || f.isMap; {
	case slices.Contains(s.version.GetLacks(), name):
		f.releases = 0
	case slices.Contains(s.version.GetRequires(), name):
		f.required, f.requiredInText = !isCollection, isCollection
	case slices.Contains(s.version.GetWaives(), name):
		f.required, f.requiredInText = false, false
	}
}
