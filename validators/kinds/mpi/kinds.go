package mpi

import (
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/report"
)

// Kinds describes MPIJob.
var Kinds = []*kind.Kind{{
	Group: "kubeflow.org", Version: "v2beta1", Name: "MPIJob", Resource: "mpijobs", Namespaced: true,
	Purpose:   kind.RunsPods,
	DecodedAt: report.Controller,
	Upstream:  "mpi-operator 0.8.2",
	Foreign:   map[string]string{"kubeflow.org/v1": "the training operator"},
	Rules:     kind.RulesOf(validate),
}}
