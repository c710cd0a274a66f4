package main

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kind"
)

// compareUpdates stores the valid manifests, tries changes of them by dry run, and deletes them again.
func (j *judge) compareUpdates(ctx context.Context, valid []sample, count int, seed uint64) (err error) {
	var stored []sample
	defer func() {
		for _, s := range stored {
			err = errors.Join(err, j.delete(ctx, s))
		}
	}()
	for i, s := range valid {
		manifest := decode(s.text)
		metadata := child(manifest, "metadata")
		// Two manifests may share a name, and nothing here would take a finalizer off.
		metadata["generateName"] = "stored" + strconv.Itoa(i)
		delete(metadata, "name")
		delete(metadata, "finalizers")
		created, err := j.create(ctx, s.kind, manifest, "")
		if err != nil {
			return err
		}
		if created.refusal != "" {
			// It needs a later release. Whether validatord agrees has been compared already.
			continue
		}
		manifest = decode(created.object)
		delete(child(manifest, "metadata"), "managedFields")
		s.text = encode(manifest)
		s.stored = s.text
		stored = append(stored, s)
	}
	if len(stored) == 0 {
		return errors.New("the API server stored none of the manifests")
	}
	return inParallel(ctx, withChanges(stored, count, seed), j.compareUpdate)
}

func storedPath(s sample) string {
	return collectionPath(s.kind) + "/" + textOf(child(decode(s.stored), "metadata"), "name")
}

func (j *judge) delete(ctx context.Context, s sample) error {
	query := "?gracePeriodSeconds=0&propagationPolicy=Background"
	_, err := j.server.send(ctx, http.MethodDelete, storedPath(s)+query, nil)
	return err
}

func (j *judge) compareUpdate(ctx context.Context, s sample) error {
	// What identifies the stored object is the client's to fill in, and no part of a manifest.
	changed := decode(s.text)
	identity := []string{
		"name", "generateName", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp",
	}
	metadata, storedMetadata := child(changed, "metadata"), child(decode(s.stored), "metadata")
	for _, name := range identity {
		metadata[name] = storedMetadata[name]
	}
	s.text = encode(changed)
	if needsWebhook(s) {
		return nil
	}

	updated, err := j.server.send(ctx, http.MethodPut, storedPath(s)+strictDryRun, withStoredPriority(s))
	if err != nil {
		return err
	}
	found, err := j.validateUpdate(ctx, s)
	j.updated.record(s.what+" (as an update)", updated.refusal, admissionVerdict(s.kind, found))
	return err
}

// withStoredPriority does the work of the Priority plugin, which a test's API server has off and a cluster has on.
func withStoredPriority(s sample) []byte {
	changed := decode(s.text)
	spec, isObject := changed["spec"].(object)
	stored := child(decode(s.stored), "spec")
	for _, name := range [...]string{"priority", "preemptionPolicy"} {
		if isObject && spec[name] == nil && stored[name] != nil {
			spec[name] = stored[name]
		}
	}
	return encode(changed)
}

func (j *judge) validateUpdate(ctx context.Context, s sample) (violations, error) {
	changed, stored := &validatordv1.Manifest{Text: string(s.text)}, &validatordv1.Manifest{Text: string(s.stored)}
	if s.kind.Purpose == kind.RunsPods {
		request := &validatordv1.ValidateJobRequest{KubernetesVersion: j.kubernetes}
		cases.Set(request, "job", changed)
		cases.Set(request, "previous", stored)
		reply, err := j.validator.ValidateJob(ctx, request)
		return reply.GetViolations(), err
	}
	request := &validatordv1.ValidateProvisioningRequest{KubernetesVersion: j.kubernetes}
	cases.Set(request, "provisioning", changed)
	cases.Set(request, "previous", stored)
	reply, err := j.validator.ValidateProvisioning(ctx, request)
	return reply.GetViolations(), err
}
