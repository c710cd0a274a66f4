package pod_test

import (
	"strconv"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
	"github.com/validatord/validatord/validators/internal/kubeversion"
)

func TestReleasesThatRefuse(t *testing.T) {
	for _, test := range []struct{ spec, want string }{
		{"hostAliases: [{ip: 010.0.0.1}]", "1.36 and 1.37"},
		{"dnsConfig: {nameservers: ['::ffff:10.0.0.1']}", "1.36 and 1.37"},
		{"securityContext: {seLinuxChangePolicy: MountOption}", "1.34 to 1.36"},
		{"{hostnameOverride: a, hostNetwork: true}", "1.35 to 1.37"},
		{
			"{volumes: [{name: a}], containers: [{name: a, image: a, env: [{name: A, valueFrom: {fileKeyRef: " +
				"{volumeName: a, path: a, key: A}}}]}]}",
			"1.34",
		},
		{
			"containers: [{name: a, image: a, env: [{name: A, valueFrom: {fileKeyRef: {volumeName: a, path: a, key: " +
				"A}}}]}]",
			"1.34 to 1.37",
		},
		{"volumes: [{name: a, image: {}}]", "1.35 to 1.37"},
		{"volumes: [{name: a}, {name: a, image: {reference: a}}]", "1.35 to 1.37"},
		{"volumes: [{name: a, image: {reference: a}, emptyDir: {}}]", "1.35 to 1.37"},
		{"volumes: [{name: a, projected: {sources: [{clusterTrustBundle: {path: a}}]}}]", "1.37"},
		{
			"volumes: [{name: a, projected: {sources: [{podCertificate: {signerName: kubernetes.io/a, keyType: " +
				"ED25519, keyPath: a, maxExpirationSeconds: 90000}}]}}]",
			"1.37",
		},
		{"containers: [{name: a, image: a, restartPolicy: Sometimes}]", "1.35 to 1.37"},
		{
			"containers: [{name: a, image: a, restartPolicy: Never, restartPolicyRules: [{action: " +
				"RestartAllContainers, exitCodes: {operator: In, values: [1]}}]}]",
			"1.35",
		},
		{
			"initContainers: [{name: a, image: a, restartPolicy: Always, restartPolicyRules: [{action: Restart, " +
				"exitCodes: {operator: In, values: [1]}}]}]",
			"1.35",
		},
		{
			"initContainers: [{name: a, image: a, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, " +
				"values: [1]}}]}]",
			"1.35 to 1.37",
		},
		{
			"initContainers: [{name: a, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: " +
				"RestartContainer}]}]",
			"1.36 and 1.37",
		},
		{"initContainers: [{name: a, image: a, lifecycle: {stopSignal: Dropped}}]", ""},
		{"schedulingGroup: {}", "1.34 and 1.35"},
		{"workloadRef: {}", "1.34 and 1.36 and 1.37"},
	} {
		manifest := cases.Patched("Pod", `{"spec": `+string(cases.JSON(test.spec))+"}")
		var refusing kubeversion.Set
		for minor := kubeversion.Oldest; minor <= kubeversion.Newest; minor++ {
			if !validOn(t, manifest, "1."+strconv.Itoa(minor)) {
				refusing |= kubeversion.Since(minor) & kubeversion.Before(minor+1)
			}
		}
		if refusing.String() != test.want {
			t.Errorf("%s: refused on %q, want %q", test.spec, refusing, test.want)
		}
		if validOn(t, manifest, "") != (refusing != kubeversion.All) {
			t.Errorf("%s: with no version given, an error must be what every release refuses", test.spec)
		}
	}
}

func validOn(t *testing.T, manifest []byte, version string) bool {
	t.Helper()
	request := &validatordv1.ValidateManifestsRequest{Manifests: manifest, KubernetesVersion: version}
	reply, err := kindtest.Validator.ValidateManifests(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return reply.GetValid()
}

func TestDroppedFieldsDrawAWarning(t *testing.T) {
	kindtest.ExpectAll(t, "Pod", []kindtest.Edit{
		{"spec: {hostnameOverride: a}", "warning pod.dropped-field spec.hostnameOverride"},
		{"spec: {volumes: [{name: a, image: {reference: a}}]}", "warning pod.dropped-field spec.volumes[0].image"},
	})
}
