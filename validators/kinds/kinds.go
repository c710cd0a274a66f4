// Package kinds is the one list of the kinds that validatord reads.
// Each folder under it describes those of one upstream.
//
// Programs should use package validators, whose function Kinds returns this list.
package kinds

import (
	"slices"

	"github.com/validatord/validatord/validators/kinds/cluster"
	"github.com/validatord/validatord/validators/kinds/karpenter"
	"github.com/validatord/validatord/validators/kinds/kuberay"
	"github.com/validatord/validatord/validators/kinds/kueue"
	"github.com/validatord/validatord/validators/kinds/mpi"
	"github.com/validatord/validatord/validators/kinds/spark"
	"github.com/validatord/validatord/validators/kinds/training"
	"github.com/validatord/validatord/validators/kinds/workload"
)

// All holds every kind.
var All = slices.Concat(
	workload.Kinds,
	kuberay.Kinds,
	spark.Kinds,
	mpi.Kinds,
	training.Kinds,
	karpenter.Kinds,
	kueue.Kinds,
	cluster.Kinds,
)
