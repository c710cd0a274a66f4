package main

import (
	"encoding/xml"
	"slices"
	"testing"

	"github.com/validatord/validatord/internal/cases"
)

func TestJUnitCasesHaveDistinctNames(t *testing.T) {
	in := func(namespace string) []byte { return cases.Patched("MPIJob", "metadata: {namespace: "+namespace+"}") }
	got := invoke(t, cases.Stream(in("a"), in("b"), in("a"), in("null")), "check", "-o", "junit", "-")
	var report junitReport
	if err := xml.Unmarshal([]byte(got.stdout), &report); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, test := range report.Suites[0].Cases {
		names = append(names, test.Name)
	}
	want := []string{"MPIJob train in a", "MPIJob train in b", "MPIJob train in a (2)", "MPIJob train"}
	if !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}
