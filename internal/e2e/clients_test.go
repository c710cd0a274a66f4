//go:build e2e

package e2e

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestGoExample(t *testing.T) {
	target := "unix:" + filepath.Join(t.TempDir(), "s")
	serve(t, "--grpc-addr", target)
	for memory, want := range map[string]string{
		"4g":  "executor: 4 × 5734Mi",
		"4Gi": `spec.executor.memory: "4Gi" is a Kubernetes quantity`,
	} {
		output := must(t, nil, "go", "run", "./examples/go-client", "-target", target, "-memory", memory)
		if !strings.Contains(output, want) {
			t.Errorf("%s: %s", memory, output)
		}
	}
}

func TestInstallFromACloneAndImportFromAnotherModule(t *testing.T) {
	source, _ := os.Getwd()
	t.Chdir(t.TempDir())
	here, _ := os.Getwd()
	must(t, nil, "git", "clone", "-q", "file://"+source, "clone")
	t.Setenv("GOBIN", here)
	must(t, nil, "go", "-C", "clone", "install", "./cmd/validatord")
	output, ok := try(t, nil, "./validatord", "check", "clone/examples/etl.yaml")
	if ok || !strings.Contains(output, "spark.memory.format") {
		t.Error(output)
	}

	const module, path = "module user\n\ngo 1.26.0\n", "github.com/validatord/validatord"
	const user = `package main
import (
	"fmt"
	v1 "` + path + `/gen/validatord/v1"
	"` + path + `/validators"
)
func main() {
	reply, err := validators.New(validators.Limits{}).ValidateLabels(nil, &v1.ValidateLabelsRequest{})
	fmt.Println(reply.GetValid(), err)
}`
	err := errors.Join(os.WriteFile("go.mod", []byte(module), 0o600), os.WriteFile("main.go", []byte(user), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	must(t, nil, "go", "mod", "edit", "-require", path+"@v0.0.0", "-replace", path+"=./clone")
	if output := must(t, nil, "go", "run", "-mod=mod", "."); !strings.Contains(output, "true <nil>") {
		t.Error(output)
	}
	if imports := must(t, nil, "go", "list", "-deps", "."); strings.Contains(imports, "google.golang.org/grpc") {
		t.Error("the library imports gRPC")
	}
}

func TestTracesGoWhereTheVariablesSay(t *testing.T) {
	var arrived atomic.Bool
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		arrived.Store(r.URL.Path == "/v1/traces" && strings.Contains(string(body), "ValidatorService/ValidateLabels"))
	}))
	defer collector.Close()
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)
	p := serve(t, "--shutdown-delay=0")
	_, _, err := p.send(t.Context(), http.MethodPost, "/v1/labels:validate", []byte("{}"))
	p.stop(t)
	if err != nil || !arrived.Load() {
		t.Error("no span arrived", err)
	}
}
