package instance

import (
	"cmp"
	"maps"
	"slices"
)

// Amounts holds how much each type has of one resource.
type Amounts struct {
	ofRow []int64
	// levels are the distinct amounts, rising. atLeast holds the types that reach each, and then an empty set.
	levels  []int64
	atLeast []Set
}

func newAmounts(t *Table, amountOf func(*Type) int64) *Amounts {
	a := &Amounts{ofRow: make([]int64, len(t.types))}
	distinct := map[int64]bool{}
	for row := range t.types {
		a.ofRow[row] = amountOf(&t.types[row])
		distinct[a.ofRow[row]] = true
	}
	a.levels = slices.Sorted(maps.Keys(distinct))
	a.atLeast = make([]Set, len(a.levels)+1)
	for row, amount := range a.ofRow {
		a.AtLeast(amount).add(row)
	}
	for level := len(a.levels) - 1; level >= 0; level-- {
		a.atLeast[level].Join(&a.atLeast[level+1])
	}
	return a
}

// Of returns the amount of the type in a row.
func (a *Amounts) Of(row int) int64 { return a.ofRow[row] }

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

// Least returns the row of a type with the least, among some that are not none.
func (a *Amounts) Least(types *Set) int {
	return slices.MinFunc(slices.Collect(types.Rows), func(x, y int) int {
		return cmp.Compare(a.ofRow[x], a.ofRow[y])
	})
}

// Most returns the row of the last type with the most, among some that are not none.
func (a *Amounts) Most(types *Set) int {
	// It finds the first level that none of the types reaches.
	above, _ := slices.BinarySearchFunc(a.atLeast, types, func(reaching Set, types *Set) int {
		reaching.Keep(types)
		if reaching.Empty() {
			return 1
		}
		return -1
	})
	most := a.atLeast[above-1]
	most.Keep(types)
	return most.last()
}
