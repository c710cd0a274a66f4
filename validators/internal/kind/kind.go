// Package kind is how a kind of object describes itself to the engine.
package kind

import (
	"reflect"
	"slices"
	"sync"

	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/schema"
)

// Purpose is what objects of a kind are for. It decides which call takes them.
type Purpose uint8

// The purposes.
const (
	// RunsPods kinds go to ValidateJob.
	RunsPods Purpose = iota
	// Provisions kinds go to ValidateProvisioning.
	Provisions
	// Context kinds are not checked. They are read only for what they say about others, and count as skipped.
	Context
)

// Topic is a check across objects, for which some kinds must be read before the rest.
type Topic uint8

// The topics.
const (
	Quotas Topic = 1 << iota
	Placement
)

// Kind describes one kind of object.
type Kind struct {
	// Group is empty for Kubernetes' core group.
	Group, Version, Name string
	// Resource is the name in the API server's paths, such as "mpijobs".
	Resource   string
	Namespaced bool
	Purpose    Purpose
	// Informs holds the topics on which objects of the kind bear on others.
	Informs Topic

	// BuiltIn kinds are decoded as Go types at admission. The others are checked by a CRD first.
	BuiltIn bool
	// DecodedAt is the stage at which an object is decoded into Go types.
	DecodedAt report.Stage
	// Upstream names the release whose verdicts the rules give, such as "mpi-operator 0.8.2".
	Upstream string

	// Deprecated are older versions that are still served. They draw a warning, and are checked.
	Deprecated []string
	// Retired are the apiVersions, in other groups, that once served the kind.
	// Any version of Group that is not served is an error too.
	Retired []string
	// Foreign says, by apiVersion, which other operator has a kind of the same name. Its objects are skipped.
	Foreign map[string]string
	// Moved says, by path, what became of the fields of earlier versions.
	Moved map[string]string

	// Mutate stands for an operator's mutating webhook, which runs before the CRD's checks. It returns a copy with the
	// webhook's defaults, or nil if there are none to fill. It is nil for a kind with no such webhook.
	Mutate func(object meta.Object, isUpdate bool) meta.Object
	Rules  Rules

	// schemas holds a *schema.Schema for each version that has been used.
	schemas sync.Map
}

// APIVersion returns the current version with its group.
func (k *Kind) APIVersion() string {
	if k.Group == "" {
		return k.Version
	}
	return k.Group + "/" + k.Version
}

// Serves reports whether upstream serves the kind in a group and version.
func (k *Kind) Serves(group, version string) bool {
	return group == k.Group && (version == k.Version || slices.Contains(k.Deprecated, version))
}

// New returns an empty message of the kind.
func (k *Kind) New() meta.Object {
	object, _ := reflect.TypeAssert[meta.Object](reflect.New(k.Rules.message.Elem()))
	return object
}

// Describes reports whether a message is of the kind.
func (k *Kind) Describes(object meta.Object) bool { return reflect.TypeOf(object) == k.Rules.message }

// Schema returns the schema of a version that is served. It is made on first use, so a kind costs nothing until then.
func (k *Kind) Schema(version string) *schema.Schema {
	if k.BuiltIn {
		return schema.BuiltIn()
	}
	known, ok := k.schemas.Load(version)
	if !ok {
		known, _ = k.schemas.LoadOrStore(version, schema.OfCRD(k.New(), version))
	}
	found, _ := known.(*schema.Schema)
	return found
}
