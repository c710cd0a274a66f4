package validators

import (
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/jsonsize"
	"github.com/validatord/validatord/validators/internal/placement"
)

// replyRoom shares the bytes of a reply evenly among its placements.
type replyRoom struct {
	left, share int
	// fixed counts all but the candidates.
	fixed int
	// isFirm says that the reply must not be longer, even if some role then lists no candidate.
	isFirm bool
}

func (room *replyRoom) listerFor(p *validatordv1.Placement) placement.Lister {
	used := jsonsize.Of(p) + omittedBytes
	room.fixed += used
	room.left -= used
	return func(candidate *validatordv1.Candidate) bool {
		size := jsonsize.Of(candidate)
		isOwed := len(p.GetCandidates()) == 0 && (size <= room.left || !room.isFirm)
		if used+size > room.share && !isOwed {
			return false
		}
		used += size
		room.left -= size
		return true
	}
}

// dropCandidates frees some bytes of a reply, from its end.
func dropCandidates(response *validatordv1.ExplainPlacementResponse, excess int) {
	for _, p := range slices.Backward(response.GetPlacements()) {
		if excess <= 0 {
			return
		}
		excess -= jsonsize.Of(p)
		p.Omitted = new(p.GetOmitted() + int32(len(p.GetCandidates())))
		p.Candidates = nil
		excess += jsonsize.Of(p)
	}
}
