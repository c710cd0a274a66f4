package validators

import (
	"cmp"
	"iter"
	"strconv"
	"unicode/utf8"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/manifest"
)

// maxNodeAmount is the most of a resource that Ray lets a node have.
const maxNodeAmount = 1e14

func checkNodes(nodes []*validatordv1.LabeledNode) error {
	for i, node := range nodes {
		field := func(name string) string { return "nodes[" + strconv.Itoa(i) + "]." + name }
		if !utf8.ValidString(node.GetName()) {
			return badRequest(field("name"), "the name is not valid UTF-8")
		}
		for name, amount := range node.GetResources() {
			isInRange := amount >= 0 && amount <= maxNodeAmount
			if !isInRange {
				return badRequest(field("resources"),
					"a node cannot have %v of %q; write a number from 0 to %v", amount, name, maxNodeAmount)
			}
		}
	}
	return nil
}

// readGroups returns the nodes that a demand of Ray's may run on: those of the cluster's manifest, or those listed.
func (v *Validator) readGroups(request *validatordv1.MatchSelectorRequest) ([]demand.Group, error) {
	if request.GetCluster() != nil {
		return v.readCluster(request.GetCluster())
	}
	groups := make([]demand.Group, len(request.GetNodes()))
	for i, node := range request.GetNodes() {
		groups[i] = demand.Group{
			Name: node.GetName(), Count: 1, Resources: node.GetResources(), Labels: node.GetLabels(), Running: true,
		}
	}
	return groups, nil
}

// readCluster returns the groups of the one document that describes Ray nodes.
// It refuses a text with an error, since the nodes would not start as it describes them.
func (v *Validator) readCluster(text *validatordv1.Manifest) ([]demand.Group, error) {
	named := checkedKindNamed(text.GetKind())
	if named == nil && text.GetKind() != "" {
		return nil, badRequest("cluster", "%q is not a kind that is checked", text.GetKind())
	}
	options, err := v.newSettings(new(validatordv1.ValidateJobRequest), "")
	if err != nil {
		return nil, err
	}
	var cluster []demand.Group
	for document := range v.documentsOf(text.GetText()) {
		o := options.fromDocument(cmp.Or(named, kindServed(document.APIVersion, document.Kind)), &document)
		groups, err := rayGroupsOf(&o)
		switch {
		case v.budget.Err() != nil || err != nil:
			return nil, cmp.Or(v.budget.Err(), err)
		case len(groups) > 0 && len(cluster) > 0:
			return nil, badRequest("cluster", "the text describes more than one Ray cluster; send one")
		case len(groups) > 0:
			cluster = groups
		}
	}
	if len(cluster) == 0 {
		none := badRequest("cluster", "the text describes no Ray nodes; send the manifest that has the head group")
		return nil, cmp.Or(v.budget.Err(), none)
	}
	return cluster, nil
}

func (v *Validator) documentsOf(text string) iter.Seq[manifest.Document] {
	return func(yield func(manifest.Document) bool) {
		for chunk := range manifest.Split([]byte(text)) {
			for document := range chunk.Documents(v.text) {
				if !yield(document) {
					return
				}
			}
		}
	}
}

func rayGroupsOf(o *object) ([]demand.Group, error) {
	if problem := o.document.Problem; problem != nil {
		return nil, badRequest("cluster", "line %d cannot be read: %s", problem.Line, problem.Message)
	}
	facts := o.validate(nil)
	var groups []demand.Group
	if o.root.Valid() && facts.RayGroups != nil {
		groups = facts.RayGroups()
	}
	return groups, firstError("cluster", o.finish())
}
