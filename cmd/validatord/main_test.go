package main

import (
	"bytes"
	"encoding/xml"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/spf13/pflag"
	"github.com/xeipuuv/gojsonschema"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/validatord/validatord/cmd/validatord/internal/source"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
)

var update = flag.Bool("update", false, "write the golden files")

type outcome struct {
	code           int
	stdout, stderr string
}

func invoke(t *testing.T, stdin []byte, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := run(t.Context(), args, bytes.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func write(t *testing.T, path string, text []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestEachFormatMatchesItsGoldenFile(t *testing.T) {
	version = "test"
	outputs := map[string]string{}
	for _, format := range []string{"text", "json", "sarif", "github", "junit"} {
		got := invoke(t, nil, "check", "-o", format, "testdata/mixed.yaml")
		golden := "testdata/mixed." + format + ".golden"
		outputs[format] = got.stdout
		if *update {
			write(t, golden, []byte(got.stdout))
		}
		if want, _ := os.ReadFile(golden); got.stdout != string(want) || got.code != exitInvalid {
			t.Errorf("%s differs from %s; exit %d:\n%s", format, golden, got.code, got.stdout)
		}
		if regexp.MustCompile("hunter2|\x1b|\n::error::").MatchString(got.stdout) {
			t.Errorf("%s echoes a secret, or lets a value steer its reader", format)
		}
	}
	checkSARIF(t, outputs["sarif"])
	if err := protojson.Unmarshal([]byte(outputs["json"]), new(validatordv1.ValidateManifestsResponse)); err != nil {
		t.Error(err)
	}
	var suites junitReport
	err := xml.Unmarshal([]byte(outputs["junit"]), &suites)
	if err != nil || suites.junitCounts != (junitCounts{Tests: 4, Failures: 2, Skipped: 1}) {
		t.Error(suites, err)
	}
}

// checkSARIF validates a log with SARIF's schema. go-sarif carries that as a constant, which it does not export.
func checkSARIF(t *testing.T, text string) {
	t.Helper()
	library := reflect.TypeFor[sarif.Report]().PkgPath()
	//nolint:gosec // The path is a constant.
	folder, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", library).Output()
	code, readErr := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	schema := code[bytes.IndexByte(code, '{') : bytes.LastIndexByte(code, '}')+1]
	result, err := gojsonschema.Validate(gojsonschema.NewBytesLoader(schema), gojsonschema.NewStringLoader(text))
	if err != nil || !result.Valid() {
		t.Error(err, result)
	}
}

func TestExitCodes(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "good.yaml", cases.Base("MPIJob"))
	write(t, "warned.yaml", cases.Base("Provisioner"))
	write(t, "bad.yaml", cases.Patched("NodePool", "spec: {weight: 0}"))
	write(t, "empty.yaml", nil)
	write(t, "quota/deep/q.YML", []byte(fullQuota+"metadata: {namespace: default}"))
	write(t, "quota/.git/config.yaml", []byte("["))
	write(t, "quota/README.md", []byte("["))
	for args, want := range map[string]int{
		"good.yaml empty.yaml": 0, "warned.yaml": 0, "--strict warned.yaml": 1,
		"--strict --disable karpenter.provisioner warned.yaml": 0,
		"bad.yaml good.yaml": 1, "quota": 0, "good.yaml quota": 1, "--placement --strict good.yaml": 1,
		"good.yaml missing.yaml": 2, "bad.yaml missing.yaml": 2, "empty.yaml": 2, "-": 2, "": 2,
		"--instance-types missing.json good.yaml": 2, "--instance-types good.yaml good.yaml": 2,
		"-o xml good.yaml": 2, "--disable nothing good.yaml": 2,
		"--max-depth 0 good.yaml": 2, "--max-depth 2 good.yaml": 1,
	} {
		got := invoke(t, nil, strings.Fields("check "+args)...)
		if got.code != want || (got.stderr != "") != (want == exitFailed) {
			t.Errorf("check %s: want exit %d, got %+v", args, want, got)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	paths, _ := fs.Glob(cases.Files(), "*/*")
	for _, path := range paths {
		text, _ := fs.ReadFile(cases.Files(), path)
		got := invoke(t, text, "check", "-")
		if (got.code == exitValid) != strings.HasPrefix(path, "accepted") || got.code == exitFailed ||
			path == "refused/second-is-wrong.yaml" && !strings.HasPrefix(got.stdout, "<stdin>:23:11: error") {
			t.Errorf("%s: %+v", path, got)
		}
	}
}

func TestLongInputIsPrintedInOrderAndMeetsALateQuota(t *testing.T) {
	var file bytes.Buffer
	var want []string
	padding := "# " + strings.Repeat("-", source.KeptBytes/200) + "\n"
	for i := range 201 {
		job := cases.Patched("MPIJob", fmt.Sprintf("metadata: {name: job-%d}", i))
		fmt.Fprintf(&file, "%s\n---\n%s---\n", job, padding)
		want = append(want, fmt.Sprintf("MPIJob job-%d,", i))
	}
	file.WriteString("{apiVersion: v1, kind: ResourceQuota, spec: {hard: {pods: 1}}}")
	path := filepath.Join(t.TempDir(), "long.yaml")
	write(t, path, file.Bytes())
	for _, input := range []string{"-", path} {
		lines := strings.Split(strings.TrimSpace(invoke(t, file.Bytes(), "check", "-o", "github", input).stdout), "\n")
		for i, title := range want {
			if len(lines) != len(want) || !strings.Contains(lines[i], "title=quota.exceeded::"+title) {
				t.Fatalf("%s: line %d of %d is %s", input, i, len(lines), lines[i])
			}
		}
	}
}

func TestManyFilesArePrintedInOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	var want []string
	for i := range 300 {
		name := fmt.Sprintf("pools/%03d.yaml", i)
		write(t, name, cases.Patched("NodePool", "spec: {weight: 0}"))
		want = append(want, filepath.FromSlash(name))
	}
	got := invoke(t, nil, "check", "first.yaml", "pools", "last.yaml")
	if printed := regexp.MustCompile(`pools.\d+\.yaml`).FindAllString(got.stdout, -1); !slices.Equal(printed, want) {
		t.Error(printed)
	}
	if !regexp.MustCompile(`(?s)first\.yaml.*last\.yaml`).MatchString(got.stderr) || got.code != exitFailed {
		t.Errorf("exit %d: %s", got.code, got.stderr)
	}
}

func TestColourOnlyOnRequestOrATerminal(t *testing.T) {
	got := invoke(t, nil, "check", "--color", "always", "testdata/mixed.yaml")
	if !strings.Contains(got.stdout, "\x1b[1;31merror[") {
		t.Error(got.stdout)
	}
}

// A console block in the docs is a command, after "$ ", and its output.
func TestTheDocsShowRealOutput(t *testing.T) {
	t.Chdir("../..")
	for _, page := range []string{"README.md", "docs/cli.md", "docs/placement.md"} {
		text, _ := os.ReadFile(page)
		console := regexp.MustCompile("(?s)```console\n\\$ validatord (.*?)\n(.*?)```")
		blocks := console.FindAllStringSubmatch(string(text), -1)
		if len(blocks) == 0 {
			t.Errorf("%s shows no output", page)
		}
		for _, block := range blocks {
			if got := invoke(t, nil, strings.Fields(block[1])...); got.stdout != block[2] {
				t.Errorf("%s: validatord %s prints\n%s", page, block[1], got.stdout)
			}
		}
	}
}

func TestTheOperationsPageListsEachFlag(t *testing.T) {
	page, _ := os.ReadFile("../../docs/operations.md")
	serveCommand().Flags().VisitAll(func(f *pflag.Flag) {
		if !bytes.Contains(page, []byte("`--"+f.Name+"`")) {
			t.Error(f.Name)
		}
	})
}

func TestOtherCommands(t *testing.T) {
	for args, want := range map[string]string{
		"rules":                         "ray.selector.space",
		"rules spark.memory.format":     "Remedy: Write 4g for 4Gi",
		"rules spark.memory.formt":      "did you mean spark.memory.format?",
		"rules -o json quota":           `"id": "quota.exceeded"`,
		"__complete rules spark":        "spark.name\t",
		"completion zsh":                "#compdef validatord",
		"version":                       "mpi-operator 0.8.2: MPIJob",
		"serve --kubeconfig a":          "only for --enforce-quotas",
		"serve --max-request-bytes 1Gi": "below the limit on one request",
		"healthcheck --http-addr unix:testdata/none.sock": "no such file",
	} {
		if got := invoke(t, nil, strings.Fields(args)...); !strings.Contains(got.stdout+got.stderr, want) {
			t.Errorf("%s: %+v", args, got)
		}
	}
}

func TestVariablesStandForFlags(t *testing.T) {
	t.Setenv("VALIDATORD_ADMISSION_MODE", "block")
	got := invoke(t, nil, "serve")
	if got.code != exitFailed || !strings.Contains(got.stderr, "VALIDATORD_ADMISSION_MODE=block: write deny or warn") {
		t.Error(got)
	}
}
