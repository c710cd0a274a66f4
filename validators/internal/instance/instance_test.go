package instance

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func rowOf(tb testing.TB, table *Table, typeName string) int {
	tb.Helper()
	row := slices.IndexFunc(table.types, func(t Type) bool { return t[name] == typeName })
	if row < 0 {
		tb.Fatalf("there is no type %s", typeName)
	}
	return row
}

func TestDefaultRoomIsKarpenters(t *testing.T) {
	text, err := os.ReadFile("testdata/allocatable.txt")
	if err != nil {
		t.Fatal(err)
	}
	room := builtIn().NewRoom(Settings{DiskSize: 20 * gibibyte}, func(int) {})
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		words := strings.Fields(line)
		for _, typeName := range words[2:] {
			for r, want := range map[Resource]string{CPU: words[0], Memory: words[1], Disk: "17Gi"} {
				got := room.Allocatable(r).Of(rowOf(t, builtIn(), typeName))
				if got != r.AmountOf(quantity.Of(want)) {
					t.Errorf("%s has %s of %s, want %s", typeName, r.Text(got), ResourceNames[r], want)
				}
			}
		}
	}
}

func TestSettings(t *testing.T) {
	set := func(amount int64) Override { return Override{amount, true} }
	for _, test := range []struct {
		settings Settings
		typeName string
		resource Resource
		want     string
	}{
		{Settings{}, "m5.xlarge", Pods, "58"},
		{Settings{MaxPods: set(110)}, "m5.xlarge", Pods, "110"},
		{Settings{MaxPods: set(110)}, "m5.xlarge", Memory, "14162Mi"},
		{Settings{MaxPods: set(110), ReservesByMaxPods: true}, "m5.xlarge", Memory, "13590Mi"},
		{Settings{PodsPerCore: 2}, "m5.xlarge", Pods, "8"},
		{Settings{KubeReserved: [Pods]Override{CPU: set(0)}}, "m5.xlarge", CPU, "4"},
		{Settings{SystemReserved: [Pods]int64{CPU: 100}}, "m5.xlarge", CPU, "3820m"},
		{Settings{Eviction: [Pods]string{Memory: "1Gi"}}, "m5.xlarge", Memory, "13238Mi"},
		{Settings{Eviction: [Pods]string{Memory: "100%"}}, "m5.xlarge", Memory, "14262Mi"},
		{Settings{DiskSize: 100 * gibibyte, Eviction: [Pods]string{Disk: "20%"}}, "m5.xlarge", Disk, "79Gi"},
		{Settings{DiskSize: 20 * gibibyte, LocalDisks: true}, "m5.xlarge", Disk, "17Gi"},
		{Settings{DiskSize: 20 * gibibyte, LocalDisks: true}, "m5d.xlarge", Disk, "127722Mi"},
		{Settings{}, "p5.48xlarge", efa, "32"},
		{Settings{EFAs: set(1)}, "p5.48xlarge", efa, "1"},
		{Settings{}, "g4ad.xlarge", nvidiaGPU, "0"},
		{Settings{}, "g4ad.xlarge", amdGPU, "1"},
		{Settings{}, "dl1.24xlarge", gaudi, "8"},
		{Settings{}, "dl2q.24xlarge", neuron, "0"},
		{Settings{}, "inf2.xlarge", neuronCore, "2"},
	} {
		room := builtIn().NewRoom(test.settings, func(int) {})
		amount := room.Allocatable(test.resource).Of(rowOf(t, builtIn(), test.typeName))
		if got := test.resource.Text(amount); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestLabelsInNames(t *testing.T) {
	for typeName, want := range map[string]string{
		"c7i-flex.large":     "large c7i-flex c 7 true",
		"u-6tb1.56xlarge":    "56xlarge u-6tb1 u 1 false",
		"u7i-12tb.224xlarge": "224xlarge u7i-12tb u 7 false",
		"inf12.metal-24xl":   "metal-24xl inf12 inf 12 false",
	} {
		var got []string
		for _, key := range nameKeys {
			got = append(got, labelInName(typeName, key))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", typeName, got)
		}
	}
}

func condition(key, operator string, values ...string) requirement.Condition {
	return requirement.Condition{Key: key, Set: requirement.NewSet(operator, values)}
}

func TestATypeWithoutALabelMeetsOnlyNegations(t *testing.T) {
	for _, test := range []struct {
		requirement.Condition
		want bool
	}{
		{condition(GPUCountKey, requirement.DoesNotExist), true},
		{condition(GPUCountKey, requirement.NotIn, "1"), true},
		{condition(GPUCountKey, requirement.Exists), false},
		{condition(GPUCountKey, requirement.Lt, "1"), false},
		{condition(HypervisorKey, requirement.Exists), true},
	} {
		types := builtIn().Meeting(test.Condition)
		if types.Has(rowOf(t, builtIn(), "m5.metal")) != test.want {
			t.Errorf("%s: want %t", test.Condition, test.want)
		}
	}
}

func TestAmountsAgreeWithAScan(t *testing.T) {
	amounts := builtIn().DefaultRoom().Allocatable(Memory)
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.IntRange(0, len(builtIn().types)-1), 1, 20).Draw(t, "rows")
		bound := amounts.Of(rows[0]) + rapid.Int64Range(-1, 1).Draw(t, "offset")
		var types Set
		for _, row := range rows {
			types.add(row)
		}
		most, least := amounts.Of(amounts.Most(&types)), amounts.Of(amounts.Least(&types))
		for _, row := range rows {
			has := amounts.Of(row)
			if amounts.AtLeast(bound).Has(row) != (has >= bound) || has > most || has < least {
				t.Fatalf("row %d has %d; the bound is %d, the least %d and the most %d", row, has, bound, least, most)
			}
		}
	})
}

func TestTheBuiltInTableIsInOrder(t *testing.T) {
	table, err := NewTable(slices.Clone(builtIn().types))
	if err != nil || table.Text() != builtInText {
		t.Error("types.csv is not as the refresh program writes it")
	}
}

func TestADescriptionGivesTheBuiltInFacts(t *testing.T) {
	text, err := os.ReadFile("testdata/described.json")
	if err != nil {
		t.Fatal(err)
	}
	types, err := ReadDescribed(text)
	if err != nil || len(types) != 3 {
		t.Fatal(types, err)
	}
	for _, got := range types[:2] {
		if want := builtIn().types[rowOf(t, builtIn(), got[name])]; got != want {
			t.Errorf("\n got: %q\nwant: %q", got, want)
		}
	}
	if newer := types[2]; newer.number(podENIs) != Unknown || newer[networkMbps] != "12500" {
		t.Errorf("got %q", newer)
	}
}

func TestDescriptionsThatCannotBeRead(t *testing.T) {
	for text, want := range map[string]string{
		`InstanceTypes: []`:                                              "--output json",
		`{"Reservations": []}`:                                           "--output json",
		`{"InstanceTypes": []}`:                                          "no type",
		`{"InstanceTypes": [1]}`:                                         "InstanceTypes[0] is not an object",
		`{"InstanceTypes": [{"InstanceType": "a,b"}]}`:                   "has no InstanceType",
		`{"InstanceTypes": [{"InstanceType": "m9.x"}]}`:                  "lacks VCpuInfo",
		`{"InstanceTypes": [{"VCpuInfo": {"DefaultVCpus": -1}}]}`:        "at VCpuInfo.DefaultVCpus",
		`{"InstanceTypes": [` + strings.Repeat("{},", MaxTypes) + `{}]}`: "limit",
	} {
		if _, err := ReadDescribed([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v", text, err)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		table := readTable(builtInText)
		table.Meeting(condition(generationKey, requirement.Gt, "4"))
		table.DefaultRoom().Capacity(CPU)
	}
}
