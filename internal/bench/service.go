package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"k8s.io/client-go/tools/clientcmd"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
)

// service is a running validatord, with what has been timed on it.
type service struct {
	*bench
	grpc, http string
	latencies  []string
	err        error
}

func (b *bench) timeService(ctx context.Context, sets []inputSet) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	grpcAddr, httpAddr, bareAddr := freeAddr(ctx), freeAddr(ctx), freeAddr(ctx)
	ours, err := serve(ctx, httpAddr, b.validatord, "serve", "--grpc-addr", grpcAddr, "--http-addr", httpAddr)
	bare, bareErr := serve(ctx, bareAddr, b.bare, bareAddr)
	if err := errors.Join(err, bareErr); err != nil {
		return err
	}
	defer func() {
		cancel()
		_ = errors.Join(ours.Wait(), bare.Wait())
	}()
	s := &service{bench: b, grpc: "http://" + grpcAddr + "/validatord.v1.ValidatorService/", http: "http://" + httpAddr}
	for _, set := range sets {
		s.timeJob(ctx, set)
	}
	row("REST, an empty label set: the gateway's floor", perSecond(s.measure(ctx, overHTTP1(s.http+"/v1/labels:validate", []byte("{}")))), "", 0)
	s.timeLabels(ctx, "http://"+bareAddr+"/Bare/Empty")
	row("Peak memory under those loads", fmt.Sprintf("%.0f MiB", peakMiB(ours)), fmt.Sprintf("bare server %.0f MiB", peakMiB(bare)), peakMiB(ours)/peakMiB(bare))
	s.timeOthers(ctx)
	fmt.Println("\n| At half of the peak rate | p50 | p99 |\n|---|---|---|\n" + strings.Join(s.latencies, "\n"))
	return errors.Join(s.err, s.checkStatuses(ctx))
}

// measure returns a load's peak rate. After an error it does nothing.
func (s *service) measure(ctx context.Context, l load) (rate float64) {
	if s.err == nil {
		rate, s.err = s.rate(ctx, l)
	}
	return rate
}

// compare prints a load's rate against a peer's, and notes its latency at half of that rate.
func (s *service) compare(ctx context.Context, work string, l load, peer string, peerRate float64) float64 {
	rate := s.measure(ctx, l)
	if s.err != nil {
		return 0
	}
	ratio := 0.0
	if peerRate > 0 {
		ratio = rate / peerRate
	}
	row(work, perSecond(rate), peer+" "+perSecond(peerRate), ratio)
	p50, p99, err := s.latency(ctx, l, rate/2)
	s.latencies, s.err = append(s.latencies, fmt.Sprintf("| %s | %s | %s |", work, milliseconds(p50), milliseconds(p99))), err
	return rate
}

func perSecond(rate float64) string { return fmt.Sprintf("%.0f/s", rate) }

func (s *service) timeJob(ctx context.Context, set inputSet) {
	job := cases.JSON(string(set.job))
	var dryRun float64
	if s.kubeconfig == "" {
		log.Print("there is no API server, so its dry run is skipped")
	} else if config, err := clientcmd.BuildConfigFromFlags("", s.kubeconfig); err != nil {
		s.err = err
	} else {
		url := config.Host + "/apis/sparkoperator.k8s.io/v1beta2/namespaces/default/sparkapplications?dryRun=All&fieldValidation=Strict"
		dryRun = s.measure(ctx, overHTTP2(url, job, "content-type: application/json", "authorization: Bearer "+config.BearerToken))
	}
	s.compare(ctx, "REST, one JSON job ("+set.name+")", overHTTP1(s.http+"/v1/manifests:validate", job), "dry run", dryRun)
	typed, _ := cases.Typed("SparkApplication", job)
	request := new(validatordv1.ValidateJobRequest)
	cases.Set(request, "job", typed)
	s.compare(ctx, "gRPC, one typed job ("+set.name+")", overGRPC(s.grpc+"ValidateJob", request), "dry run", dryRun)
}

func (s *service) timeLabels(ctx context.Context, bareURL string) {
	labels := &validatordv1.ValidateLabelsRequest{Labels: map[string]string{
		"ray.io/accelerator-type": "A100", "ray.io/market-type": "spot", "topology.kubernetes.io/zone": "eu-west-1a", "team": "vision", "example.com/rack": "r17",
	}}
	floor := s.measure(ctx, overGRPC(bareURL, new(emptypb.Empty)))
	unary := s.compare(ctx, "gRPC, five labels", overGRPC(s.grpc+"ValidateLabels", labels), "bare empty RPC", floor)

	const size, messages = 100, 10
	items := slices.Repeat([]*validatordv1.Item{{Id: "task-1", Request: &validatordv1.Item_Labels{Labels: labels}}}, size)
	batch := size * s.measure(ctx, overGRPC(s.grpc+"ValidateBatch", &validatordv1.ValidateBatchRequest{Items: items}))
	row("gRPC, label sets in batches of 100", perSecond(batch), "one to a call "+perSecond(unary), batch/unary)
	stream := overGRPC(s.grpc+"ValidateStream", slices.Repeat([]proto.Message{&validatordv1.ValidateStreamRequest{Items: items}}, messages)...)
	streamed := size * messages * s.measure(ctx, stream)
	row("gRPC, label sets in a stream, 100 to a message", perSecond(streamed), "one to a call "+perSecond(unary), streamed/unary)
}

// timeOthers times the work that has no peer, at its usual size and at ten times that.
func (s *service) timeOthers(ctx context.Context) {
	for _, scale := range []int{1, 10} {
		sidecars := func(format string) []byte {
			return cases.Patched("SparkApplication", "spec: {driver: {sidecars: ["+repeat(4*scale, format)+"]}}")
		}
		const resources = "resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 1Gi}}, env: [{name: MODE, value: fast}]}"
		review := fmt.Appendf(nil, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": "CREATE",
			"kind": {"group": "sparkoperator.k8s.io", "version": "v1beta2", "kind": "SparkApplication"}, "object": %s}}`, sidecars("{name: c%d, image: a, "+resources))
		match := cases.JSON("{label_selector: {rack: '7'}, nodes: [" + repeat(50*scale, "{name: n%d, labels: {zone: a, rack: '%[1]d'}}") + "]}")
		cluster := append(slices.Repeat([][]byte{cases.Base("NodePool")}, 5*scale), slices.Repeat([][]byte{cases.Base("MPIJob")}, scale)...)
		for _, other := range []struct {
			work, path string
			body       []byte
		}{
			{fmt.Sprintf("an invalid job with %d bad sidecars", 4*scale), "manifests:validate", sidecars("{name: C%d, imag: a, " + resources)},
			{fmt.Sprintf("admission of a job with %d sidecars", 4*scale), "admission", review},
			{fmt.Sprintf("one selector on %d nodes", 50*scale), "selectors:match", match},
			{fmt.Sprintf("placing MPIJobs, %d on %d pools", scale, 5*scale), "placement:explain", cases.Stream(cluster...)},
		} {
			row("REST, "+other.work, perSecond(s.measure(ctx, overHTTP1(s.http+"/v1/"+other.path, other.body))), "", 0)
		}
	}
}

func repeat(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

// h2load cuts off the calls that are open when its time is up, and does not read a gRPC status.
var failedCalls = regexp.MustCompile(`grpc_server_handled_total\{grpc_code="(Res|Int|Unim|Invalid[^}]*"Validate(Job|Labels|Batch|Stream))[^}]*\} [1-9].*`)

// checkStatuses makes sure that the rates are not those of refusals.
func (s *service) checkStatuses(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.http+"/metrics", nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if failed := failedCalls.Find(page); failed != nil {
		return fmt.Errorf("some calls failed: %s", failed)
	}
	return err
}
