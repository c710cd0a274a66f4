package instance

import (
	"slices"
	"strconv"
	"strings"

	"github.com/validatord/validatord/validators/internal/requirement"
)

const prefix = "karpenter.k8s.aws/instance-"

// The keys of some labels that follow from a node's instance type.
const (
	TypeKey       = "node.kubernetes.io/instance-type"
	ArchKey       = "kubernetes.io/arch"
	FamilyKey     = prefix + "family"
	SizeKey       = prefix + "size"
	CPUKey        = prefix + "cpu"
	MemoryKey     = prefix + "memory"
	GPUCountKey   = prefix + "gpu-count"
	HypervisorKey = prefix + "hypervisor"
	categoryKey   = prefix + "category"
	generationKey = prefix + "generation"
	flexKey       = prefix + "capability-flex"
)

// factKeys holds the key of the label that each fact is.
var factKeys = [...]string{
	name: TypeKey, arch: ArchKey, cpus: CPUKey, memoryMiB: MemoryKey,
	cpuMaker: prefix + "cpu-manufacturer", clockMHz: prefix + "cpu-sustained-clock-speed-mhz",
	hypervisor: HypervisorKey, encryption: prefix + "encryption-in-transit-supported",
	ebsMbps: prefix + "ebs-bandwidth", networkMbps: prefix + "network-bandwidth", nvmeGB: prefix + "local-nvme",
	gpuName: prefix + "gpu-name", gpuMaker: prefix + "gpu-manufacturer", gpuCount: GPUCountKey,
	gpuMiB: prefix + "gpu-memory", acceleratorName: prefix + "accelerator-name",
	acceleratorMaker: prefix + "accelerator-manufacturer", acceleratorCount: prefix + "accelerator-count",
}

// nameKeys are the labels that are spelt out in a type's name. All but the first are in its family's too.
var nameKeys = [...]string{SizeKey, FamilyKey, categoryKey, generationKey, flexKey}

// Decides reports whether a node's instance type decides its label with this key.
func Decides(key string) bool {
	return slices.Contains(factKeys[:], key) || slices.Contains(nameKeys[:], key)
}

// Keys returns the keys of all the labels that an instance type decides.
func Keys() []string { return slices.Concat(factKeys[:], nameKeys[:]) }

// labelInName returns what a name such as c7i-flex.large or u-6tb1.56xlarge says of one of the nameKeys, or "".
func labelInName(typeName, key string) string {
	family, size, _ := strings.Cut(typeName, ".")
	switch key {
	case SizeKey:
		return size
	case FamilyKey:
		return family
	case flexKey:
		return strconv.FormatBool(strings.Contains(family, "-flex"))
	}
	rest := strings.TrimLeftFunc(family, func(r rune) bool { return r >= 'a' && r <= 'z' })
	if key == categoryKey {
		return family[:len(family)-len(rest)]
	}
	if strings.HasPrefix(rest, "-") {
		_, rest, _ = strings.Cut(rest, "tb")
	}
	return rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return r >= '0' && r <= '9' }))]
}

// index holds what each type has for one label.
type index struct {
	// values has no value twice. An empty one stands for no label.
	values    []string
	positions map[string]uint16
	// ofRow holds each type's position in values.
	ofRow []uint16
	// numbers holds the positions of the values that are made of digits.
	numbers Set
}

func (t *Table) indexOf(key string) *index {
	known, ok := t.indexes.Load(key)
	if !ok {
		known, _ = t.indexes.LoadOrStore(strings.Clone(key), t.newIndex(key))
	}
	found, _ := known.(*index)
	return found
}

func (t *Table) newIndex(key string) *index {
	x := &index{positions: map[string]uint16{}, ofRow: make([]uint16, len(t.types))}
	column := slices.Index(factKeys[:], key)
	for row := range t.types {
		value := t.types[row][max(column, int(name))]
		if column < 0 {
			value = labelInName(value, key)
		}
		position, seen := x.positions[value]
		if !seen {
			position = uint16(len(x.values))
			x.positions[value] = position
			x.values = append(x.values, value)
			if strings.Trim(value, "0123456789") == "" {
				x.numbers.add(int(position))
			}
		}
		x.ofRow[row] = position
	}
	return x
}

// Meeting returns the types that meet a condition on a label that they decide.
func (t *Table) Meeting(condition requirement.Condition) Set {
	x := t.indexOf(condition.Key)
	var allowed, types Set
	for position, value := range x.values {
		// Trying to read a thousand names as numbers would take long.
		if condition.OnlyNumbers() && !x.numbers.Has(position) {
			continue
		}
		meets := condition.Has(value)
		// Bare metal has the hypervisor's label with an empty value.
		if value == "" && condition.Key != HypervisorKey {
			meets = condition.Allows(nil, condition.Key)
		}
		if meets {
			allowed.add(position)
		}
	}
	for row, position := range x.ofRow {
		if allowed.Has(int(position)) {
			types.add(row)
		}
	}
	return types
}

// Has reports whether some type has a value for a label.
func (t *Table) Has(key, value string) bool {
	_, has := t.indexOf(key).positions[value]
	return has
}

// Values returns the distinct values that the table has for a label. They must not be changed.
func (t *Table) Values(key string) []string { return t.indexOf(key).values }

// CountValues counts the distinct values that some types have for a label, until there are enough.
// It also returns how many types it looked at.
func (t *Table) CountValues(types *Set, key string, enough int) (count, looked int) {
	x := t.indexOf(key)
	var seen Set
	for row := range types.Rows {
		if count >= enough {
			break
		}
		looked++
		if position := int(x.ofRow[row]); !seen.Has(position) && x.values[position] != "" {
			seen.add(position)
			count++
		}
	}
	return count, looked
}

// Unlisted is a type or a family that requirements name, and that the table does not have. It may be newer.
type Unlisted struct {
	Key, Name string
}

// UnlistedIn returns the types and families that conditions allow by name, and that the table does not have.
func (t *Table) UnlistedIn(conditions requirement.Conditions) []Unlisted {
	var all []Unlisted
	for _, key := range [...]string{TypeKey, FamilyKey} {
		condition, _ := conditions.Get(key)
		values, _ := condition.Listed()
		for _, value := range values {
			unlisted := Unlisted{key, value}
			if !t.Has(key, value) && unlisted.MayMeet(conditions) {
				all = append(all, unlisted)
			}
		}
	}
	return all
}

// MayMeet reports whether conditions allow all that the name itself says.
func (u Unlisted) MayMeet(conditions requirement.Conditions) bool {
	own, _ := conditions.Get(u.Key)
	if !own.Has(u.Name) {
		return false
	}
	types, _ := conditions.Get(TypeKey)
	if _, byName := types.Listed(); byName && u.Key == FamilyKey {
		// Any type of the family that is allowed is then named too, and speaks for itself.
		return false
	}
	for _, key := range nameKeys {
		condition, _ := conditions.Get(key)
		if value := labelInName(u.Name, key); value != "" && !condition.Has(value) {
			return false
		}
	}
	return true
}

// MeetingAll returns the types that meet all conditions on the labels that they decide.
// If there are none, it also returns the condition that ruled out the last of them.
func (t *Table) MeetingAll(conditions requirement.Conditions) (types Set, emptiedBy *requirement.Condition) {
	types = t.all
	for i := range conditions {
		if !Decides(conditions[i].Key) {
			continue
		}
		meeting := t.Meeting(conditions[i])
		types.Keep(&meeting)
		if types.Empty() {
			return types, &conditions[i]
		}
	}
	return types, nil
}
