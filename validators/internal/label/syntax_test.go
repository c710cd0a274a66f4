package label_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/ray"
)

var syntaxes = map[string]struct {
	ours   func(string) string
	theirs func(string) []string
}{
	"key":       {label.KeyFault, validation.IsQualifiedName},
	"value":     {label.ValueFault, validation.IsValidLabelValue},
	"DNS label": {label.DNSLabel.Fault, validation.IsDNS1123Label},
	"service":   {label.ServiceName.Fault, validation.IsDNS1035Label},
	"subdomain": {label.Subdomain.Fault, validation.IsDNS1123Subdomain},
}

func agree(t *testing.T, text string) {
	t.Helper()
	for name, syntax := range syntaxes {
		if fault, faults := syntax.ours(text), syntax.theirs(text); (fault == "") != (len(faults) == 0) {
			t.Fatalf("%s %q: we say %q, and Kubernetes %q", name, text, fault, faults)
		}
	}
	if mended := label.MendKey(text); mended != "" && label.KeyFault(mended) != "" {
		t.Fatalf("%q is mended to %q, which is no key", text, mended)
	}
}

func TestEveryShortNameAgreesWithKubernetes(t *testing.T) {
	var extend func(string)
	extend = func(text string) {
		agree(t, text)
		for _, c := range "aA1-_./ " {
			if len(text) < 5 {
				extend(text + string(c))
			}
		}
	}
	extend("")
}

func FuzzSyntax(f *testing.F) {
	for _, length := range []int{63, 64, 253, 254} {
		f.Add(strings.Repeat("a", length))
		f.Add(strings.Repeat("a", length) + "/é")
		f.Add(strings.Repeat("a", length) + "/a")
	}
	f.Fuzz(agree)
}

const key, value = "example.com/accelerator-type", "nvidia-a100"

func TestAValidLabelAllocatesNothing(t *testing.T) {
	if allocations := testing.AllocsPerRun(
		100,
		func() { _ = label.KeyFault(key) + ray.KeyFault(key) + label.ValueFault(value) },
	); allocations != 0 {
		t.Error(allocations)
	}
}

func BenchmarkLabel(b *testing.B) {
	b.Run("kubernetes", func(b *testing.B) {
		for b.Loop() {
			label.KeyFault(key)
			label.ValueFault(value)
		}
	})
	b.Run("ray", func(b *testing.B) {
		for b.Loop() {
			ray.KeyFault(key)
			label.ValueFault(value)
		}
	})
	b.Run("apimachinery", func(b *testing.B) {
		for b.Loop() {
			validation.IsQualifiedName(key)
			validation.IsValidLabelValue(value)
		}
	})
}
