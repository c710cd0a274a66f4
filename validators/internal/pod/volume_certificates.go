package pod

import (
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

const (
	maxSignerName = 571

	hour                    = 60 * 60
	maxCertificateSeconds   = 91 * 24 * hour
	maxKubernetesOwnSeconds = 24 * hour
)

func validateTrustBundle(at report.Field, bundle *kubev1.ClusterTrustBundleProjection, paths taken) {
	exactlyOne(at, sourceRule, choice{"name", bundle.Name != nil}, choice{"signerName", bundle.SignerName != nil})
	switch name := bundle.GetName(); {
	case bundle.Name != nil:
		// A bundle that has a signer is named SIGNER:NAME.
		ownName := name[strings.LastIndexByte(name, ':')+1:]
		if label.Subdomain.Fault(ownName) != "" || strings.Contains(name, "/") || name == ":"+ownName {
			at.Child("name").Report(sourceRule,
				"%q is not a bundle's name; write one such as example.com:signer:ca", name)
		}
		forbid(at, sourceRule, "with name", choice{"labelSelector", bundle.LabelSelector != nil})
	case bundle.SignerName != nil:
		validateSigner(at.Child("signerName"), bundle.GetSignerName())
		requirement.ValidateSelector(at.Child("labelSelector"), bundle.GetLabelSelector())
	}
	validateFilePath(at.Child("path"), bundle.GetPath(), paths)
	warnIfSet(at, choice{"user", bundle.User != nil})
}

func validateSigner(at report.Field, signer string) {
	domain, path, _ := strings.Cut(signer, "/")
	hasBadPart := func(name string, syntax *label.Syntax) bool {
		return slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return syntax.Fault(part) != "" })
	}
	isTooLong := len(signer) > maxSignerName || len(domain) > label.Subdomain.Max
	isDomain := strings.Contains(domain, ".") && !hasBadPart(domain, label.DNSLabel)
	if isTooLong || !isDomain || hasBadPart(path, label.Subdomain) {
		at.Report(sourceRule, "%q is not a signer's name; write one such as example.com/signer", signer)
	}
}

func validateCertificate(at report.Field, certificate *kubev1.PodCertificateProjection, paths taken) {
	validateSigner(at.Child("signerName"), certificate.GetSignerName())
	at.Child("keyType").OneOf(sourceRule, certificate.GetKeyType(),
		"RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519")
	if certificate.MaxExpirationSeconds != nil {
		seconds := int64(certificate.GetMaxExpirationSeconds())
		at.Child("maxExpirationSeconds").Within(sourceRule, seconds, hour, longestLife(certificate.GetSignerName()))
	}
	meta.ValidateAnnotations(at.Child("userAnnotations"), certificate.GetUserAnnotations())
	for key := range certificate.GetUserAnnotations() {
		if !strings.Contains(key, "/") {
			keyAt := at.Child("userAnnotations").Key(key).OnKey()
			keyAt.Report(sourceRule, "%q has no domain; write a key such as example.com/name", key)
		}
	}
	files := [...]struct{ field, path string }{
		{"credentialBundlePath", certificate.GetCredentialBundlePath()},
		{"keyPath", certificate.GetKeyPath()},
		{"certificateChainPath", certificate.GetCertificateChainPath()},
	}
	hasFile := false
	for _, file := range files {
		if file.path != "" {
			hasFile = true
			validateFilePath(at.Child(file.field), file.path, paths)
		}
	}
	if !hasFile {
		at.Report(sourceRule, "add credentialBundlePath, keyPath or certificateChainPath")
	}
	warnIfSet(at, choice{"user", certificate.User != nil})
}

func longestLife(signer string) int64 {
	if domain, _, _ := strings.Cut(signer, "/"); strings.HasSuffix("."+domain, ".kubernetes.io") {
		return maxKubernetesOwnSeconds
	}
	return maxCertificateSeconds
}
