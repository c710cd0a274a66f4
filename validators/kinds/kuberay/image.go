package kuberay

import (
	"path"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	imageVersionRule = report.Declare(report.Rule{
		ID:      "kuberay.container.ray-version",
		Summary: "The workers' images have the head's release of Ray and of Python. Others cannot join the cluster.",
		Remedy:  "Use one release in all groups.",
		Example: "# RayCluster\nspec: {headGroupSpec: {template: {spec: {containers: [\n" +
			"  {name: head, image: 'rayproject/ray:2.41.0'}]}}}}",
	})
	containerOrderRule = report.Declare(report.Rule{
		ID:      "kuberay.container.order",
		Summary: "Ray's container comes first. The operator starts Ray in the first container, whatever that is.",
		Remedy:  "Move the sidecars after it.",
		Example: "# RayCluster\nspec: {headGroupSpec: {template: {spec: {containers: [\n" +
			"  {name: proxy, image: envoy}, {name: head, image: 'rayproject/ray:2.54.0'}]}}}}",
	})
)

func (c *cluster) warnOfContainers(g *group) {
	c.warnOfCommand(g)
	c.warnOfOrder(g)
	if !g.isHead() {
		warnOfRelease(g, c.head())
	}
}

// maxImage is longer than any real image's name. It bounds the work, as the head's is read for each group.
const maxImage = 1024

// rayImageTag returns the tag of one of Ray's own images, or of a copy that keeps its name.
func rayImageTag(image string) (tag string, isRays bool) {
	if len(image) > maxImage {
		return "", false
	}
	image, _, _ = strings.Cut(image, "@")
	name, tag, _ := strings.Cut(path.Base(image), ":")
	return tag, name == "ray" || name == "ray-ml" || name == "ray-llm"
}

// releasesIn returns the releases that an image's tag names, as in 2.54.0-py311-gpu. Either may be empty.
func releasesIn(image string) (ray, python string) {
	tag, isRays := rayImageTag(image)
	if !isRays {
		return "", ""
	}
	for part := range strings.SplitSeq(tag, "-") {
		// A commit may follow the release, after a third dot.
		if strings.Count(part, ".") > 2 {
			part = part[:strings.LastIndexByte(part, '.')]
		}
		isRelease := strings.HasPrefix(part, "2.") && strings.Count(part, ".") == 2
		switch {
		case isRelease && ray == "" && strings.Trim(part, ".0123456789") == "":
			ray = part
		case strings.HasPrefix(part, "py3"):
			python = part
		}
	}
	return ray, python
}

func warnOfRelease(worker, head *group) {
	const differs = "this image has %s %q and the head's has %q, so the workers cannot join; use one release"
	ray, python := releasesIn(worker.ray.GetImage())
	headRay, headPython := releasesIn(head.ray.GetImage())
	switch {
	case ray != "" && headRay != "" && ray != headRay:
		worker.rayAt.Child("image").Report(imageVersionRule, differs, "Ray", ray, headRay)
	case python != "" && headPython != "" && python != headPython:
		worker.rayAt.Child("image").Report(imageVersionRule, differs, "Python", python, headPython)
	}
}

func (c *cluster) warnOfOrder(g *group) {
	containers := g.podSpec().GetContainers()
	if len(containers) < 2 || c.mayRunRay(g, g.ray) {
		return
	}
	for _, later := range containers[1:] {
		// One with a command of its own is a sidecar that happens to use the image.
		if len(later.GetCommand()) == 0 && c.hasRayImage(g, later) {
			g.rayAt.Report(containerOrderRule,
				"the operator starts Ray in this first container, but %q has Ray's image; put that first",
				later.GetName())
			return
		}
	}
}

func (c *cluster) hasRayImage(g *group, container *kubev1.Container) bool {
	_, isRays := rayImageTag(container.GetImage())
	return isRays || !g.isHead() && container.GetImage() == c.head().ray.GetImage()
}

func (c *cluster) mayRunRay(g *group, container *kubev1.Container) bool {
	for word := range strings.SplitSeq(container.GetName(), "-") {
		if word == "ray" || word == "head" || word == "worker" {
			return true
		}
	}
	return c.hasRayImage(g, container)
}
