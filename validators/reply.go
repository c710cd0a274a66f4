package validators

import (
	"slices"

	"google.golang.org/protobuf/proto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/jsonsize"
)

// replyPart is a reply, or one of the messages in it.
type replyPart interface {
	proto.Message
	SizeVT() int
}

// A reply is measured as JSON, which is longer than protobuf. That is slow, so a short one is only estimated.
const (
	// usualGrowth and mostGrowth are how many bytes of JSON one byte of protobuf can become.
	usualGrowth, mostGrowth = 16, 64
	// replyReserve is kept for the fields of a reply that hold its parts.
	replyReserve = 4 << 10
	// omittedBytes is the most that a count of what was left out adds.
	omittedBytes = len(`"omitted":1000000000, `)
)

// fits counts a part of the reply, and reports whether there is room for it. If not, leave it out, and say so.
func (b *budget) fits(part replyPart) bool {
	if b == nil {
		return true
	}
	size := usualGrowth * (part.SizeVT() + 8)
	if b.replyBytes+size > smallReplyBytes {
		b.becomeLarge()
		size = jsonsize.Of(part)
	}
	if b.replyBytes+size > b.limits.ReplyBytes-replyReserve {
		return false
	}
	b.replyBytes += size
	return true
}

// finish returns a request's reply, unless its budget has run out or the reply is too long.
func finish[Reply replyPart](v *Validator, reply Reply) (Reply, error) {
	var none Reply
	excess := v.excess(reply)
	if err := v.budget.Err(); err != nil {
		return none, err
	}
	if excess > 0 {
		return none, overLimit("",
			"the reply would be over the limit of %d bytes; send less at once", v.limits.ReplyBytes)
	}
	return reply, nil
}

// excess returns by how many bytes a reply is too long, if it is.
func (v *Validator) excess(reply replyPart) int {
	if reply.SizeVT()*mostGrowth <= v.limits.ReplyBytes {
		return 0
	}
	return jsonsize.Of(reply) - v.limits.ReplyBytes
}

// listing points at the violations of one result, and at its count of those that are left out.
type listing struct {
	violations *[]*validatordv1.Violation
	omitted    **int32
}

func listingsOf(documents ...*validatordv1.Document) []listing {
	listings := make([]listing, len(documents))
	for i, document := range documents {
		listings[i] = listing{&document.Violations, &document.Omitted}
	}
	return listings
}

// keep leaves out all but the first violations, and returns those that it left out.
func (l listing) keep(count int) []*validatordv1.Violation {
	all := *l.violations
	if len(all) <= count {
		return nil
	}
	omitted := int32(len(all) - count)
	if *l.omitted != nil {
		omitted += **l.omitted
	}
	// A copy, so that the rest can be freed.
	*l.violations, *l.omitted = slices.Clone(all[:count]), &omitted
	return all[count:]
}

// addDocument counts a verdict as a part of the reply. If there is no room, it keeps only its first violation.
func (b *budget) addDocument(document *validatordv1.Document) {
	if len(document.GetViolations()) > 0 && !b.fits(document) {
		listingsOf(document)[0].keep(1)
	}
}

// shortenDocuments leaves out violations until a reply that holds the documents is short enough.
func (v *Validator) shortenDocuments(reply replyPart, documents []*validatordv1.Document) {
	if excess := v.excess(reply); excess > 0 {
		shorten(listingsOf(documents...), excess)
	}
}

// shorten leaves out violations from the end. Each result keeps its first for as long as that is possible.
func shorten(listings []listing, excess int) {
	for _, kept := range [...]int{1, 0} {
		for _, l := range slices.Backward(listings) {
			if excess <= 0 {
				return
			}
			if *l.omitted == nil && len(*l.violations) > kept {
				excess += omittedBytes
			}
			for _, violation := range l.keep(kept) {
				excess -= jsonsize.Of(violation)
			}
		}
	}
}
