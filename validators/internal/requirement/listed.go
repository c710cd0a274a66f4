package requirement

// Listed returns the values that the set allows, in order, if it allows no others. They must not be changed.
func (s Set) Listed() (values []string, complete bool) {
	if s.open {
		return nil, false
	}
	return s.values, true
}

// Size returns how many values the set names, whether to allow them or to leave them out.
func (s Set) Size() int { return len(s.values) }

// OnlyNumbers reports whether the set comes from a comparison, which only whole numbers meet.
func (s Set) OnlyNumbers() bool { return s.bounded }
