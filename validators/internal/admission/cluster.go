package admission

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

const (
	unknownFieldRule = "schema.unknown-field"
	enumRule         = "schema.enum"
	decodeRule       = "schema.decode"
	quotaRule        = "quota.exceeded"
)

// clusterSchema is where the cluster's schema has let through what ours does not.
type clusterSchema struct {
	root *manifest.Node
	// accepted holds the fields that the API server has judged, and we refuse.
	accepted map[string]bool
	// extended holds the objects that have a field which we do not know. It may stand in for one that we miss.
	extended map[*manifest.Node]bool
	// switched holds the objects with a choice that we do not know, such as an operator. It may give their other
	// values another meaning.
	switched map[*manifest.Node]bool
}

func newClusterSchema(c Case) *clusterSchema {
	s := &clusterSchema{
		root: c.Root, accepted: map[string]bool{},
		extended: map[*manifest.Node]bool{}, switched: map[*manifest.Node]bool{},
	}
	if c.Root == nil {
		return s
	}
	for _, v := range judgedByAPIServer(c) {
		s.accepted[v.GetField()] = true
		if v.GetRule() == enumRule {
			s.switched[parsePath(v.GetField()).object(c.Root)] = true
		}
	}
	for _, v := range c.Violations {
		if v.GetRule() == unknownFieldRule {
			s.extended[parsePath(v.GetField()).parent().object(c.Root)] = true
		}
	}
	return s
}

// excuses reports whether an error is the API server's to give, or follows from a value that only we refuse.
func (s *clusterSchema) excuses(v *validatordv1.Violation) bool {
	if s.root == nil || v.GetRule() == quotaRule {
		return false
	}
	at := parsePath(v.GetField())
	nearest, _ := at.follow(s.root)
	return s.accepted[v.GetField()] || s.extended[nearest] || s.switched[at.object(s.root)]
}

// judgedByAPIServer returns the errors on which the API server has had the last word.
func judgedByAPIServer(c Case) []*validatordv1.Violation {
	// The API server gives an object its uid just before it validates it. A review without one was written by a tool,
	// so only the schema is taken as applied, and not the rules of Kubernetes itself or those on what may change.
	validated := c.Root.Get("metadata").Get("uid").Str() != ""
	asNew := c.Findings
	if !validated && c.Stored != nil {
		asNew = c.AsNew()
	}
	var judged []*validatordv1.Violation
	for _, v := range c.errors() {
		if v.GetStage() != report.Admission || !isAPIServerRule(c.Kind, v) {
			continue
		}
		inCRD := !c.Kind.BuiltIn && !strings.HasPrefix(v.GetField(), "metadata") && asNew.has(v)
		if validated || inCRD || isSchemaRule(v) {
			judged = append(judged, v)
		}
	}
	return judged
}

func (f Findings) has(v *validatordv1.Violation) bool {
	return slices.ContainsFunc(f.Violations, func(other *validatordv1.Violation) bool {
		return other.GetRule() == v.GetRule() && other.GetField() == v.GetField()
	})
}

func isSchemaRule(v *validatordv1.Violation) bool {
	return strings.HasPrefix(v.GetRule(), "schema.") && v.GetRule() != decodeRule
}

// isAPIServerRule tells the API server's part of admission from that of an operator's webhook.
func isAPIServerRule(k *kind.Kind, v *validatordv1.Violation) bool {
	operatorHasWebhook := !k.BuiltIn && k.DecodedAt == report.Admission
	switch {
	case !operatorHasWebhook:
		return true
	case isSchemaRule(v):
		return !isFreeForm(k, parsePath(v.GetField()))
	default:
		// A rule sorts before those whose ids start with its own.
		return report.Rules(v.GetRule())[0].InCRD
	}
}

// isFreeForm reports whether a path leads into a part of which the CRD says nothing.
func isFreeForm(k *kind.Kind, at path) bool {
	message := k.New().ProtoReflect().Descriptor()
	for _, s := range at.parent() {
		if s.inBrackets || message == nil {
			continue
		}
		field := message.Fields().ByJSONName(s.name)
		if field == nil {
			return false
		}
		extra, _ := proto.GetExtension(field.Options(), schemav1.E_Field).(*schemav1.Field)
		if extra.GetFreeForm() {
			return true
		}
		if field.IsMap() {
			field = field.MapValue()
		}
		message = field.Message()
	}
	return false
}
