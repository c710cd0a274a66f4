package kuberay

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	kuberayv1 "github.com/validatord/validatord/gen/validatord/kuberay/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	rayVersionRule = report.Declare(report.Rule{
		ID: "kuberay.ray-version", Stage: report.Controller,
		Summary: "rayVersion names a release that has the features in use: " +
			"token authentication, a group's priority, or a job's metadata.",
		Remedy:  "Set rayVersion to the release in your image, and upgrade that if it is too old.",
		Example: "# RayCluster\nspec: {rayVersion: 2.46.0, authOptions: {mode: token}}",
	})
	managedEnvRule = report.Declare(report.Rule{
		ID: "kuberay.managed-variable", Stage: report.Controller,
		Summary: "No container sets a variable that the operator sets from the spec, such as RAY_REDIS_ADDRESS.",
		Remedy:  "Remove the variable, and use the field that the message names.",
		Example: "# RayCluster\nspec: {autoscalerOptions: {env: [{name: KUBERAY_GEN_AUTOSCALER_START_CMD}]}}",
	})
	upgradeRule = report.Declare(report.Rule{
		ID: "kuberay.upgrade-strategy", Stage: report.Controller,
		Summary: "A RayService has a known upgrade strategy, with the options that it needs. " +
			"The cluster of a RayJob or a RayService has none of its own.",
		Remedy:  "Write a value that the message allows, or remove upgradeStrategy.",
		Example: "# RayService\nspec: {upgradeStrategy: {type: Rolling}}",
	})
	rangeRule = report.Declare(report.Rule{
		ID: "kuberay.range", Stage: report.Controller,
		Summary: "Counts, timeouts and percentages are not negative, and deadlines and intervals are above zero.",
		Remedy:  "Write a number that the message allows, or leave the field out.",
		Example: "# RayJob\nspec: {activeDeadlineSeconds: 0}",
	})
)

// cluster holds what the rules of one cluster's spec share.
type cluster struct {
	owner
	spec *kuberayv1.RayClusterSpec
	at   report.Field
	// groups holds the head, and then the workers.
	groups []group
	// submitsFromHead says that a RayJob's submitter runs in the head's pod.
	submitsFromHead bool
	// rayVersion returns nil if the spec names no release that can be read.
	rayVersion func() *version.Version
	// tokenChecked says that some pod has had the reference to the token's Secret, which is the same in all.
	tokenChecked bool
}

func newCluster(owner owner, at report.Field, spec *kuberayv1.RayClusterSpec) *cluster {
	workers := spec.GetWorkerGroupSpecs()
	c := &cluster{owner: owner, spec: pod.OrEmpty(spec), at: at, groups: make([]group, 1, 1+len(workers))}
	c.rayVersion = sync.OnceValue(c.parseRayVersion)
	c.groups[0] = newGroup(at.Child("headGroupSpec"), headGroupName, spec.GetHeadGroupSpec())
	for i, worker := range workers {
		g := newGroup(at.Child("workerGroupSpecs").Index(i), worker.GetGroupName(), worker)
		g.worker = pod.OrEmpty(worker)
		c.groups = append(c.groups, g)
	}
	return c
}

func (c *cluster) head() *group { return &c.groups[0] }

func (c *cluster) workers() []group { return c.groups[1:] }

// validate checks what the CRD and the operator ask of the spec itself. previous is nil unless this is an update.
func (c *cluster) validate(previous *kuberayv1.RayClusterSpec) {
	validateManager(c.at, c.spec.ManagedBy, previous.GetManagedBy())
	for i := range c.groups {
		c.validateGroup(&c.groups[i])
	}
	c.validateAutoscaler()
	c.validateFaultTolerance(previous.GetGcsFaultToleranceOptions())
	c.validateAuthentication()
	c.validateTLS()
	c.validateHistoryServer()
	c.validateNetworkPolicy()
}

// launch checks all that the operator makes from the spec, and returns the pods.
func (c *cluster) launch() []pod.Role {
	if c.kind != rayCluster {
		c.refuseUpgradeStrategy(c.kind)
	}
	c.validateHeadService()
	c.validateIngress()
	c.validateStorageClaim()
	c.validateGroupNames()
	// A RayJob adds its submitter.
	roles := make([]pod.Role, 0, len(c.groups)+1)
	for i := range c.groups {
		g := &c.groups[i]
		if g.ray == nil {
			continue
		}
		roles = append(roles, c.validatePod(g))
		c.validateStartParams(g)
		c.warnOfContainers(g)
		c.warnOfUnknownCPU(g)
		if !g.isHead() {
			c.warnOfReplicas(g)
		}
	}
	return roles
}

func (c *cluster) refuseUpgradeStrategy(ownerKind string) {
	if strategy := c.spec.GetUpgradeStrategy(); strategy != nil && strategy.Type != nil {
		c.at.Child("upgradeStrategy").Report(upgradeRule,
			"the cluster of a %s cannot have an upgrade strategy; remove it", ownerKind)
	}
}

func (c *cluster) parseRayVersion() *version.Version {
	release, err := version.ParseGeneric(c.spec.GetRayVersion())
	if err != nil {
		return nil
	}
	return release
}

func (c *cluster) hasRay(minor uint) bool {
	release := c.rayVersion()
	return release != nil && release.AtLeast(version.MajorMinor(2, minor))
}

// needsRay reports a feature that the release in rayVersion lacks.
func (c *cluster) needsRay(featureAt report.Field, feature string, minor uint) {
	const needs = "%s needs Ray 2.%d or later, and "
	switch given := c.spec.GetRayVersion(); {
	case c.hasRay(minor) || !c.at.Child("rayVersion").Intact():
	case given == "":
		featureAt.Report(rayVersionRule, needs+"rayVersion is not set; set it", feature, minor)
	default:
		c.at.Child("rayVersion").Report(rayVersionRule, needs+"rayVersion is %q", feature, minor, given)
	}
}

func indexOfEnv(env []*kubev1.EnvVar, name string) int {
	return slices.IndexFunc(env, func(variable *kubev1.EnvVar) bool { return variable.GetName() == name })
}

// findEnv returns the first variable of a name, or nil.
func findEnv(env []*kubev1.EnvVar, name string) *kubev1.EnvVar {
	if i := indexOfEnv(env, name); i >= 0 {
		return env[i]
	}
	return nil
}

// refuseEnv reports each variable that has one of the names. at is the field that has env.
func refuseEnv(at report.Field, env []*kubev1.EnvVar, advice string, names ...string) {
	for i, variable := range env {
		if slices.Contains(names, variable.GetName()) {
			nameAt := at.Child("env").Index(i).Child("name")
			nameAt.Report(managedEnvRule, "the operator refuses %s here; %s", variable.GetName(), advice)
		}
	}
}

// refuseMounts reports each mount that takes the name or the path of one of the operator's.
func refuseMounts(at report.Field, mounts []*kubev1.VolumeMount, name, path string) {
	const taken = "the operator mounts %s at %s; remove this mount, or choose another %s"
	for i, mount := range mounts {
		mountAt := at.In(report.Controller).Child("volumeMounts").Index(i)
		if mount.GetName() == name {
			mountAt.Child("name").Refuse(collisionRule, "", taken, name, path, "name")
		} else if mount.GetMountPath() == path {
			mountAt.Child("mountPath").Refuse(collisionRule, "", taken, name, path, "path")
		}
	}
}
