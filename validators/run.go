package validators

import (
	"cmp"
	"iter"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/manifest"
)

// Run checks documents that belong together, without holding them. First give every chunk to
// Learn, which picks out quotas and pools. Then give each to Check, from any number of goroutines.
type Run struct {
	validator *Validator
	settings  settings
	// topics are the checks across objects that the run makes.
	topics kind.Topic
	quotas quotas
	placer *placer
}

// NewRun starts a run with a request's options. It does not read the request's manifests.
func (v *Validator) NewRun(options *validatordv1.ValidateManifestsRequest) (*Run, error) {
	if err := checkNamespace(options.GetNamespace()); err != nil {
		return nil, err
	}
	s, err := v.newSettings(options, options.GetNamespace())
	if err != nil {
		return nil, err
	}
	r := &Run{validator: v, settings: s, topics: kind.Quotas, quotas: quotas{}, placer: new(placer)}
	if options.GetPlacement() {
		r.topics |= kind.Placement
	}
	return r, nil
}

func (r *Run) isInformedBy(k *kind.Kind) bool { return k != nil && k.Informs&r.topics != 0 }

// Learn takes note of the valid objects in a chunk that bear on other documents.
func (r *Run) Learn(chunk Chunk) error {
	// Most chunks need not be parsed twice.
	if findKind(func(k *kind.Kind) bool { return r.isInformedBy(k) && strings.Contains(chunk.Text, k.Name) }) == nil {
		return nil
	}
	for document := range r.documents(chunk) {
		k := kindServed(document.APIVersion, document.Kind)
		if !r.isInformedBy(k) {
			continue
		}
		if k.Informs&kind.Placement != 0 {
			r.learnSupply(&document)
			continue
		}
		o := r.settings.fromDocument(k, &document)
		facts := o.validate(nil)
		if !o.finish().Valid || facts.Quota == nil {
			continue
		}
		if err := r.quotas.add("manifests", o.ownNamespace(), facts.Quota()); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) documents(chunk Chunk) iter.Seq[manifest.Document] {
	return manifest.Chunk(chunk).Documents(r.validator.text)
}

// read passes over context that the run has no use for.
func (r *Run) read(document *manifest.Document) object {
	k := kindServed(document.APIVersion, document.Kind)
	if k != nil && k.Purpose == kind.Context && !r.isInformedBy(k) {
		k = nil
	}
	return r.settings.fromDocument(k, document)
}

// Check yields the verdict on each document of a chunk. It fails only at a limit.
func (r *Run) Check(chunk Chunk) iter.Seq2[*validatordv1.Document, error] {
	return r.check(r.documents(chunk))
}

func (r *Run) check(documents iter.Seq[manifest.Document]) iter.Seq2[*validatordv1.Document, error] {
	return func(yield func(*validatordv1.Document, error) bool) {
		for document := range documents {
			o := r.read(&document)
			err := r.checkAcross(&o, o.validate(nil))
			if !yield(o.verdict(), cmp.Or(r.validator.budget.Err(), err)) {
				return
			}
		}
	}
}

// checkAcross compares a job with what the run has learnt.
func (r *Run) checkAcross(job *object, facts kind.Facts) error {
	if len(facts.Roles) == 0 {
		return nil
	}
	var err error
	if r.topics&kind.Placement != 0 && job.root.Valid() {
		err = r.warnOfPlacement(job, facts.Roles)
	}
	quotas := r.quotas.of(job)
	if err := r.validator.countQuotas(len(quotas), facts); err != nil {
		return err
	}
	job.checkQuotas(quotas, facts, object{})
	return err
}
