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
		c.warnOfRelease(g)
	}
}

// maxImage is longer than any real image's name. It bounds the work, as the head's is read for each group.
const maxImage = 1024

// splitImage returns the last part of an image's name, and its tag.
func splitImage(image string) (name, tag string) {
	if len(image) > maxImage {
		return "", ""
	}
	image, _, _ = strings.Cut(image, "@")
	name, tag, _ = strings.Cut(path.Base(image), ":")
	return name, tag
}

// isRayImage reports whether an image is one of Ray's own, or a copy that keeps its name.
func isRayImage(image string) bool {
	name, _ := splitImage(image)
	return name == "ray" || name == "ray-ml" || name == "ray-llm"
}

// releasesIn returns the releases that an image's tag names, as in 2.54.0-py311-gpu. Either may be empty.
func releasesIn(image string) (ray, python string) {
	_, tag := splitImage(image)
	for part := range strings.SplitSeq(tag, "-") {
		// A commit may follow the release, after a third dot.
		if strings.Count(part, ".") > 2 {
			part = part[:strings.LastIndexByte(part, '.')]
		}
		switch {
		case ray == "" && isRayRelease(part):
			ray = part
		case strings.HasPrefix(part, "py3"):
			python = part
		}
	}
	return ray, python
}

func isRayRelease(text string) bool {
	major, _, _ := strings.Cut(text, ".")
	return (major == "1" || major == "2") && strings.Count(text, ".") == 2 && strings.Trim(text, ".0123456789") == ""
}

// isTaggedByRelease reports whether an image's tag names a release of Ray, and not one of the user's own code.
// The head shows that an image of another name is tagged so, if it has that image with rayVersion as the tag.
func (c *cluster) isTaggedByRelease(image string) bool {
	if isRayImage(image) {
		return true
	}
	headImage := c.head().ray.GetImage()
	name, _ := splitImage(image)
	headName, _ := splitImage(headImage)
	headRelease, _ := releasesIn(headImage)
	return name == headName && headRelease != "" && headRelease == c.spec.GetRayVersion()
}

func (c *cluster) warnOfRelease(worker *group) {
	const differs = "this image has %s %q and the head's has %q, so the workers cannot join; use one release"
	image, headImage := worker.ray.GetImage(), c.head().ray.GetImage()
	if image == headImage || !c.isTaggedByRelease(image) || !c.isTaggedByRelease(headImage) {
		return
	}
	ray, python := releasesIn(image)
	headRay, headPython := releasesIn(headImage)
	switch {
	case ray != "" && headRay != "" && ray != headRay:
		worker.rayAt.Child("image").Report(imageVersionRule, differs, "Ray", ray, headRay)
	case python != "" && headPython != "" && python != headPython:
		worker.rayAt.Child("image").Report(imageVersionRule, differs, "Python", python, headPython)
	}
}

func (c *cluster) warnOfOrder(g *group) {
	containers := g.podSpec().GetContainers()
	if len(containers) < 2 || isNamedAsNode(g.ray.GetName()) || c.hasRayImage(g, g.ray) {
		return
	}
	for _, later := range containers[1:] {
		name := later.GetName()
		seemsRays := c.hasRayImage(g, later) || name == "ray-head" || name == "ray-worker"
		// One with a command of its own is a sidecar that happens to use the image.
		if seemsRays && len(later.GetCommand()) == 0 {
			g.rayAt.Report(containerOrderRule,
				"the operator starts Ray in this first container, but %q seems meant for it; put that first", name)
			return
		}
	}
}

func (c *cluster) hasRayImage(g *group, container *kubev1.Container) bool {
	image := container.GetImage()
	return isRayImage(image) || !g.isHead() && image == c.head().ray.GetImage()
}

// isNamedAsNode goes by the last word: gpu-worker is a node, and worker-proxy is not.
func isNamedAsNode(container string) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(container, "-container"), "-node")
	last := name[strings.LastIndexByte(name, '-')+1:]
	return last == "ray" || last == "head" || last == "worker"
}
