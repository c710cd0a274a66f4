package validators

import (
	"fmt"
	"iter"
	"strings"

	"github.com/validatord/validatord/validators/internal/instance"
)

// WithInstanceTypes returns a Validator that knows the instance types in a file, in place of the built-in ones.
// The file is what `aws ec2 describe-instance-types --output json` prints. Those of several regions may be joined.
func (v *Validator) WithInstanceTypes(file []byte) (*Validator, error) {
	const mostRegions = 100
	var types []instance.Type
	regions := 0
	for chunk := range Split(file) {
		regions++
		if regions > mostRegions {
			return nil, fmt.Errorf("there are more than the limit of %d lists of instance types", mostRegions)
		}
		more, err := instance.ReadDescribed([]byte(strings.TrimPrefix(chunk.Text, "---")))
		if err != nil {
			return nil, err
		}
		types = append(types, more...)
	}
	table, err := instance.NewTable(types)
	if err != nil {
		return nil, err
	}
	knowing := *v
	knowing.instanceTypes = table
	return &knowing, nil
}

// describesInstanceTypes reports whether a chunk starts as the output of `aws ec2 describe-instance-types` does.
func describesInstanceTypes(chunk Chunk) bool {
	const blanks = " \t\r\n"
	text := strings.TrimLeft(strings.TrimPrefix(chunk.Text, "---"), blanks)
	members, isObject := strings.CutPrefix(text, "{")
	return isObject && strings.HasPrefix(strings.TrimLeft(members, blanks), `"InstanceTypes"`)
}

// takeInstanceTypes returns a Validator that knows the instance types among some chunks, and the other chunks.
func (v *Validator) takeInstanceTypes(chunks iter.Seq[Chunk]) (*Validator, iter.Seq[Chunk], error) {
	var described []byte
	for chunk := range chunks {
		if describesInstanceTypes(chunk) {
			described = append(described, chunk.Text...)
		}
	}
	if described == nil {
		return v, chunks, nil
	}
	// Reading a byte takes about as long as a comparison.
	if err := v.budget.compare("manifests", len(described)); err != nil {
		return nil, nil, err
	}
	knowing, err := v.WithInstanceTypes(described)
	if err != nil {
		return nil, nil, badRequest("manifests", "the instance types cannot be read: %s", err.Error())
	}
	return knowing, func(yield func(Chunk) bool) {
		chunks(func(chunk Chunk) bool { return describesInstanceTypes(chunk) || yield(chunk) })
	}, nil
}
