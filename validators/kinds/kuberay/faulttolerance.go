package kuberay

import (
	"cmp"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	kuberayv1 "github.com/validatord/validatord/gen/validatord/kuberay/v1"
	"github.com/validatord/validatord/validators/internal/claim"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var faultToleranceRule = report.Declare(report.Rule{
	ID: "kuberay.fault-tolerance", Stage: report.Controller,
	Summary: "GCS fault tolerance is set up in one way: by gcsFaultToleranceOptions, " +
		"with the fields of one backend, or by the older annotations and parameters.",
	Remedy:  "Keep gcsFaultToleranceOptions, and remove what the message names.",
	Example: "# RayCluster\nspec: {headGroupSpec: {rayStartParams: {redis-username: ray}}}",
})

const (
	faultToleranceAnnotation   = "ray.io/ft-enabled"
	storageNamespaceAnnotation = "ray.io/external-storage-namespace"
	redisAddressEnv            = "RAY_REDIS_ADDRESS"

	storageVolume = "gcs-storage"
	storagePath   = "/data/gcs"
)

func (c *cluster) faultToleranceAt() report.Field { return c.at.Child("gcsFaultToleranceOptions") }

func (c *cluster) usesRocksDB() bool {
	return c.spec.GetGcsFaultToleranceOptions().GetBackend() == "rocksdb"
}

func (c *cluster) isFaultTolerant() bool {
	return c.spec.GcsFaultToleranceOptions != nil || strings.EqualFold(c.annotations[faultToleranceAnnotation], "true")
}

func (c *cluster) validateFaultTolerance(previous *kuberayv1.GcsFaultToleranceOptions) {
	head, options := c.head(), c.spec.GetGcsFaultToleranceOptions()
	c.refuseCredential("redis-username", "REDIS_USERNAME", "use gcsFaultToleranceOptions.redisUsername")
	isOff := !c.isFaultTolerant() && c.faultToleranceAt().Intact() && c.annotationAt(faultToleranceAnnotation).Intact()
	if isOff || options != nil {
		refuseEnv(head.rayAt, head.ray.GetEnv(), "use gcsFaultToleranceOptions.redisAddress", redisAddressEnv)
	}
	if options == nil {
		return
	}
	at := c.faultToleranceAt()
	validateUnchanged(at.Child("backend"), options.GetBackend(), previous.GetBackend())
	c.refuseCredential("redis-password", "REDIS_PASSWORD", "use gcsFaultToleranceOptions.redisPassword")
	for _, key := range [...]string{faultToleranceAnnotation, storageNamespaceAnnotation} {
		if c.annotations[key] != "" {
			c.annotationAt(key).OnKey().Report(faultToleranceRule, "gcsFaultToleranceOptions replaces this; remove it")
		}
	}
	if c.usesRocksDB() {
		c.validateRocksDB(at, options)
	} else if options.Storage != nil && at.Child("backend").Intact() {
		at.Child("storage").Report(faultToleranceRule, "only the backend rocksdb has storage; set that, or remove this")
	}
}

func (c *cluster) refuseCredential(param, variable, advice string) {
	head := c.head()
	if head.GetRayStartParams()[param] != "" {
		head.paramAt(param).OnKey().Refuse(faultToleranceRule, "", "the operator refuses %s here; %s", param, advice)
	}
	refuseEnv(head.rayAt, head.ray.GetEnv(), advice, variable)
}

func (c *cluster) validateRocksDB(at report.Field, options *kuberayv1.GcsFaultToleranceOptions) {
	warnOfGate(at.Child("backend"), "GCSFaultToleranceEmbeddedStorage")
	refuse := func(at report.Field, given bool, when string) {
		if given {
			at.Report(faultToleranceRule, "this cannot be set %s; remove it", when)
		}
	}
	const withBackend, withClaim = "with the backend rocksdb", "for a claim that exists, as claimName says"
	refuse(at.Child("redisAddress"), options.GetRedisAddress() != "", withBackend)
	refuse(at.Child("redisUsername"), options.RedisUsername != nil, withBackend)
	refuse(at.Child("redisPassword"), options.RedisPassword != nil, withBackend)
	refuse(at.Child("externalStorageNamespace"), options.GetExternalStorageNamespace() != "", withBackend)
	if storage := options.GetStorage(); storage.GetClaimName() != "" {
		refuse(at.Child("storage").Child("size"), storage.Size != nil, withClaim)
		refuse(at.Child("storage").Child("storageClassName"), storage.StorageClassName != nil, withClaim)
		refuse(at.Child("storage").Child("accessModes"), len(storage.GetAccessModes()) > 0, withClaim)
	}

	head := c.head()
	refuseEnv(head.rayAt, head.ray.GetEnv(), "it sets that itself, so remove it",
		"RAY_gcs_storage", "RAY_gcs_storage_path")
	refuseMounts(head.rayAt, head.ray.GetVolumeMounts(), storageVolume, storagePath)
	for i, volume := range head.podSpec().GetVolumes() {
		if volume.GetName() == storageVolume {
			head.podAt.In(report.Controller).Child("volumes").Index(i).Child("name").Refuse(collisionRule, "",
				"the operator adds a volume named %s; choose another name", storageVolume)
		}
	}
}

// validateStorageClaim checks the claim that the operator makes for RocksDB.
func (c *cluster) validateStorageClaim() {
	storage := c.spec.GetGcsFaultToleranceOptions().GetStorage()
	if !c.usesRocksDB() || storage == nil || storage.GetClaimName() != "" {
		return
	}
	spec := &kubev1.PersistentVolumeClaimSpec{
		AccessModes:      storage.GetAccessModes(),
		StorageClassName: storage.StorageClassName,
		Resources: &kubev1.VolumeResourceRequirements{
			Requests: map[string]string{"storage": cmp.Or(storage.GetSize(), "1Gi")},
		},
	}
	if len(spec.GetAccessModes()) == 0 {
		spec.AccessModes = []string{"ReadWriteOnce"}
	}
	origin := c.faultToleranceAt().Child("storage")
	at := origin.In(report.Launch).Derived()
	at.Child("resources").MadeFrom(origin.Child("size"))
	claim.ValidateSpec(at, spec)
}

// addFaultTolerance gives the head's container what leads it to its storage.
func (c *cluster) addFaultTolerance(draft *pod.Draft, head pod.DraftContainer) {
	options := c.spec.GetGcsFaultToleranceOptions()
	if options == nil {
		return
	}
	at := c.faultToleranceAt()
	if !c.usesRocksDB() {
		addCredential(head, "REDIS_USERNAME", options.GetRedisUsername(), at.Child("redisUsername"))
		addCredential(head, "REDIS_PASSWORD", options.GetRedisPassword(), at.Child("redisPassword"))
		return
	}
	storage := options.GetStorage()
	draft.AddVolume(&kubev1.Volume{
		Name: new(storageVolume),
		PersistentVolumeClaim: &kubev1.PersistentVolumeClaimVolumeSource{
			ClaimName: new(cmp.Or(storage.GetClaimName(), storageVolume)),
		},
	})
	mountAt, added := head.AddMount(&kubev1.VolumeMount{
		Name: new(storageVolume), MountPath: new(storagePath), SubPath: new(storage.GetSubPath()),
	})
	if added {
		mountAt.From(at.Child("storage"))
	}
}

func addCredential(head pod.DraftContainer, name string, credential *kuberayv1.RedisCredential, origin report.Field) {
	if credential != nil {
		head.AddEnv(&kubev1.EnvVar{Name: &name, Value: credential.Value, ValueFrom: credential.ValueFrom}).From(origin)
	}
}
