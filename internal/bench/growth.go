package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/validatord/validatord/internal/cases"
)

// feature is work whose input can be made larger.
type feature struct {
	name, route string
	usualSize   int
	body        func(size int) []byte
}

var features = []feature{
	{"An invalid Pod, by containers", "manifests:validate", 4, func(size int) []byte {
		return podWith(repeat(size, "{name: C%d, imag: a, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}"))
	}},
	{"A review of a Pod, by containers", "admission", 4, func(size int) []byte {
		return review(cases.KindNamed("Pod"), podWith(repeat(size, "{name: c%d, image: a}")))
	}},
	{"A RayCluster, by worker groups", "manifests:validate", 4, rayCluster},
	{"A JobSet, by replicated jobs", "manifests:validate", 4, func(size int) []byte {
		jobs := repeat(size, "{name: j%d, template: {spec: {template: {spec: {containers: [{name: a, image: a}]}}}}}")
		return cases.JSON("{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: a}, " +
			"spec: {replicatedJobs: [" + jobs + "]}}")
	}},
	{"A selector, by nodes", "selectors:match", 50, func(size int) []byte {
		nodes := repeat(size, "{name: n%d, labels: {zone: a, rack: '%[1]d'}}")
		return cases.JSON("{label_selector: {rack: '7'}, nodes: [" + nodes + "]}")
	}},
	{"A placement group on a RayCluster, by bundles", "selectors:match", 8, func(size int) []byte {
		return fmt.Appendf(nil, `{"bundles": [%s], "strategy": "PACK", "cluster": {"text": %q}}`,
			repeat(size, `{"CPU": 1, "memory": 1%03d}`), rayCluster(4))
	}},
	{"Placement on 5 pools, by jobs", "placement:explain", 4, func(size int) []byte { return toPlace(size, 5) }},
	{"Placement of 4 jobs, by pools", "placement:explain", 5, func(size int) []byte { return toPlace(4, size) }},
}

// timeGrowth times each feature at its usual size and at ten times that. A ratio up to 10 is linear growth.
func (s *service) timeGrowth(ctx context.Context) {
	heading("Over REST", "Usual size", "Rate", "At ten times the size", "Slower by")
	for _, f := range features {
		usual := s.measureBriefly(ctx, s.post(f.route, f.body(f.usualSize)))
		large := s.measureBriefly(ctx, s.post(f.route, f.body(10*f.usualSize)))
		row(f.name, strconv.Itoa(f.usualSize), perSecond(usual), perSecond(large), ratio(usual, large))
	}
}

func podWith(containers string) []byte {
	return cases.JSON("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [" + containers + "]}}")
}

func rayCluster(groups int) []byte {
	const template = "template: {spec: {containers: [{name: ray, image: a, " +
		"resources: {limits: {cpu: 4, memory: 8Gi}}}]}}"
	workers := repeat(groups, "{groupName: g%d, replicas: 10, "+template+"}")
	return cases.JSON("{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: a}, " +
		"spec: {headGroupSpec: {" + template + "}, workerGroupSpecs: [" + workers + "]}}")
}

func toPlace(jobs, pools int) []byte {
	documents := slices.Repeat([][]byte{cases.Base("MPIJob")}, jobs)
	for i := range pools {
		documents = append(documents, cases.Patched("NodePool", fmt.Sprintf("metadata: {name: pool-%d}", i)))
	}
	return cases.Stream(documents...)
}

func repeat(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}
