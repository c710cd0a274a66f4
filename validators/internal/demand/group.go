// Package demand says whether Ray's tasks, actors and placement groups can ever be scheduled.
package demand

// Group is a number of like Ray nodes.
type Group struct {
	Name string
	// Count is the most nodes that the group can have.
	Count int64
	// Resources are those of one node, by Ray's names: CPU, GPU, memory in bytes, and custom ones.
	Resources map[string]float64
	Labels    map[string]string
}
