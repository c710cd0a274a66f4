// Command go-client asks a running validatord about a typed SparkApplication.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	sparkv1 "github.com/validatord/validatord/gen/validatord/spark/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/gen/validatord/v1/rpc"
)

func main() {
	target := flag.String("target", "127.0.0.1:9090", "HOST:PORT, unix:PATH, or dns:///NAME:PORT for all replicas")
	memory := flag.String("memory", "4g", "each executor's heap")
	flag.Parse()
	if err := ask(*target, *memory); err != nil {
		log.Fatal(err)
	}
}

func ask(target, memory string) error {
	conn, err := grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`))
	if err != nil {
		return err
	}
	defer conn.Close()

	job := &sparkv1.SparkApplication{
		Metadata: &kubev1.ObjectMeta{Name: new("etl")},
		Spec: &sparkv1.SparkApplicationSpec{
			Type: new("Python"), SparkVersion: new("4.0.0"), Image: new("spark:4.0.0"),
			MainApplicationFile: new("local:///opt/jobs/etl.py"),
			Driver:              &sparkv1.DriverSpec{},
			Executor:            &sparkv1.ExecutorSpec{Instances: new(int32(4)), Memory: &memory},
		},
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	reply, err := rpc.NewValidatorServiceClient(conn).ValidateJob(ctx, &validatordv1.ValidateJobRequest{
		Job: &validatordv1.ValidateJobRequest_SparkApplication{SparkApplication: job},
	})
	if err != nil {
		return err
	}
	for _, v := range reply.GetViolations() {
		fmt.Printf("%s: %s\n", v.GetField(), v.GetMessage())
	}
	for _, role := range reply.GetRoles() {
		fmt.Printf("%s: %d × %s\n", role.GetName(), role.GetPods(), role.GetRequests()["memory"])
	}
	return nil
}
