package requirement

import kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"

// NodeNameField is the one key of matchFields.
const NodeNameField = "metadata.name"

// Term is a node selector term: conditions on a node's labels and on its name, which must all hold.
type Term struct {
	Labels, Fields Conditions
}

// NewTerm reads a node selector term.
func NewTerm(term *kubev1.NodeSelectorTerm) Term {
	return Term{
		Labels: Combine(FromExpressions(term.GetMatchExpressions())),
		Fields: Combine(FromExpressions(term.GetMatchFields())),
	}
}

// Empty reports whether the term has no condition. Such a term matches no node.
func (t Term) Empty() bool { return len(t.Labels)+len(t.Fields) == 0 }

// Miss is why a node fails a term.
type Miss struct {
	// Condition is the first that the node does not meet. It is nil for an empty term.
	Condition *Condition
	// OnName says that the condition is on the node's name, not on a label.
	OnName bool
}

// Match decides as kube-scheduler does whether a node meets the term.
func (t Term) Match(name string, labels map[string]string) (miss Miss, matches bool) {
	if unmet := t.Labels.FirstUnmet(labels); unmet != nil {
		return Miss{Condition: unmet}, false
	}
	for i := range t.Fields {
		if !t.Fields[i].Has(name) {
			return Miss{Condition: &t.Fields[i], OnName: true}, false
		}
	}
	return Miss{}, !t.Empty()
}

// MatchAny reports whether a node meets one of the terms, or there are none. If not, it says why the first fails.
func MatchAny(terms []Term, name string, labels map[string]string) (first Miss, matches bool) {
	for i, term := range terms {
		miss, matches := term.Match(name, labels)
		if matches {
			return Miss{}, true
		}
		if i == 0 {
			first = miss
		}
	}
	return first, len(terms) == 0
}
