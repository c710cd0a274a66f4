package spark_test

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestSecretsAreNotEchoed(t *testing.T) {
	const ingress = "servicePortName: a, ingressURLFormat: 'https://me:HUSH@etl.example.test'}"
	for _, patch := range []string{
		"driver: {javaOptions: -Dpassword=HUSH -Xmx4g}",
		`driver: {javaOptions: '-Dpassword="HUSH'}`,
		"executor: {javaOptions: -Dspark.a=HUSH}, sparkConf: {spark.executor.extraJavaOptions: -Da=HUSH}",
		"arguments: [{HUSH}]",
		"driver: {env: [{name: A, value: HUSH, valueFrom: {}}]}",
		"executor: {envVars: {2FA: HUSH}}",
		"sparkConf: {spark.executorEnv.2FA: HUSH, spark.kubernetes.driverEnv.é: HUSH}",
		"sparkConf: {spark.kubernetes.authenticate.oauthToken: HUSH}",
		"sparkConf: {spark.kubernetes.driver.secretKeyRef.A: HUSH}",
		"sparkConf: {spark.kubernetes.driver.secretKeyRef.A: 'me:HUSH HUSH'}",
		"sparkConf: {spark.kubernetes.driver.secretKeyRef.A: 'HUSH_:key'}",
		"sparkConf: {spark.kubernetes.driver.label.token: 'HUSH HUSH'}",
		"sparkConf: {spark.master: 'k8s://https://me:HUSH@api.example.test'}",
		"mainApplicationFile: 's3a://me:HUSH@bucket/daily etl.py'",
		"mainApplicationFile: 'local://me:HUSH@/etl.jar'",
		"deps: {jars: ['https://me:a,HUSH@repo.example.test/a.jar']}",
		"deps: {files: ['https://me:a,/HUSH@repo.example.test/a']}",
		"deps: {packages: ['https://me:HUSH@repo.example.test/a']}",
		"driverIngressOptions: [{servicePort: 1, " + ingress + ", {servicePort: 2, " + ingress + "]",
	} {
		document := kindtest.Check(t, cases.Patched("SparkApplication", "spec: {"+patch+"}")).GetDocuments()[0]
		text := prototext.Format(document)
		if len(document.GetViolations()) == 0 || strings.Contains(strings.ToUpper(text), "HUSH") {
			t.Errorf("%s must draw a violation that keeps the secret, and draws %s", patch, text)
		}
	}
}

func TestOnlyAnEqualSizeIsCertain(t *testing.T) {
	for _, size := range []struct {
		written, suggested string
		certain            bool
	}{
		{"4Gi", "4g", true},
		{"512Mi", "512m", true},
		{"1.5Gi", "1536m", true},
		{"1.1Gi", "1126m", false},
		{"1000.5Mi", "1001m", false},
		{"1.5G", "1536m", false},
		{"4GiB", "4g", false},
		{"500MB", "500m", false},
		{"2048", "2048m", false},
	} {
		object := cases.Patched("SparkApplication", "spec: {driver: {memory: '"+size.written+"'}}")
		violations := kindtest.Check(t, cases.YAML(object)).GetDocuments()[0].GetViolations()
		if len(violations) != 1 {
			t.Fatalf("%s draws %q", size.written, kindtest.Brief(violations))
		}
		suggested, certain := violations[0].GetSuggestion(), violations[0].GetFix().GetCertain()
		if suggested != size.suggested || certain != size.certain {
			t.Errorf("got %s and certain %t, want %+v", suggested, certain, size)
		}
	}
}
