package kuberay

import (
	"maps"
	"strings"

	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
)

// nodes returns the Ray nodes that the cluster can grow to.
func (c *cluster) nodes() []demand.Group {
	nodes := make([]demand.Group, len(c.groups))
	for i := range c.groups {
		nodes[i] = c.node(&c.groups[i])
	}
	nodes[0].Resources[demand.HeadResource] = 1
	return nodes
}

func (c *cluster) node(g *group) demand.Group {
	node := demand.Group{
		Name:      g.name,
		Count:     c.reach(g),
		Resources: map[string]float64{},
		Labels:    map[string]string{"ray.io/node-group": g.name},
	}
	starter := c.starterOf(g)
	node.MoreResources, node.MoreLabels = starter != operatorLine, starter != operatorLine
	if starter != ownLine {
		// Each source replaces what the one before it says.
		g.addContainerResources(node.Resources)
		g.addGroupResources(node.Resources)
		g.addParamResources(&node)
	}
	g.addEnvironment(&node)
	if starter != ownLine {
		maps.Copy(node.Labels, g.GetLabels())
	}
	return node
}

// wholeAmount rounds a quantity up, as the operator does for the options that take a whole number.
func wholeAmount(text string) float64 {
	amount := quantity.Of(text)
	return float64(amount.Value())
}

func (g *group) addContainerResources(resources map[string]float64) {
	limits := g.ray.GetResources().GetLimits()
	cpus := wholeAmount(limits[pod.CPU])
	if cpus == 0 {
		cpus = wholeAmount(g.ray.GetResources().GetRequests()[pod.CPU])
	}
	if cpus > 0 {
		resources["CPU"] = cpus
	}
	if memory := wholeAmount(limits[pod.Memory]); memory > 0 {
		resources["memory"] = memory
	}
	gpu := ""
	for name, amount := range limits {
		if isGPU(name) && wholeAmount(amount) > 0 && (gpu == "" || name < gpu) {
			gpu = name
		}
	}
	if gpu != "" {
		resources["GPU"] = wholeAmount(limits[gpu])
	}
	if accelerator := g.limitedAccelerator(); accelerator != "" {
		resources[acceleratorInRay(accelerator)] = wholeAmount(limits[accelerator])
	}
}

func isGPU(resource string) bool {
	return strings.HasSuffix(resource, "gpu") ||
		strings.HasPrefix(resource, "nvidia.com/mig-") && strings.HasSuffix(resource, "gb")
}

const neuronResource, tpuResource = "aws.amazon.com/neuroncore", "google.com/tpu"

// limitedAccelerator returns the resource, other than a GPU, that the operator hands on from the container's limits.
func (g *group) limitedAccelerator() string {
	for _, name := range [...]string{neuronResource, tpuResource} {
		if amount, given := g.ray.GetResources().GetLimits()[name]; given && wholeAmount(amount) != 0 {
			return name
		}
	}
	return ""
}

func acceleratorInRay(resource string) string {
	if resource == tpuResource {
		return "TPU"
	}
	return "neuron_cores"
}

// paramOf returns the start parameter that one of a group's resources becomes.
func paramOf(resource string) string {
	switch name := strings.ToLower(resource); {
	case name == pod.CPU:
		return "num-cpus"
	case name == pod.Memory:
		return "memory"
	case isGPU(name):
		return "num-gpus"
	default:
		return "resources"
	}
}

// resourceOf returns Ray's name for the resource that a parameter counts.
func resourceOf(param string) string {
	switch param {
	case "num-cpus":
		return "CPU"
	case "num-gpus":
		return "GPU"
	default:
		return param
	}
}

// setsParam reports whether the operator makes a start parameter from the group's resources.
func (g *group) setsParam(param string) bool {
	for name, amount := range g.GetResources() {
		if _, isQuantity := quantity.Parse(amount); isQuantity && paramOf(name) == param {
			return true
		}
	}
	return false
}

func (g *group) addGroupResources(resources map[string]float64) {
	counted := map[string]float64{}
	for name, text := range g.GetResources() {
		amount, isQuantity := quantity.Parse(text)
		switch param := paramOf(name); {
		case !isQuantity:
		case param == "resources":
			resources[name] = amount.AsApproximateFloat64()
		default:
			// Of two spellings, the operator takes either.
			counted[resourceOf(param)] = max(counted[resourceOf(param)], float64(amount.Value()))
		}
	}
	maps.Copy(resources, counted)
}

// rewrittenResources returns the parameter "resources" if the operator adds an accelerator to it, and else nil.
// It then writes the parameter anew, in the right quotes.
func (g *group) rewrittenResources() map[string]float64 {
	if g.limitedAccelerator() == "" {
		return nil
	}
	resources, valid := parseResources(strings.Trim(g.GetRayStartParams()["resources"], "'\"` "))
	_, hasTPU := resources["TPU"]
	_, hasNeuron := resources["neuron_cores"]
	if !valid || hasTPU || hasNeuron {
		return nil
	}
	return resources
}

func (g *group) addParamResources(node *demand.Group) {
	for _, param := range [...]string{"num-cpus", "num-gpus", "memory"} {
		if g.GetRayStartParams()[param] == "" {
			continue
		}
		amount, known := g.integerParam(param)
		if known {
			node.Resources[resourceOf(param)] = amount
		} else {
			delete(node.Resources, resourceOf(param))
			node.MoreResources = node.MoreResources || param == "num-gpus"
		}
	}
	written := g.GetRayStartParams()["resources"]
	if written == "" {
		return
	}
	custom, known := g.rewrittenResources(), true
	if custom == nil {
		value, _, _ := valueInShell(written)
		custom, known = parseResources(value)
	}
	maps.Copy(node.Resources, custom)
	node.MoreResources = node.MoreResources || !known
}

// addEnvironment adds what Ray reads from variables and files as a node starts.
func (g *group) addEnvironment(node *demand.Group) {
	if _, given := g.GetRayStartParams()["labels-file"]; given {
		node.MoreLabels = true
	}
	for _, variable := range g.ray.GetEnv() {
		switch name, key := variable.GetName(), labelOfVariable(variable.GetName()); {
		case name == "RAY_OVERRIDE_RESOURCES":
			clear(node.Resources)
			node.MoreResources = true
		case name == "RAY_OVERRIDE_LABELS":
			node.MoreLabels = true
		case key == "":
		case variable.GetValueFrom() != nil || strings.Contains(variable.GetValue(), "$("):
			node.MoreLabels = true
		case variable.GetValue() != "":
			node.Labels[key] = variable.GetValue()
		}
	}
}

func labelOfVariable(name string) string {
	switch name {
	case "RAY_NODE_MARKET_TYPE":
		return "ray.io/market-type"
	case "RAY_NODE_REGION":
		return "ray.io/availability-region"
	case "RAY_NODE_ZONE":
		return "ray.io/availability-zone"
	default:
		return ""
	}
}
