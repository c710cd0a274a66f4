package manifest

// Limits bound the work on one document.
type Limits struct {
	// Bytes bounds a document's text, and its size with aliases expanded.
	Bytes int
	// Depth bounds the levels of lists and objects.
	Depth int
	// Meter, if set, is told of all that is read.
	Meter Meter
}

// Meter counts the values in all the texts of one request. An error from it ends the reading.
type Meter interface {
	// Expect is told how many values a parser holds so far.
	Expect(values int) error
	// Spend is told of values that are about to be worked on.
	Spend(values int) error
}

func (l Limits) expect(values int) bool { return l.Meter == nil || l.Meter.Expect(values) == nil }
func (l Limits) spend(values int) bool  { return l.Meter == nil || l.Meter.Spend(values) == nil }

// metered returns what a parser has read, once the meter has counted it.
func (l Limits) metered(chunk Chunk, roots []Node, problem *Problem) ([]Node, *Problem) {
	if l.Meter == nil {
		return roots, problem
	}
	values := valuesPerChunk
	for i := range roots {
		values += roots[i].countValues()
	}
	if problem != nil {
		// What was read of the broken value is gone, so the text's length stands for it.
		values += len(chunk.Text) / BytesPerValue
	}
	if !l.spend(values) {
		return nil, stopped(chunk)
	}
	return roots, problem
}

// Each key and each value counts as one value. What is more work to check counts as more.
const (
	// ValuesPerItem is the count for an item of a list, which may take two bytes and stand for a whole container.
	ValuesPerItem = 8
	// BytesPerValue is how much of a long string counts as one value more.
	BytesPerValue = 8
	// valuesPerChunk is the count for starting a parser.
	valuesPerChunk = 16
	// valuesPerOddKey is the count for a key that is not a string, and so is converted at each lookup.
	valuesPerOddKey = 64
)

// countValues returns what a tree counts as, with its aliases expanded.
func (n *Node) countValues() int {
	count := 1 + len(n.Text)/BytesPerValue
	for i := range n.Children {
		child := &n.Children[i]
		count += child.countValues()
		switch {
		case n.Kind == List:
			count += ValuesPerItem - 1
		case i%2 == 0 && child.Kind != String:
			count += valuesPerOddKey - 1
		}
	}
	return count
}

// bytesPerItem sets how many list items and objects a document may have. Each may become a large message.
const bytesPerItem = 48

// countItems counts the items of lists, and the objects that are not such items.
func (n *Node) countItems() int {
	count := 0
	for i := range n.Children {
		child := &n.Children[i]
		if n.Kind == List || child.Kind == Object {
			count++
		}
		count += child.countItems()
	}
	return count
}

// mostNodes bounds what a parser builds. For what may be many objects it grows with the text, so that a List of
// any length can be read: real manifests take 3 bytes or more for each node that is counted.
func (l Limits) mostNodes(text string) int {
	most := l.Bytes / 6
	if len(text) > most && (len(text) > l.Bytes || mayBeList(text)) {
		return max(most, len(text)/5*2)
	}
	return most
}

func tooDense(chunk Chunk, mostNodes int) *Problem {
	return problem(LimitRule, chunk.Line, 1,
		"the text is too dense: for its length, the limit is about %d keys and values", mostNodes)
}

// stopped is the problem of a text whose meter ended the reading. The meter has the cause.
func stopped(chunk Chunk) *Problem {
	return problem(LimitRule, chunk.Line, 1, "the request is over a limit, so the text was not read")
}
