package main

import (
	"os"
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
)

func TestMain(m *testing.M) {
	warm(nil)
	os.Exit(m.Run())
}

// These manifests use every field, so each annotation is compiled with the registry that warm leaves protovalidate.
func TestEveryAnnotationWorksAfterWarm(t *testing.T) {
	got := invoke(t, cases.Stream(cases.OfKinds("full/*.yaml")...), "check", "-")
	if got.code != exitValid || !strings.Contains(got.stdout, "0 invalid") {
		t.Errorf("%+v", got)
	}
}
