package quantity

import (
	"slices"
	"strings"
)

// Amount is a quantity of one resource.
type Amount struct {
	Name     string
	Quantity Quantity
}

// List holds amounts sorted by name, with no name twice.
// Most have two or three, for which a map costs several times more.
type List []Amount

// ListOf reads each quantity of a map.
func ListOf(texts map[string]string) List {
	return Merge(Append(nil, texts), Sum)
}

// Append reads each quantity of a map, in no fixed order.
func Append(amounts []Amount, texts map[string]string) []Amount {
	amounts = slices.Grow(amounts, len(texts))
	for name, text := range texts {
		amounts = append(amounts, Amount{name, Of(text)})
	}
	return amounts
}

// Merge turns amounts into a list, in place. It combines those that share a name, the earlier one first.
func Merge(amounts []Amount, combine func(a, b Quantity) Quantity) List {
	slices.SortStableFunc(amounts, func(a, b Amount) int { return strings.Compare(a.Name, b.Name) })
	last := -1
	for i := range amounts {
		if last >= 0 && amounts[last].Name == amounts[i].Name {
			amounts[last].Quantity = combine(amounts[last].Quantity, amounts[i].Quantity)
		} else {
			last++
			amounts[last] = amounts[i]
		}
	}
	return amounts[:last+1]
}

// Get returns the amount of a resource, and whether the list has it.
func (l List) Get(name string) (Quantity, bool) {
	byName := func(a Amount, name string) int { return strings.Compare(a.Name, name) }
	i, found := slices.BinarySearchFunc(l, name, byName)
	if !found {
		return Quantity{}, false
	}
	return l[i].Quantity, true
}

// Times returns a list with n times each amount.
func (l List) Times(n int64) List {
	product := make(List, len(l))
	for i, amount := range l {
		product[i] = Amount{amount.Name, Times(amount.Quantity, n)}
	}
	return product
}

// Texts writes each amount of the list.
func (l List) Texts() map[string]string {
	texts := make(map[string]string, len(l))
	for i := range l {
		texts[l[i].Name] = Text(l[i].Quantity)
	}
	return texts
}
