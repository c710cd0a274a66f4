package manifest

// ParseFirstYAML reads a text as an operator reads the YAML inside a string: its first document counts, and the rest
// is never looked at. A text with no document is null.
func ParseFirstYAML(text string, limits Limits) (*Node, *Problem) {
	roots, problem := ParseYAML(Chunk{Text: text, Line: 1}, limits, kubectlKind)
	switch {
	case len(roots) > 0:
		return &roots[0], nil
	case problem != nil:
		return nil, problem
	default:
		return &Node{Kind: Null, Line: 1, Column: 1}, nil
	}
}
