package main

import (
	"strings"
	"testing"
)

func TestNoSecretReachesAnyFormat(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  note: "
	const spark = "apiVersion: sparkoperator.k8s.io/v1beta2\nkind: SparkApplication\nmetadata: {name: etl}\nspec:\n" +
		"  {type: Python, sparkVersion: 4.0.0, image: spark, mainApplicationFile: 'local:///a.py', executor: {}, "
	driver := func(fields string) string { return spark + "driver: {cores: 0, " + fields + "}}" }
	for _, text := range []string{
		secret + "*HUSH",
		secret + "!!int HUSH",
		secret + "&HUSH [*HUSH]",
		secret + "@x${HUSH}",
		secret + "HUSH: more\n--\napiVersion: karpenter.sh/v1\nkind: NodePool",
		"{apiVersion: v1, kind: Secret, data: {note: HUSH}, apiVersion: karpenter.sh/v1, kind: NodePool}",
		`{"kind":"List","apiVersion":"v1","items":[{"apiVersion":"v1","kind":"Secret",` + "\n" +
			`"data":{"note":"HUSH"}},{"apiVersion":"karpenter.sh/v1","kind":"NodePool"}]}`,
		`{"apiVersion":"v1","kind":"Secret","data":{"note":"\HUSH"}}`,
		spark + "driver: {}, sparkConf: {spark.ssl.keyPassword: 7070, spark.executorEnv.PIN: 7070}}",
		spark + "driver: {}, sparkConf: {spark.kubernetes.authenticate.driver.oauthToken: HUSH}}",
		spark + "driver: {}, arguments: [--token, 7070, --password, HUSH]}",
		spark + "driver: {}, mode: 'https://me:HUSH@example.test'}",
		driver("env: [{name: PIN, value: 7070}]"),
		driver("env: [{name: PIN, vaule: HUSH}]"),
		driver("env: [{name: PIN, value: a,HUSH}]"),
		driver("env: [PIN=HUSH]"),
		driver("env: [{name: PIN, value: {HUSH: a}}]"),
		driver("env: [{name: PIN, valueFrom: HUSH}]"),
		spark + "driver: {},\n  value: HUSH}",
		driver("env: [{name: pin=HUSH}]"),
		driver("env: {PIN: HUSH}"),
		driver("env: [{name: PIN, value: \"HUSH\\tHUSH\"}], env: []"),
		driver("envVars: {PIN: 7070}"),
		driver("extra: &pin HUSH, env: [{name: PIN, value: *pin}]"),
		driver("javaOptions: -Ddb.password=HUSH -Xmx4g"),
		driver("javaOptions: 'PIN=HUSH --api-key HUSH'"),
		driver("env: [{name: PIN, value: HUSH}"),
		driver("sidecars: [{name: db, image: mysql, command: mysql -pHUSH}]"),
		driver("sidecars: [{name: db, image: mysql, args: [-p, 7070]}]"),
		driver("sidecars: [{name: db, image: mysql, args: [login, HUSH}"),
		driver("javaOptions: -Dpin=HUSH -Xmx4g"),
		spark + "driver: {labels: {a: 'b\u2028c'},\n cores: 0,\n env: [{name: PIN, value: HUSH}]}}",
	} {
		for _, format := range []string{"text", "json", "sarif", "github", "junit"} {
			got := invoke(t, []byte(text), "check", "-o", format, "-")
			printed := got.stdout + got.stderr
			if got.code != exitInvalid || strings.Contains(printed, "HUSH") || strings.Contains(printed, "7070") {
				t.Errorf("%s\nas %s, exit %d:\n%s", text, format, got.code, printed)
			}
		}
	}
}

func TestAnExcerptKeepsWhatIsNoSecret(t *testing.T) {
	const pool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata:\n  name: p\n" +
		"  labels: {api-token: HUSH, tier: no}\n"
	if got := invoke(t, []byte(pool), "check", "-"); !strings.Contains(got.stdout, "labels: {api-token: ****") {
		t.Error(got.stdout)
	}
}
