package report

// maxSilences bounds the memory for an object with a great many mistakes.
// Past it, a consequence of a mistake may be counted among the omitted violations.
const maxSilences = 20_000

// note is what is known of one path.
type note struct {
	silenced      bool
	silencedBelow bool
	empty         bool
	origin        *redirect
}

// redirect leads from a part of a derived object to the user's field. Both ends are links.
type redirect struct {
	from, to int32
	// deep says that the two have the same parts.
	deep bool
}

type edge struct {
	parent int32
	step   Step
}

// notes is a tree of the few paths of which something is known. It stays empty for most objects.
type notes struct {
	all      []note
	edges    map[edge]int32
	silences int
}

func (n *notes) make(path Path) *note {
	return n.makeThrough(path, func(*note) {})
}

func (n *notes) makeThrough(path Path, visitAncestor func(*note)) *note {
	if n.all == nil {
		n.all, n.edges = make([]note, 1, 16), map[edge]int32{}
	}
	var at int32
	for _, step := range path {
		visitAncestor(&n.all[at])
		next, ok := n.edges[edge{at, step}]
		if !ok {
			next = int32(len(n.all))
			n.all = append(n.all, note{})
			n.edges[edge{at, step}] = next
		}
		at = next
	}
	return &n.all[at]
}

// find returns the note of a path. All under a silenced path is silenced.
func (n *notes) find(path Path) note {
	if n.all == nil {
		return note{}
	}
	var at int32
	for _, step := range path {
		if n.all[at].silenced {
			break
		}
		next, ok := n.edges[edge{at, step}]
		if !ok {
			return note{}
		}
		at = next
	}
	return n.all[at]
}

func (n *notes) silence(path Path) {
	if n.silences < maxSilences {
		n.silences++
		n.makeThrough(path, func(ancestor *note) { ancestor.silencedBelow = true }).silenced = true
	}
}

func (n *notes) intact(path Path) bool {
	found := n.find(path)
	return !found.silenced && !found.silencedBelow
}

// resolve turns a path in a derived object into the path that the user wrote.
// computed says that the value there is not the one that was checked, but only its origin.
func (r *Report) resolve(path Path) (written Path, computed bool) {
	for ; r.originsNoted < len(r.origins); r.originsNoted++ {
		origin := r.origins[r.originsNoted]
		r.notes.make(r.pathOf(origin.from)).origin = &origin
	}
	// An object may be derived from one that is derived itself. The bound only guards against a circle.
	const mostHops = 8
	left := int32(-1)
	for range mostHops {
		origin, parent, rest := r.notes.innermostOrigin(path, left)
		if origin == nil {
			break
		}
		path, left = r.pathOf(origin.to), parent
		if origin.deep {
			path = append(path, rest...)
		}
		computed = computed || !origin.deep
	}
	return path, computed
}

// innermostOrigin returns the last redirect on a path, the note of its parent, and the steps after it.
// It passes over the items of the list that was just left: one that moved there leads to the user's item of that index.
func (n *notes) innermostOrigin(path Path, left int32) (origin *redirect, parent int32, rest Path) {
	var at int32
	for i, step := range path {
		next, ok := n.edges[edge{at, step}]
		if !ok {
			break
		}
		if n.all[next].origin != nil && (at != left || step.Index < 0) {
			origin, parent, rest = n.all[next].origin, at, path[i+1:]
		}
		at = next
	}
	return origin, parent, rest
}
