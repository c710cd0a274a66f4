package report

import (
	"slices"

	"github.com/validatord/validatord/validators/internal/kubeversion"
)

// Field is a place in the object, at which rules report. It is a small value: pass it down.
type Field struct {
	report *Report
	link   int32
	marks  marks
	// spared holds the releases of Kubernetes that let the mistake through.
	spared kubeversion.Set
}

// marks shape the violations at a field. They share a byte, so that a Field fits in registers.
type marks uint8

const (
	// stageBits, when set, replace the rule's own stage.
	stageBits marks = 3
	lenient   marks = 1 << (iota + 1)
	onKey
	certain
	verbatim
	moving

	// inherited marks hold under the field too.
	inherited = stageBits | lenient
)

func (m marks) has(mark marks) bool { return m&mark != 0 }

func (f Field) with(mark marks) Field {
	f.marks |= mark
	return f
}

// link is a path, stored as its last step and the index of the path before it.
type link struct {
	name   string
	index  int32
	parent int32
}

// Child returns the named field of an object.
func (f Field) Child(name string) Field { return f.step(name, fieldStep) }

// Key returns an entry of a map.
func (f Field) Key(key string) Field { return f.step(key, keyStep) }

// Index returns an item of a list.
func (f Field) Index(i int) Field { return f.step("", int32(i)) }

func (f Field) step(name string, index int32) Field {
	r := f.report
	r.exert(1)
	r.links = append(r.links, link{name, index, f.link})
	f.link = int32(len(r.links) - 1)
	f.marks &= inherited
	return f
}

// OnKey makes a violation point at the field's name in the text, not at its value.
func (f Field) OnKey() Field { return f.with(onKey) }

// In sets the stage of the errors at and under the field.
func (f Field) In(stage Stage) Field {
	f.marks = f.marks&^stageBits | marks(stage)
	return f
}

// Lenient lowers the errors at and under the field to warnings, for a mistake that upstream lets through.
func (f Field) Lenient() Field { return f.with(lenient) }

// OnlyIn says that only some releases of Kubernetes refuse what is reported at and under the field.
// It is an error if all releases that the caller may run do, a warning that names them if some do, and else nothing.
func (f Field) OnlyIn(releases kubeversion.Set) Field {
	f.spared |= releases.Not()
	return f
}

// Kubernetes returns the releases that the caller may run, less those that OnlyIn has ruled out.
func (f Field) Kubernetes() kubeversion.Set { return f.report.kubernetes() &^ f.spared }

// Report records a violation, unless it follows from a value that was refused.
// Strings among args are cut short and escaped when printed with %q.
func (f Field) Report(rule *Rule, format string, args ...any) {
	f.Suggest(rule, "", format, args...)
}

// Suggest is Report with the value that was probably meant, which may be empty. After OnKey it is the key that was
// meant. It counts as a guess, unless the field is marked Certain.
func (f Field) Suggest(rule *Rule, suggestion, format string, args ...any) {
	if path := f.path(); f.report.notes.intact(path) {
		f.report.add(f, path, rule, suggestion, format, args)
	}
}

// Refuse records that the value is unusable, so that other rules say nothing more of it.
// It returns whether it did: a warning, or a rule that is switched off, leaves the value to the other rules.
func (f Field) Refuse(rule *Rule, suggestion, format string, args ...any) bool {
	path := f.path()
	if f.report.notes.find(path).silenced || !f.report.add(f, path, rule, suggestion, format, args) {
		return false
	}
	f.report.notes.silence(path)
	return true
}

// Silence keeps rules from reporting at and under a field whose mistake was reported elsewhere.
func (f Field) Silence() { f.report.notes.silence(f.path()) }

// Intact reports whether no value at, above or under the field was refused.
// A rule asks before it concludes anything from another field.
func (f Field) Intact() bool {
	return f.report.notes.silences == 0 || f.report.notes.intact(f.path())
}

// MarkEmpty records that the text has an empty list or map here, which protobuf forgets.
func (f Field) MarkEmpty() { f.report.notes.make(f.path()).empty = true }

// GivenEmpty reports whether the text has an empty list or map here.
func (f Field) GivenEmpty() bool {
	return len(f.report.notes.all) > 0 && f.report.notes.find(f.path()).empty
}

// Derived returns the root of an object that an operator makes from the field.
// Violations under it are reported at the field, or wherever From says.
func (f Field) Derived() Field {
	f.report.effort.total += stepsPerDerived
	root := f.step("", fieldStep)
	root.From(f)
	return root
}

// From says that a part of a derived object is a copy of what the user wrote at origin.
func (f Field) From(origin Field) {
	f.report.origins = append(f.report.origins, redirect{from: f.link, to: origin.link, deep: true})
}

// MadeFrom says that a part of a derived object, with all under it, is computed from origin.
func (f Field) MadeFrom(origin Field) {
	f.report.origins = append(f.report.origins, redirect{from: f.link, to: origin.link})
}

// IsItem reports whether the field is an item of a list.
func (f Field) IsItem() bool { return f.link != 0 && f.report.links[f.link].index >= 0 }

// IsEntry reports whether the field is an entry of a map.
func (f Field) IsEntry() bool { return f.report.links[f.link].index == keyStep }

// String returns the path of the field as the user wrote it.
func (f Field) String() string { return f.path().String() }

func (f Field) path() Path {
	path, _ := f.report.resolve(f.report.pathOf(f.link))
	return path
}

func (r *Report) pathOf(at int32) Path {
	r.exert(stepsPerPath)
	path := make(Path, 0, 8)
	for ; at != 0; at = r.links[at].parent {
		path = append(path, Step{r.links[at].name, r.links[at].index})
	}
	slices.Reverse(path)
	return path
}

// Valid reports whether the object has no error so far.
func (f Field) Valid() bool { return !f.report.invalid }
