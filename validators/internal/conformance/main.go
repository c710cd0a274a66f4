// Command conformance compares validatord with upstream: its protos with the CRDs, and its verdicts on randomly
// changed manifests with those of a real API server.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/kinds"
)

type options struct {
	crds, kubeconfig, kubernetes string
	kinds                        []*kind.Kind
	changes, updates             int
	seed                         uint64
}

func main() {
	o := options{kinds: checkedKinds()}
	flag.StringVar(&o.crds, "crds", "", "folder of the CRDs, to compare the protos with")
	flag.StringVar(&o.kubeconfig, "kubeconfig", "", "a throwaway API server that has those CRDs")
	flag.StringVar(&o.kubernetes, "kubernetes-version", "", "the release that the API server acts as (default its own)")
	flag.IntVar(&o.changes, "changes", 12_000, "how many changed manifests to create, by dry run")
	flag.IntVar(&o.updates, "updates", 0, "how many updates to try; this stores the valid manifests for a while")
	flag.Uint64Var(&o.seed, "seed", 1, "seed of the changes")
	flag.Func("kinds", "the kinds to compare, between commas (default all)", o.chooseKinds)
	flag.Parse()
	log.SetFlags(0)
	if err := run(context.Background(), o); err != nil {
		log.Fatal(err)
	}
}

func checkedKinds() []*kind.Kind {
	return slices.DeleteFunc(slices.Clone(kinds.All), func(k *kind.Kind) bool { return k.Purpose == kind.Context })
}

func kindNamed(name string, among []*kind.Kind) *kind.Kind {
	i := slices.IndexFunc(among, func(k *kind.Kind) bool { return k.Name == name })
	if i < 0 {
		return nil
	}
	return among[i]
}

func (o *options) chooseKinds(names string) error {
	if names == "" {
		return nil
	}
	o.kinds = nil
	for name := range strings.SplitSeq(names, ",") {
		k := kindNamed(name, checkedKinds())
		if k == nil {
			return fmt.Errorf("validatord checks no kind named %q", name)
		}
		o.kinds = append(o.kinds, k)
	}
	return nil
}

func run(ctx context.Context, o options) error {
	if o.crds == "" && o.kubeconfig == "" {
		return errors.New("give the folder of the CRDs, an API server or both")
	}
	differences, err := reportCRDs(o)
	if err != nil {
		return err
	}
	disagreements, err := reportVerdicts(ctx, o)
	if err != nil {
		return err
	}
	if differences+disagreements > 0 {
		return errors.New("validatord differs from upstream")
	}
	return nil
}

func reportCRDs(o options) (int, error) {
	if o.crds == "" {
		fmt.Println("CRDs: skipped, since no folder was given")
		return 0, nil
	}
	differences, fields, err := compareCRDs(o.crds, o.kinds)
	if err != nil {
		return 0, err
	}
	for _, difference := range differences {
		fmt.Println(difference)
	}
	fmt.Printf("CRDs: %d differences in %d fields\n", len(differences), fields)
	return len(differences), nil
}

func reportVerdicts(ctx context.Context, o options) (int, error) {
	if o.kubeconfig == "" {
		fmt.Println("Verdicts: skipped, since there is no API server")
		return 0, nil
	}
	j, err := newJudge(ctx, o)
	if err != nil {
		return 0, err
	}
	valid, err := validManifests(o.kinds)
	if err != nil {
		return 0, err
	}
	err = inParallel(ctx, withChanges(valid, o.changes, o.seed), j.compareCreation)
	if err != nil {
		return 0, err
	}
	fmt.Printf("Manifests: %s\nObjects made from accepted manifests: %s\n", &j.created, &j.derived)
	if o.updates > 0 {
		err = j.compareUpdates(ctx, valid, o.updates, o.seed)
		fmt.Printf("Updates: %s\n", &j.updated)
	}
	return j.created.disagreements + j.derived.disagreements + j.updated.disagreements, err
}
