package demand_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/requirement"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, so it can still choose another seed.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "5000")
	m.Run()
}

// bundle has its GPUs in eighths, which a float holds exactly.
type bundle struct {
	cpus, eighths int
	zone          string
}

type node struct {
	cpus int
	// gpus holds the eighths that are free on each device.
	gpus []int
	zone string
	used bool
}

func (b bundle) request() demand.Request {
	var selector []requirement.Requirement
	if b.zone != "" {
		selector = requirement.FromLabels(map[string]string{"zone": b.zone})
	}
	return demand.NewRequest(map[string]float64{"CPU": float64(b.cpus), "GPU": float64(b.eighths) / 8}, selector)
}

// waysToTake lists what may be left of a node's GPUs once a bundle has its part.
func waysToTake(gpus []int, eighths int) [][]int {
	if eighths == 0 {
		return [][]int{gpus}
	}
	part := min(eighths, 8)
	var ways [][]int
	for i, free := range gpus {
		if free >= part && slices.Index(gpus, free) == i {
			rest := slices.Clone(gpus)
			rest[i] -= part
			ways = append(ways, waysToTake(rest, eighths-part)...)
		}
	}
	return ways
}

// bruteForce tries each bundle on each node and each device.
func bruteForce(bundles []bundle, nodes []node, strategy string) bool {
	if len(bundles) == 0 {
		return true
	}
	b := bundles[0]
	anyUsed := slices.ContainsFunc(nodes, func(n node) bool { return n.used })
	for i, n := range nodes {
		barred := strategy == demand.StrictSpread && n.used || strategy == demand.StrictPack && anyUsed && !n.used
		if barred || n.cpus < b.cpus || b.zone != "" && b.zone != n.zone {
			continue
		}
		for _, gpus := range waysToTake(n.gpus, b.eighths) {
			after := slices.Clone(nodes)
			after[i] = node{n.cpus - b.cpus, gpus, n.zone, true}
			if bruteForce(bundles[1:], after, strategy) {
				return true
			}
		}
	}
	return false
}

func drawNodes(t *rapid.T) (groups []demand.Group, nodes []node) {
	for i := range rapid.IntRange(1, 3).Draw(t, "groups") {
		cpus := rapid.SampledFrom([]int{6, 4, 7, 10}).Draw(t, "cpus")
		gpus := rapid.SampledFrom([]int{2, 1, 3, 0}).Draw(t, "gpus")
		zone := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "zone")
		count := rapid.SampledFrom([]int{1, 2, 1, 0}).Draw(t, "count")
		groups = append(groups, demand.Group{
			Name: fmt.Sprint(i), Count: int64(count), Labels: map[string]string{"zone": zone},
			Resources: map[string]float64{"CPU": float64(cpus), "GPU": float64(gpus)},
		})
		nodes = append(nodes, slices.Repeat([]node{{cpus, slices.Repeat([]int{8}, gpus), zone, false}}, count)...)
	}
	return groups, nodes
}

func drawBundle(t *rapid.T) bundle {
	return bundle{
		cpus:    rapid.SampledFrom([]int{2, 3, 1, 4, 0, 5}).Draw(t, "cpus"),
		eighths: rapid.SampledFrom([]int{0, 5, 3, 4, 0, 2, 6, 8, 16}).Draw(t, "eighths"),
		zone:    rapid.SampledFrom([]string{"", "", "", "a", "b"}).Draw(t, "zone"),
	}
}

func TestPlaceAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups, nodes := drawNodes(t)
		var shapes []demand.Shape
		var bundles []bundle
		for range rapid.IntRange(1, 4).Draw(t, "shapes") {
			b, count := drawBundle(t), rapid.IntRange(1, 2).Draw(t, "count")
			shapes = append(shapes, demand.Shape{Request: b.request(), Count: int64(count), Index: len(bundles)})
			bundles = append(bundles, slices.Repeat([]bundle{b}, count)...)
		}
		for _, strategy := range []string{demand.Pack, demand.StrictPack, demand.StrictSpread} {
			want := demand.No
			if bruteForce(bundles, nodes, strategy) {
				want = demand.Yes
			}
			got := demand.Place(shapes, strategy, groups, demand.NewEffort(t.Context(), 1e7))
			if got.Answer != want || (got.Reason == "") != (want == demand.Yes) {
				t.Fatalf("%s of %v on %v: got %v, want %v", strategy, bundles, nodes, got, want)
			}
			steps := rapid.IntRange(0, 300).Draw(t, "steps")
			hurried := demand.Place(shapes, strategy, groups, demand.NewEffort(t.Context(), steps))
			if hurried.Answer != want && hurried.Answer != demand.Maybe {
				t.Fatalf("%s of %v on %v in %d steps: got %v", strategy, bundles, nodes, steps, hurried)
			}
		}
	})
}

func TestCapacityAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups, nodes := drawNodes(t)
		b := drawBundle(t)
		b.cpus = max(b.cpus, 1)
		var want int64
		for _, n := range nodes {
			for copies := []bundle{b}; bruteForce(copies, []node{n}, demand.Pack); copies = append(copies, b) {
				want++
			}
		}
		if got := b.request().Capacity(groups); got != want {
			t.Fatalf("%v on %v: got %d, want %d", b, nodes, got, want)
		}
	})
}

func TestLargeClustersAreDecided(t *testing.T) {
	group := func(count int64, cpus, gpus float64) demand.Group {
		return demand.Group{Count: count, Resources: map[string]float64{"CPU": cpus, "GPU": gpus}}
	}
	shape := func(count int64, cpus, eighths int) demand.Shape {
		return demand.Shape{Request: bundle{cpus: cpus, eighths: eighths}.request(), Count: count}
	}
	const most = math.MaxInt32
	huge := []demand.Group{group(most, 8, 0), group(most, 8, 1)}
	mixed := []demand.Group{group(500, 16, 0), group(250, 32, 4)}
	for name, test := range map[string]struct {
		shapes   []demand.Shape
		strategy string
		groups   []demand.Group
		want     demand.Answer
	}{
		"any number":     {[]demand.Shape{shape(9000, 3, 0), shape(9000, 1, 8)}, demand.Pack, huge, demand.Yes},
		"every node":     {[]demand.Shape{shape(most, 1, 8), shape(most, 1, 0)}, demand.StrictSpread, huge, demand.Yes},
		"one too many":   {[]demand.Shape{shape(most, 1, 4), shape(1, 1, 8)}, demand.StrictSpread, huge, demand.No},
		"every CPU":      {[]demand.Shape{shape(3000, 4, 0), shape(1000, 4, 8)}, demand.Pack, mixed, demand.Yes},
		"one CPU more":   {[]demand.Shape{shape(12001, 1, 0), shape(1000, 4, 8)}, demand.Pack, mixed, demand.No},
		"no room beside": {[]demand.Shape{shape(400, 9, 0), shape(101, 10, 0)}, demand.Pack, mixed[:1], demand.No},
		"GPU shares":     {[]demand.Shape{shape(600, 1, 5), shape(401, 1, 6)}, demand.Pack, mixed, demand.No},
	} {
		got := demand.Place(test.shapes, test.strategy, test.groups, demand.NewEffort(t.Context(), 2e7))
		if got.Answer != test.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}
