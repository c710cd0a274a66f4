package validators

import (
	"cmp"
	"iter"
	"strings"
	"sync"
	"sync/atomic"

	karpenterv1 "github.com/validatord/validatord/gen/validatord/karpenter/v1"
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/karpenter"
	"github.com/validatord/validatord/validators/manifest"
	"github.com/validatord/validatord/validators/meta"
	"github.com/validatord/validatord/validators/placement"
	"github.com/validatord/validatord/validators/pod"
	"github.com/validatord/validatord/validators/quota"
	"github.com/validatord/validatord/validators/report"
)

// Run checks documents that belong together, without holding them. First give every chunk to
// Learn, which picks out quotas and pools. Then give each to Check, from any number of goroutines.
type Run struct {
	validator *Validator
	settings  settings
	placement bool
	quotas    quotas
	places    []*placement.Place
	cluster   func() *placement.Cluster
	// steps counts the comparisons of placement so far.
	steps atomic.Int64
}

// NewRun starts a run with a request's options. It does not read the request's manifests.
func (v *Validator) NewRun(options *validatordv1.ValidateManifestsRequest) (*Run, error) {
	s, err := v.newSettings(options.GetDisable(), options.GetUnknownFields(), options.GetNamespace())
	if err != nil {
		return nil, err
	}
	r := &Run{validator: v, settings: s, placement: options.GetPlacement()}
	r.cluster = sync.OnceValue(func() *placement.Cluster { return placement.NewCluster(r.places) })
	return r, nil
}

// Learn takes note of the valid objects in a chunk that other documents are held against.
func (r *Run) Learn(chunk manifest.Chunk) error {
	// Most chunks need not be parsed twice.
	has := func(word string) bool { return strings.Contains(chunk.Text, word) }
	if !has(quotaKind.Name) && (!r.placement || !has("Node") && !has("Provisioner")) {
		return nil
	}
	for document := range chunk.Documents(r.validator.text) {
		s := r.read(document)
		if s.kind == nil || s.kind.IsJob || s.kind != quotaKind && !r.placement {
			s.finish()
			continue
		}
		if s.validate(nil); !s.finish().Valid {
			continue
		}
		if s.kind == quotaKind {
			if err := r.quotas.add("manifests", &s); err != nil {
				return err
			}
		} else if place := placeOf(s.object); place != nil {
			r.places = append(r.places, place)
		}
	}
	return nil
}

func placeOf(object meta.Object) *placement.Place {
	switch object := object.(type) {
	case *karpenterv1.NodePool:
		return placement.PoolPlace("NodePool", nameOf(object), karpenter.OfNodePool(object))
	case *karpenterv1.Provisioner:
		return placement.PoolPlace("Provisioner", nameOf(object), karpenter.OfProvisioner(object))
	case *kubev1.Node:
		return placement.NodePlace(object)
	}
	return nil
}

func nameOf(object meta.Object) string {
	return cmp.Or(object.GetMetadata().GetName(), object.GetMetadata().GetGenerateName())
}

func (r *Run) read(document manifest.Document) subject {
	var kind *Kind
	if document.APIVersion == "v1" && document.Kind == quotaKind.Name {
		kind = quotaKind
	} else if document.APIVersion == "v1" && document.Kind == nodeKind.Name && r.placement {
		kind = nodeKind
	}
	return r.settings.fromDocument(kind, document)
}

// Check yields the verdict on each document of a chunk. It fails only if placement passes its limit.
func (r *Run) Check(chunk manifest.Chunk) iter.Seq2[*validatordv1.Document, error] {
	return func(yield func(*validatordv1.Document, error) bool) {
		for document := range chunk.Documents(r.validator.text) {
			s := r.read(document)
			roles := s.validate(nil)
			var err error
			if len(roles) > 0 {
				if r.placement && s.root.Valid() {
					if err = r.spend(roles); err == nil {
						r.cluster().Warn(roles)
					}
				}
				quota.Validate(r.quotas[s.ownNamespace().OrDefault()], roles, nil)
			}
			if !yield(verdictOn(document, &s), err) {
				return
			}
		}
	}
}

// spend counts the placement of one job against the limit.
func (r *Run) spend(roles []pod.Role) error {
	if limit := r.validator.limits.Comparisons; r.steps.Add(r.cluster().Steps(roles)) > int64(limit) {
		return overLimit("manifests", "placing these jobs on %d pools and nodes is over the limit of %d comparisons; send fewer at once", len(r.places), limit)
	}
	return nil
}

// maxEchoedName leaves every valid name whole.
const maxEchoedName = 253

// verdictOn finishes a subject.
func verdictOn(document manifest.Document, s *subject) *validatordv1.Document {
	result := s.finish()
	verdict := &validatordv1.Document{
		Valid: result.Valid, Violations: result.Violations, Omitted: result.Omitted,
		Skipped: result.Valid && document.Problem == nil && (s.kind == nil || s.kind.rules == nil),
	}
	if document.Problem != nil {
		verdict.Line = document.Problem.Line
		return verdict
	}
	// A copy, so that a verdict does not keep the whole text alive.
	echo := func(text string) string { return strings.Clone(report.Escape(report.Clip(text, maxEchoedName))) }
	metadata := document.Root.Get("metadata")
	verdict.ApiVersion, verdict.Kind, verdict.Line = echo(document.APIVersion), echo(document.Kind), document.Root.Line
	verdict.Name = echo(cmp.Or(metadata.Get("name").Str(), metadata.Get("generateName").Str()))
	if namespace := metadata.Get("namespace").Str(); namespace != "" {
		verdict.Namespace = new(echo(namespace))
	}
	return verdict
}
