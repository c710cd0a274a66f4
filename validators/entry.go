package validators

import (
	"iter"
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// Entry is a document that bears on the answer of Explain: one that runs pods, or one that has errors.
type Entry struct {
	// Document is the verdict on it. An entry whose document is not valid, or is skipped, is not placed.
	Document *validatordv1.Document
	runsPods bool
	job      placement.Job
}

func (e Entry) isJob() bool {
	return e.Document.GetValid() && !e.Document.GetSkipped() && e.job.Roles() > 0
}

// Entries yields the entries of a chunk. It fails only at a limit. The run must have placement among its options.
func (r *Run) Entries(chunk Chunk) iter.Seq2[Entry, error] { return r.entries(chunk, false) }

// entries can learn of the cluster as it goes, in the place of Learn, if one goroutine reads all the chunks.
func (r *Run) entries(chunk Chunk, learns bool) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for document := range r.documents(chunk) {
			entry, err := r.newEntry(&document, learns)
			matters := entry.runsPods || !entry.Document.GetValid() || err != nil
			if matters && !yield(entry, err) {
				return
			}
		}
	}
}

func (r *Run) newEntry(document *manifest.Document, learns bool) (Entry, error) {
	o := r.readForPlacement(document)
	facts := o.validate(nil)
	roles := facts.Roles
	entry := Entry{Document: o.verdict()}
	if o.kind == nil {
		isBrokenJob := !entry.Document.GetValid() && mayBeOfJob(document.Kind)
		entry.runsPods = isBrokenJob || describesPods(document.Root.Get("spec"))
		return entry, nil
	}
	entry.runsPods = o.kind.Purpose == kind.RunsPods
	if !entry.Document.GetValid() && !stands(&o, roles, entry.Document) {
		return entry, nil
	}
	entry.Document.Valid, entry.Document.Violations, entry.Document.Omitted = true, nil, nil
	if learns {
		r.addSupply(&o, facts)
	}
	if len(roles) == 0 {
		return entry, nil
	}
	var err error
	entry.job, err = r.newJob(&o, roles)
	return entry, err
}

// stands reports whether an object takes part in spite of its errors, because a cluster has it as it is.
// A stored job does not if its operator refuses it, since that is why it has no pods.
func stands(o *object, roles []pod.Role, verdict *validatordv1.Document) bool {
	isPastAdmission := func(v *validatordv1.Violation) bool { return v.GetStage() > report.Admission }
	switch {
	case len(roles) == 1 && placement.IsSettled(roles[0]):
		return true
	case !isStored(o.document):
		return false
	}
	return o.kind.Informs&kind.Placement != 0 || o.kind.Purpose != kind.RunsPods ||
		!slices.ContainsFunc(verdict.GetViolations(), isPastAdmission)
}

// mayBeOfJob is for a document that could not be read as any kind.
func mayBeOfJob(kindName string) bool {
	k := checkedKindNamed(kindName)
	return k == nil || k.Purpose == kind.RunsPods
}

// describesPods guesses whether a part of an unknown kind's spec stands for pods, by the fields that operators use.
func describesPods(node *manifest.Node) bool {
	if node == nil {
		return false
	}
	for key, value := range node.Members {
		switch key.Text {
		case "openAPIV3Schema", "rules":
			// A schema or a policy only speaks of pods.
			return false
		case "containers", "image", "imageName", "podTemplate", "runtimeRef", "predictor", "workflowTemplateRef":
			if value.Kind != manifest.Null {
				return true
			}
		}
	}
	for i := range node.Children {
		if describesPods(&node.Children[i]) {
			return true
		}
	}
	return false
}
