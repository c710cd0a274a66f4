package main

import (
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
)

func openPool() []byte { return cases.Patched("NodePool", "spec: {template: {spec: {taints: null}}}") }

func TestPlaceExitsByItsAnswer(t *testing.T) {
	job := cases.Base("SparkApplication")
	running := []byte("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {nodeName: n1}}")
	for want, files := range [][][]byte{
		{cases.Stream(openPool(), job), cases.Stream(openPool(), running)},
		{
			cases.Stream(cases.Base("NodePool"), job),
			cases.Stream(openPool(), cases.Patched("MPIJob", "spec: {slotsPerWorker: -1}")),
		},
		{openPool(), job},
	} {
		for _, file := range files {
			for _, option := range []string{"--output=text", "--output=json", "--matrix"} {
				if got := invoke(t, file, "place", option, "-"); got.code != want || got.stdout+got.stderr == "" {
					t.Errorf("%s: want exit %d, got %+v", option, want, got)
				}
			}
		}
	}
}

func TestPlaceLeadsWithWhatFitsNowhereAndKeepsToTheWidth(t *testing.T) {
	t.Setenv("COLUMNS", "70")
	lost := func(name string) []byte {
		return cases.Patched("SparkApplication",
			"metadata: {name: "+name+"}", "spec: {executor: {nodeSelector: {a: b}}}")
	}
	flink := []byte("{apiVersion: flink.apache.org/v1, kind: FlinkDeployment, metadata: {name: f}, spec: {image: f}}")
	got := invoke(t, cases.Stream(openPool(), openPool(), lost("one"), lost("two"), flink), "place", "-").stdout
	const start = "<stdin>:5: SparkApplication default/one fits nowhere\n" +
		"<stdin>:7: SparkApplication default/two fits nowhere\n" +
		"  executor selects a=b; no pool declares \"a\"\n\n"
	if !strings.HasPrefix(got, start) || !strings.Contains(got, "<stdin>:9: FlinkDeployment f\n") {
		t.Error(got)
	}
	for line := range strings.SplitSeq(got, "\n") {
		if len(line) > 70 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestPlaceGivesEachReasonOnce(t *testing.T) {
	t.Setenv("COLUMNS", "1000")
	pool := cases.Patched("NodePool", "spec: {template: {spec: {taints: "+
		"[{key: a, effect: NoSchedule}, {key: b, effect: NoSchedule}, {key: c, effect: NoSchedule}]}}}")
	pod := []byte("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}")
	got := invoke(t, cases.Stream(pool, pod), "place", "-").stdout
	for _, taint := range []string{"a", "b", "c"} {
		if strings.Count(got, "the taint "+taint+":") != 1 {
			t.Errorf("taint %s is not named once in\n%s", taint, got)
		}
	}
}

func TestPlaceSaysWhatItsInputLacks(t *testing.T) {
	enterRepository(t)
	got := invoke(t, nil, "place", ".")
	if got.code != exitInvalid || strings.Contains(got.stdout, "fits nowhere") {
		t.Errorf("%+v", got)
	}
	expectText(t, got.stdout, "broken.yaml:", "There is no valid NodePool, Provisioner or Node to place jobs on.")
	expectText(t, invoke(t, nil, "place", "chart").stderr, "not rendered: 2 files", "add --render")
}
