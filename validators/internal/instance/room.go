package instance

import (
	"maps"
	"slices"
	"sort"
	"sync"
)

// Room holds the resources of each type under some settings. Each is worked out on first use.
type Room struct {
	capacity, allocatable [ResourceCount]func() *Amounts
}

// NewRoom returns the room that the table's types have under some settings.
// Whenever a resource has been worked out, kept is told how many sets of types that keeps in memory.
func (t *Table) NewRoom(s Settings, kept func(sets int)) *Room {
	onFirstUse := func(amountOf func(*Type) int64) func() *Amounts {
		return sync.OnceValue(func() *Amounts {
			amounts := newAmounts(t, amountOf)
			kept(len(amounts.atLeast))
			return amounts
		})
	}
	room := new(Room)
	for r := range ResourceCount {
		eviction := s.threshold(r)
		room.capacity[r] = onFirstUse(func(of *Type) int64 { return s.capacity(of, r) })
		room.allocatable[r] = onFirstUse(func(of *Type) int64 { return s.allocatable(of, r, eviction) })
	}
	return room
}

// DefaultRoom returns the room under a node class that is not given.
func (t *Table) DefaultRoom() *Room { return t.defaultRoom }

// Capacity returns how much of a resource each type has, as a pool's limits count it.
func (room *Room) Capacity(r Resource) *Amounts { return room.capacity[r]() }

// Allocatable returns how much of a resource each type has for pods.
func (room *Room) Allocatable(r Resource) *Amounts { return room.allocatable[r]() }

// Amounts holds how much each type has of one resource.
type Amounts struct {
	// Of returns the amount of the type in a row.
	Of func(row int) int64
	// levels are the distinct amounts, rising. atLeast holds the types that reach each, and then an empty set.
	levels  []int64
	atLeast []Set
}

func newAmounts(t *Table, amountOf func(*Type) int64) *Amounts {
	a := &Amounts{Of: func(row int) int64 { return amountOf(&t.types[row]) }}
	ofRow := make([]int64, len(t.types))
	distinct := map[int64]bool{}
	for row := range ofRow {
		ofRow[row] = a.Of(row)
		distinct[ofRow[row]] = true
	}
	a.levels = slices.Sorted(maps.Keys(distinct))
	a.atLeast = make([]Set, len(a.levels)+1)
	for row, amount := range ofRow {
		a.AtLeast(amount).add(row)
	}
	for level := len(a.levels) - 1; level >= 0; level-- {
		a.atLeast[level].Join(&a.atLeast[level+1])
	}
	return a
}

// AtLeast returns the types that have an amount or more. The set must not be changed.
func (a *Amounts) AtLeast(amount int64) *Set {
	level, _ := slices.BinarySearch(a.levels, amount)
	return &a.atLeast[level]
}

// Over returns the types that are known to have more than an amount.
func (a *Amounts) Over(amount int64) Set {
	types := *a.AtLeast(amount + 1)
	types.Remove(a.AtLeast(Unknown))
	return types
}

// Least returns the row of the first type with the least, among some that are not none.
func (a *Amounts) Least(types *Set) int {
	level := sort.Search(len(a.atLeast), func(level int) bool {
		below := *types
		below.Remove(&a.atLeast[level])
		return !below.Empty()
	})
	least := *types
	least.Remove(&a.atLeast[level])
	return least.First()
}

// Most returns the row of the last type with the most, among some that are not none.
func (a *Amounts) Most(types *Set) int {
	level := sort.Search(len(a.atLeast), func(level int) bool { return !a.atLeast[level].Overlaps(types) })
	most := a.atLeast[level-1]
	most.Keep(types)
	return most.last()
}
