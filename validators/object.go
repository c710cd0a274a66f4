package validators

import (
	"cmp"
	"slices"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/schema"
)

// disableAnnotation lists, between commas, the rules whose warnings an object does not want.
const disableAnnotation = "validatord/disable"

// object is one object on its way through the checks, whether it came typed or as text.
type object struct {
	settings
	report *report.Report
	root   report.Field
	// kind and message are nil if there is nothing to check.
	kind    *kind.Kind
	version string
	message meta.Object
	binding schema.Binding
	// document is nil if the object came typed.
	document *manifest.Document
}

func (s settings) begin() object {
	r := report.New(s.Options)
	return object{settings: s, report: r, root: r.Root()}
}

func (s settings) fromMessage(k *kind.Kind, message meta.Object) object {
	o := s.begin()
	o.kind, o.message = k, message
	o.version = validateType(o.root, k, message.GetApiVersion(), message.GetKind())
	return o
}

// fromDocument reads a document as the given kind. With none, it only looks for a near miss.
func (s settings) fromDocument(k *kind.Kind, document *manifest.Document) object {
	o := s.begin()
	o.document = document
	if document.Problem != nil && o.report.IsDisabled(report.PlaceholderRule) {
		document.PassOverPlaceholders(s.text)
		k = cmp.Or(k, kindServed(document.APIVersion, document.Kind))
	}
	if document.Problem != nil {
		document.Problem.ReportAt(o.root)
		return o
	}
	if k == nil || document.Root.Kind != manifest.Object {
		k = identify(o.root, document)
	}
	if k == nil {
		return o
	}
	o.kind, o.message = k, k.New()
	o.version = validateType(o.root, k, document.APIVersion, document.Kind)
	o.binding = schema.Bind(o.root, document.Root, o.message, o.schemaOptions())
	return o
}

func (o *object) schemaOptions() schema.Options {
	options := schema.Options{
		Schema: o.kind.Schema(o.version), UnknownFields: o.unknownFields, DecodedAt: o.kind.DecodedAt,
		Moved: o.kind.Moved, MayBeRewritten: o.kind.Mutate != nil,
	}
	if o.kind.Purpose == kind.Context {
		// Such a kind's message holds only the fields that we need.
		options.UnknownFields = validatordv1.UnknownFields_UNKNOWN_FIELDS_IGNORE
	}
	return options
}

// validate applies the schema and the kind's rules. previous may be nil.
func (o *object) validate(previous meta.Object) kind.Facts {
	var facts kind.Facts
	if o.kind != nil {
		// This bounds the memory for one object, and allows a few thousand roles or tens of thousands of containers.
		o.report.Within(o.text.Bytes/3, manifest.LimitRule, func() { facts = o.applyRules(previous) })
	}
	return facts
}

func (o *object) applyRules(previous meta.Object) kind.Facts {
	if muted, ok := o.message.GetMetadata().GetAnnotations()[disableAnnotation]; ok {
		o.report.MuteWarnings(knownRules(muted))
	}
	options, checked := o.schemaOptions(), o.message
	if o.kind.Mutate != nil {
		checked = cmp.Or(o.kind.Mutate(o.message, previous != nil), o.message)
		options.Rewritten = checked != o.message
	}
	schema.Check(o.root, checked, o.binding, options)
	switch metadata := o.message.GetMetadata(); {
	case o.kind.Purpose == kind.Context:
	case previous == nil:
		meta.Validate(o.root, metadata, o.kind.Namespaced)
	default:
		meta.ValidateUpdated(o.root, metadata, o.kind.Namespaced)
	}
	return o.kind.Rules.Apply(kind.Input[meta.Object]{
		Root: o.root, Object: checked, Previous: previous, Namespace: o.ownNamespace(),
		Limits: o.text, InstanceTypes: o.instanceTypes,
	})
}

func knownRules(list string) []string {
	var prefixes []string
	for prefix := range strings.SplitSeq(list, ",") {
		prefix = strings.TrimSpace(prefix)
		if !slices.Contains(prefixes, prefix) && report.Known(prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}

func (o *object) kindName() string {
	if o.kind == nil {
		return ""
	}
	return o.kind.Name
}

func (o *object) ownNamespace() meta.Namespace { return meta.NamespaceOf(o.message, o.namespace) }

// finish ends the object's report. Its fields are then dead.
func (o *object) finish() report.Result {
	if o.document == nil {
		return o.report.Finish(nil)
	}
	return o.report.Finish(o.document)
}

// maxEchoedName leaves every valid name whole.
const maxEchoedName = 253

// verdict finishes an object that came as text.
func (o *object) verdict() *validatordv1.Document {
	result, document := o.finish(), o.document
	verdict := &validatordv1.Document{
		Valid: result.Valid, Violations: result.Violations, Omitted: result.Omitted,
		Skipped: result.Valid && (o.kind == nil || o.kind.Purpose == kind.Context),
	}
	if document.Problem != nil {
		verdict.Line = document.Problem.Line
		return verdict
	}
	// A copy, so that a verdict does not keep the whole text alive.
	echo := func(text string) string { return strings.Clone(display.Escape(display.Clip(text, maxEchoedName))) }
	metadata := document.Root.Get("metadata")
	verdict.ApiVersion, verdict.Kind, verdict.Line = echo(document.APIVersion), echo(document.Kind), document.Root.Line
	verdict.Name = echo(cmp.Or(metadata.Get("name").Str(), metadata.Get("generateName").Str()))
	if namespace := metadata.Get("namespace").Str(); namespace != "" {
		verdict.Namespace = new(echo(namespace))
	}
	return verdict
}
