package validators

import (
	"cmp"
	"slices"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/manifest"
	"github.com/validatord/validatord/validators/meta"
	"github.com/validatord/validatord/validators/pod"
	"github.com/validatord/validatord/validators/report"
	"github.com/validatord/validatord/validators/schema"
)

// DisableAnnotation lists, between commas, the rules whose warnings an object does not want. It cannot switch an error off.
const DisableAnnotation = "validatord/disable"

// settings are a request's options for each of its objects.
type settings struct {
	report.Options
	unknownFields validatordv1.UnknownFields
	// namespace is that of objects which name none.
	namespace string
}

func (v *Validator) newSettings(disable []string, unknownFields validatordv1.UnknownFields, namespace string) (settings, error) {
	options, err := v.reportOptions(disable)
	return settings{options, unknownFields, namespace}, cmp.Or(err, checkEnum("unknown_fields", unknownFields))
}

// subject is one object on its way through the checks, whether it came typed or as text.
type subject struct {
	settings
	report *report.Report
	root   report.Field
	// kind and object are nil if there is nothing to check.
	kind    *Kind
	object  meta.Object
	binding schema.Binding
	source  report.Source
}

func (s settings) begin() subject {
	r := report.New(s.Options)
	return subject{settings: s, report: r, root: r.Root()}
}

func (s settings) fromMessage(kind *Kind, object meta.Object) subject {
	subject := s.begin()
	subject.kind, subject.object = kind, object
	validateType(subject.root, kind, object.GetApiVersion(), object.GetKind())
	return subject
}

// fromDocument reads a document as the given kind or, if that is nil, as the kind that it says it is.
func (s settings) fromDocument(kind *Kind, document manifest.Document) subject {
	subject := s.begin()
	if document.Problem != nil {
		document.Problem.ReportAt(subject.root)
		subject.source = document.Problem
		return subject
	}
	subject.source = document.Root
	apiVersion, name := document.APIVersion, document.Kind
	if kind == nil || document.Root.Kind != manifest.Object {
		kind = identify(subject.root, document.Root, apiVersion, name)
	} else {
		validateType(subject.root, kind, apiVersion, name)
	}
	if kind != nil {
		subject.kind, subject.object = kind, kind.New()
		subject.binding = schema.Bind(subject.root, document.Root, subject.object, subject.schemaOptions())
	}
	return subject
}

func (s *subject) schemaOptions() schema.Options {
	if s.kind.rules == nil {
		// Our messages hold only what we need of a built-in kind.
		return schema.Options{UnknownFields: validatordv1.UnknownFields_UNKNOWN_FIELDS_IGNORE, DecodedAt: s.kind.decodedAt, BuiltIn: true}
	}
	return schema.Options{UnknownFields: s.unknownFields, DecodedAt: s.kind.decodedAt}
}

// validate applies the schema and the kind's rules, and returns the pods of a job. previous may be nil.
func (s *subject) validate(previous meta.Object) []pod.Role {
	if s.kind == nil {
		return nil
	}
	if muted, ok := s.object.GetMetadata().GetAnnotations()[DisableAnnotation]; ok {
		s.report.MuteWarnings(knownRules(muted))
	}
	schema.Check(s.root, s.object, s.binding, s.schemaOptions())
	if s.kind.rules == nil {
		return nil
	}
	meta.Validate(s.root, s.object.GetMetadata(), s.kind.IsJob)
	return s.kind.rules(s.root, s.object, previous, s.ownNamespace())
}

func knownRules(list string) []string {
	var prefixes []string
	for prefix := range strings.SplitSeq(list, ",") {
		if prefix = strings.TrimSpace(prefix); !slices.Contains(prefixes, prefix) && report.Known(prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}

func (s *subject) kindName() string {
	if s.kind == nil {
		return ""
	}
	return s.kind.Name
}

func (s *subject) ownNamespace() meta.Namespace { return meta.NamespaceOf(s.object, s.namespace) }

// finish ends the subject's report. Its fields are then dead.
func (s *subject) finish() report.Result { return s.report.Finish(s.source) }
