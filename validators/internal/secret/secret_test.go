package secret

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWhichPathsAreSecret(t *testing.T) {
	for path, want := range map[string]bool{
		"spec env  value":                               true,
		"spec env  vaule":                               true,
		"spec env PIN":                                  true,
		"spec env  name":                                false,
		"spec env  valueFrom secretKeyRef key":          false,
		"spec envVars PIN":                              true,
		"spec sparkConf spark.executorEnv.PIN":          true,
		"spec hadoopConf fs.s3a.access.key":             true,
		"spec sparkConf spark.executor.memory":          false,
		"spec rayStartParams redis-password":            true,
		"spec redisPassword value":                      true,
		"spec volumes  secret secretName":               false,
		"spec automountServiceAccountToken":             false,
		"spec containers  args ":                        true,
		"stringData note":                               true,
		"spec livenessProbe httpGet httpHeaders  value": true,
	} {
		var scope Scope
		for name := range strings.SplitSeq(path, " ") {
			scope = scope.Enter(name)
		}
		if scope.IsSecret() != want {
			t.Errorf("%q: got %t", path, !want)
		}
	}
}

func TestScrubCommand(t *testing.T) {
	for text, want := range map[string]string{
		"-Ddb.password=abc -Xmx4g":     "-Ddb.password=*** -Xmx4g",
		"run --api-key abc --epochs 3": "run --api-key *** --epochs 3",
		"PIN=12 python a.py":           "PIN=** python a.py",
		`{"token": "a b"}`:             `{"token": ** ***`,
		"redis://me:abc@host:6379":     "redis://******@host:6379",
		"--wandb_key abc":              "--wandb_key ***",
		"{token: ***, a: b}":           "{token: ***, a: b}",
		"topologyKey: zone":            "topologyKey: zone",
		"secretName: tls":              "secretName: tls",
		"zone=a,tier=b":                "zone=a,tier=b",
	} {
		if got := ScrubCommand(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzScrubKeepsColumns(f *testing.F) {
	f.Add("a --token é PIN='x y' s3://k:é@h")
	f.Fuzz(func(t *testing.T, text string) {
		if got := ScrubCommand(text); utf8.RuneCountInString(got) != utf8.RuneCountInString(text) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
