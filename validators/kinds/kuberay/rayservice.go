package kuberay

import (
	"strconv"
	"time"

	kuberayv1 "github.com/validatord/validatord/gen/validatord/kuberay/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	headServiceNameRule = report.Declare(report.Rule{
		ID: "kuberay.service.head-name", Stage: report.Controller,
		Summary: "A RayService does not name its head's Service, since each of its clusters needs one.",
		Remedy:  "Remove the name. The Service NAME-head-svc leads to the current head.",
		Example: "# RayService\nspec: {rayClusterConfig: {headGroupSpec: {headService: {metadata: {name: front}}}}}",
	})
	initializingTimeoutRule = report.Declare(report.Rule{
		ID: "kuberay.service.initializing-timeout", Stage: report.Controller,
		Summary: "The annotation ray.io/initializing-timeout is a duration or a number of seconds, above zero.",
		Remedy:  "Write one such as 30m.",
		Example: "# RayService\nmetadata: {annotations: {ray.io/initializing-timeout: 1d}}",
	})
	pinnedStorageRule = report.Declare(report.Rule{
		ID: "kuberay.service.storage-namespace",
		Summary: "A RayService does not pin the namespace of its GCS storage. " +
			"In an upgrade, the new cluster would read the old one's state and take itself for ready.",
		Remedy: "Leave it out, so that each cluster gets its own.",
		Example: "# RayService\nspec: {rayClusterConfig: {gcsFaultToleranceOptions: " +
			"{redisAddress: 'redis:6379', externalStorageNamespace: fixed}}}",
	})
)

// The ways to upgrade a RayService.
const (
	noUpgrade          = "None"
	newClusterUpgrade  = "NewCluster"
	incrementalUpgrade = "NewClusterWithIncrementalUpgrade"
)

func validateRayService(in kind.Input[*kuberayv1.RayService]) kind.Facts {
	spec, previous := pod.OrEmpty(in.Object.GetSpec()), in.Previous.GetSpec()
	at, owner := in.Root.Child("spec"), newOwner(in.Root, rayService, in.Object.GetMetadata())
	validateManager(at, spec.ManagedBy, previous.GetManagedBy())
	validateInitializingTimeout(owner)

	c := newCluster(owner, at.Child("rayClusterConfig"), spec.GetRayClusterConfig())
	c.validate(previous.GetRayClusterConfig())
	if c.spec.GetHeadGroupSpec().GetHeadService().GetMetadata().GetName() != "" {
		c.head().at.Child("headService").Child("metadata").Child("name").Refuse(headServiceNameRule, "",
			"the operator names the head's Service after each cluster that it makes; remove this")
	}
	strategy := spec.GetUpgradeStrategy()
	c.validateUpgrade(at.Child("upgradeStrategy"), strategy)
	if strategy.GetType() != noUpgrade {
		c.warnOfPinnedStorage()
	}

	roles := c.launch()
	serveService := spec.GetServeService()
	if strategy.GetType() == incrementalUpgrade {
		// Each cluster then gets a Service of the operator's own.
		serveService = nil
	}
	if at.Child("serveService").Intact() || serveService != nil {
		c.validateServeService(at.Child("serveService"), serveService)
	}
	config := readEmbedded(at.Child("serveConfigV2"), spec.GetServeConfigV2(), in.Limits)
	if config != nil {
		c.warnOfServeConfig(at.Child("serveConfigV2"), config)
	}
	return kind.Facts{Roles: roles, Deferred: spec.GetSuspend() || c.spec.GetSuspend(), RayGroups: c.nodes}
}

func validateInitializingTimeout(owner owner) {
	const key = "ray.io/initializing-timeout"
	text := owner.annotations[key]
	if text == "" {
		return
	}
	duration, durationErr := time.ParseDuration(text)
	seconds, secondsErr := strconv.Atoi(text)
	if (durationErr != nil || duration <= 0) && (secondsErr != nil || seconds <= 0) {
		owner.annotationAt(key).Report(initializingTimeoutRule,
			"%q is not a time above zero; write one such as 30m", text)
	}
}

func (c *cluster) validateUpgrade(at report.Field, strategy *kuberayv1.RayServiceUpgradeStrategy) {
	if strategy == nil || strategy.Type == nil {
		return
	}
	at.Child("type").OneOf(upgradeRule, strategy.GetType(), newClusterUpgrade, incrementalUpgrade, noUpgrade)
	if strategy.GetType() != incrementalUpgrade {
		return
	}
	if !c.isAutoscaled() {
		c.at.Child("enableInTreeAutoscaling").Report(upgradeRule,
			"an incremental upgrade needs this to be true; set it")
	}
	options, optionsAt := strategy.GetClusterUpgradeOptions(), at.Child("clusterUpgradeOptions")
	if options == nil {
		optionsAt.Report(upgradeRule, "an incremental upgrade needs clusterUpgradeOptions; add them")
		return
	}
	const whole = 100
	surge := int64(options.GetMaxSurgePercent())
	optionsAt.Child("maxSurgePercent").Within(rangeRule, surge, 0, whole)
	if surge < 0 || surge > whole {
		surge = whole
	}
	optionsAt.Child("stepSizePercent").Within(rangeRule, int64(options.GetStepSizePercent()), 0, surge)
	optionsAt.Child("intervalSeconds").AtLeast(rangeRule, int64(options.GetIntervalSeconds()), 1)
	optionsAt.Needs(upgradeRule, "gatewayClassName", options.GetGatewayClassName())
}

func (c *cluster) warnOfPinnedStorage() {
	const shared = "in an upgrade, the old cluster and the new one would share this namespace and its state; remove it"
	if !c.isFaultTolerant() {
		return
	}
	if c.spec.GetGcsFaultToleranceOptions().GetExternalStorageNamespace() != "" {
		c.faultToleranceAt().Child("externalStorageNamespace").Report(pinnedStorageRule, shared)
	}
	if c.annotations[storageNamespaceAnnotation] != "" {
		c.annotationAt(storageNamespaceAnnotation).Report(pinnedStorageRule, shared)
	}
	head := c.head()
	i := indexOfEnv(head.ray.GetEnv(), "RAY_external_storage_namespace")
	if i >= 0 && head.ray.GetEnv()[i].GetValue() != "" {
		head.rayAt.Child("env").Index(i).Child("name").Report(pinnedStorageRule, shared)
	}
}
