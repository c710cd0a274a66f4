package validators

import (
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
)

// maxEchoedKey leaves every valid label key whole.
const maxEchoedKey = 320

// matchLists fills the lists of a MatchSelector reply while it has room. They grow with bundles times nodes.
type matchLists struct {
	budget *budget
	// full says that something was left out. Nothing is added after that.
	full bool
}

// newMatchLists keeps room for what must not be left out: the violations, and a verdict on each bundle.
func newMatchLists(b *budget, response *validatordv1.MatchSelectorResponse, bundles int) *matchLists {
	lists := &matchLists{budget: b}
	lists.take(response)
	verdict := new(validatordv1.BundleMatch)
	for range bundles {
		lists.take(verdict)
	}
	return lists
}

func (l *matchLists) take(part replyPart) bool {
	l.full = l.full || !l.budget.fits(part)
	return !l.full
}

func (l *matchLists) addNode(to *validatordv1.BundleMatch, name string) {
	if !l.full && l.take(&validatordv1.BundleMatch{Nodes: []string{name}}) {
		to.Nodes = append(to.Nodes, name)
	}
}

func (l *matchLists) addMismatch(to *validatordv1.BundleMatch, mismatch *validatordv1.Mismatch) {
	if l.take(mismatch) {
		to.Mismatches = append(to.Mismatches, mismatch)
	}
}

func (l *matchLists) truncated() *bool {
	if !l.full {
		return nil
	}
	return new(true)
}

func echoKey(key string) string { return display.Escape(display.Clip(key, maxEchoedKey)) }
