// Package instance knows AWS's instance types: their labels, and the room that Karpenter expects on each.
//
// The facts in types.csv come from the instance type reference of karpenter-provider-aws 1.14.1 (Apache-2.0).
// The program in the folder refresh rewrites that file.
package instance

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A fact is a column of the table.
type fact int

const (
	name fact = iota
	arch
	cpus
	memoryMiB
	cpuMaker
	clockMHz
	hypervisor
	encryption
	ebsMbps
	networkMbps
	nvmeGB
	gpuName
	gpuMaker
	gpuCount
	gpuMiB
	acceleratorName
	acceleratorMaker
	acceleratorCount
	// eniPods is how many pods the type's network interfaces have addresses for.
	eniPods
	podENIs
	efas
	neuronCores
	factCount
)

const heading = "name,arch,cpu,memory,cpu-manufacturer,cpu-sustained-clock-speed-mhz,hypervisor," +
	"encryption-in-transit-supported,ebs-bandwidth,network-bandwidth,local-nvme," +
	"gpu-name,gpu-manufacturer,gpu-count,gpu-memory,accelerator-name,accelerator-manufacturer,accelerator-count," +
	"pods,pod-eni,efa,neuroncore\n"

// notKnown stands for an amount that the source of a row did not give.
const notKnown = "?"

// Type holds the facts of one instance type. A fact is empty if the type has no such part.
type Type [factCount]string

func (t *Type) number(f fact) int64 {
	switch t[f] {
	case "":
		return 0
	case notKnown:
		return Unknown
	}
	number, _ := strconv.ParseInt(t[f], 10, 64)
	return number
}

// Table holds instance types, the smallest first. Many goroutines may use it.
type Table struct {
	types []Type
	all   Set
	// indexes holds an *index for each label that has been asked about.
	indexes sync.Map
	// defaultRoom is shared by all pools whose node class is not given.
	defaultRoom *Room
}

//go:embed types.csv
var builtInText string

var builtIn = sync.OnceValue(func() *Table { return readTable(builtInText) })

func readTable(text string) *Table {
	text = strings.TrimPrefix(text, heading)
	types := make([]Type, strings.Count(text, "\n"))
	for row := range types {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		// No cell is quoted, and encoding/csv would take several times as long.
		for f := range factCount {
			types[row][f], line, _ = strings.Cut(line, ",")
		}
	}
	return newTable(types)
}

// OrBuiltIn returns the table or, if it is nil, the one that validatord carries, which is read on first use.
func (t *Table) OrBuiltIn() *Table {
	if t == nil {
		return builtIn()
	}
	return t
}

func newTable(types []Type) *Table {
	t := &Table{types: types}
	for row := range types {
		t.all.add(row)
	}
	t.defaultRoom = t.NewRoom(Settings{}, func(int) {})
	return t
}

// NewTable makes a table. Of types that share a name, the first stays.
func NewTable(types []Type) (*Table, error) {
	slices.SortStableFunc(types, func(a, b Type) int { return cmp.Compare(a[name], b[name]) })
	types = slices.CompactFunc(types, func(a, b Type) bool { return a[name] == b[name] })
	if len(types) == 0 || len(types) > MaxTypes {
		return nil, fmt.Errorf("there are %d instance types; give from 1 to %d", len(types), MaxTypes)
	}
	// A machine with a device comes after all those with none: it is seldom what a pod that needs none would get.
	devices := func(t *Type) int64 { return t.number(gpuCount) + t.number(acceleratorCount) }
	slices.SortStableFunc(types, func(a, b Type) int {
		return cmp.Or(
			cmp.Compare(devices(&a), devices(&b)),
			cmp.Compare(a.number(cpus), b.number(cpus)),
			cmp.Compare(a.number(memoryMiB), b.number(memoryMiB)),
		)
	})
	return newTable(types), nil
}

// Types returns the rows of the table.
func (t *Table) Types() []Type { return t.types }

// Name returns the name of the type in a row.
func (t *Table) Name(row int) string { return t.types[row][name] }

// Text writes the table as types.csv has it.
func (t *Table) Text() string {
	var text strings.Builder
	text.WriteString(heading)
	for _, row := range t.types {
		text.WriteString(strings.Join(row[:], ",") + "\n")
	}
	return text.String()
}
