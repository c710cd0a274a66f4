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
	latencies  [][]string
	err        error
}

func (b *bench) timeService(ctx context.Context) error {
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
	if b.wants("service") {
		heading("Service", "validatord", "Peer", "Ratio")
		s.timeRayJob(ctx)
		s.timeLabels(ctx, "http://"+bareAddr+"/Bare/Empty")
		row("Peak memory under those loads",
			fmt.Sprintf("%.0f MiB", peakMiB(ours)), fmt.Sprintf("bare server %.0f MiB", peakMiB(bare)), "")
		heading("At half of the peak rate", "p50", "p99")
		for _, cells := range s.latencies {
			row(cells...)
		}
	}
	if b.wants("kinds") {
		s.timeKinds(ctx)
	}
	if b.wants("growth") {
		s.timeGrowth(ctx)
	}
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
	row(work, perSecond(rate), peer+" "+perSecond(peerRate), ratio(rate, peerRate))
	p50, p99, err := s.latency(ctx, l, rate/2)
	s.latencies, s.err = append(s.latencies, []string{work, milliseconds(p50), milliseconds(p99)}), err
	return rate
}

func perSecond(rate float64) string { return fmt.Sprintf("%.0f/s", rate) }

func (s *service) timeRayJob(ctx context.Context) {
	job := s.sampleJSON("RayJob")
	dryRun := s.measureDryRun(ctx, job)
	s.compare(ctx, "REST, one RayJob", s.post("manifests:validate", job), "dry run", dryRun)
	s.compare(ctx, "gRPC, one typed RayJob", s.typed(cases.KindNamed("RayJob")), "dry run", dryRun)
	empty := s.measure(ctx, s.post("labels:validate", []byte("{}")))
	row("REST, an empty request", perSecond(empty), "dry run "+perSecond(dryRun), ratio(empty, dryRun))
}

func (s *service) measureDryRun(ctx context.Context, rayJob []byte) float64 {
	if s.kubeconfig == "" {
		log.Print("there is no API server, so its dry run is skipped")
		return 0
	}
	config, err := clientcmd.BuildConfigFromFlags("", s.kubeconfig)
	if err != nil {
		s.err = err
		return 0
	}
	url := config.Host + "/apis/ray.io/v1/namespaces/default/rayjobs?dryRun=All&fieldValidation=Strict"
	dryRun := overHTTP2(url, rayJob, "content-type: application/json", "authorization: Bearer "+config.BearerToken)
	// The first load warms the API server.
	s.measure(ctx, dryRun)
	return s.measure(ctx, dryRun)
}

func (s *service) post(route string, body []byte) load { return overHTTP1(s.http+"/v1/"+route, body) }

func (s *service) timeLabels(ctx context.Context, bareURL string) {
	labels := &validatordv1.ValidateLabelsRequest{Labels: map[string]string{
		"ray.io/accelerator-type": "A100", "ray.io/market-type": "spot", "topology.kubernetes.io/zone": "eu-west-1a",
		"team": "vision", "example.com/rack": "r17",
	}}
	floor := s.measure(ctx, overGRPC(bareURL, new(emptypb.Empty)))
	unary := s.compare(ctx, "gRPC, five labels", overGRPC(s.grpc+"ValidateLabels", labels), "bare empty RPC", floor)

	demand := &validatordv1.MatchSelectorRequest{
		Resources: map[string]float64{"CPU": 1},
		Cluster:   &validatordv1.Manifest{Text: string(s.sampleJSON("RayCluster"))},
	}
	s.compare(ctx, "gRPC, a task against a RayCluster", overGRPC(s.grpc+"MatchSelector", demand), "five labels", unary)

	const size, messages = 100, 10
	item := &validatordv1.Item{Id: "task-1", Request: &validatordv1.Item_Labels{Labels: labels}}
	items := slices.Repeat([]*validatordv1.Item{item}, size)
	batch := overGRPC(s.grpc+"ValidateBatch", &validatordv1.ValidateBatchRequest{Items: items})
	message := []proto.Message{&validatordv1.ValidateStreamRequest{Items: items}}
	stream := overGRPC(s.grpc+"ValidateStream", slices.Repeat(message, messages)...)
	batched, streamed := size*s.measure(ctx, batch), size*messages*s.measure(ctx, stream)
	peer := "one to a call " + perSecond(unary)
	row("gRPC, label sets in batches of 100", perSecond(batched), peer, ratio(batched, unary))
	row("gRPC, label sets in a stream, 100 to a message", perSecond(streamed), peer, ratio(streamed, unary))
}

// h2load cuts off the calls that are open when its time is up, and does not read a gRPC status.
var failedCalls = regexp.MustCompile(`grpc_server_handled_total\{grpc_code="` +
	`(Res|Int|Unim|Invalid[^}]*"(Match|Validate(Job|Labels|Batch|Stream|Prov)))[^}]*\} [1-9].*` +
	`|\nvalidatord_shed_total [1-9].*`)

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
