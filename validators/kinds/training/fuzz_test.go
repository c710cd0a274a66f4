package training_test

import (
	"strings"
	"testing"

	pytorchv1 "github.com/validatord/validatord/gen/validatord/pytorch/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

// Whatever a command line holds, it draws at most a warning, and no part of it is echoed.
func FuzzTorchrunCommand(f *testing.F) {
	f.Add("torchrun --nproc_per_node", "'16' --nnodes=9:12")
	f.Add("python -m torch.distributed.run --nproc-per-node= --nnodes", "")
	f.Fuzz(func(t *testing.T, command, argument string) {
		object, _ := cases.Typed("PyTorchJob", cases.Base("PyTorchJob"))
		job, _ := object.(*pytorchv1.PyTorchJob)
		trainer := job.GetSpec().GetPytorchReplicaSpecs()["Master"].GetTemplate().GetSpec().GetContainers()[0]
		trainer.Command = []string{strings.ToValidUTF8(command, "")}
		trainer.Args = []string{strings.ToValidUTF8(argument, "") + " HUSH"}
		request := new(validatordv1.ValidateJobRequest)
		cases.Set(request, "job", job)
		response, err := kindtest.Validator.ValidateJob(t.Context(), request)
		if err != nil || !response.GetValid() || strings.Contains(response.String(), "HUSH") {
			t.Fatal(response, err)
		}
	})
}
