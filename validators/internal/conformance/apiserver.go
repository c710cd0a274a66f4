package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/validatord/validatord/validators/internal/kind"
)

// apiServer is a client of a real API server.
type apiServer struct {
	client *http.Client
	host   string
}

// answer is the object that the API server made, or else why it refused.
type answer struct {
	object  []byte
	refusal string
}

// The queries of a request.
const (
	strictDryRun = "?dryRun=All&fieldValidation=Strict"
	// lenientDryRun is for derived objects, which a controller would have decoded first.
	lenientDryRun = "?dryRun=All&fieldValidation=Ignore"
)

func connect(kubeconfig string) (apiServer, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return apiServer{}, err
	}
	client, err := rest.HTTPClientFor(config)
	return apiServer{client, config.Host}, err
}

// collectionPath returns where objects of a kind are sent.
func collectionPath(k *kind.Kind) string {
	path := "/apis/" + k.APIVersion()
	if k.Group == "" {
		path = "/api/" + k.Version
	}
	if k.Namespaced {
		path += "/namespaces/default"
	}
	return path + "/" + k.Resource
}

func (s apiServer) version(ctx context.Context) (string, error) {
	reply, err := s.send(ctx, http.MethodGet, "/version", nil)
	if err != nil {
		return "", err
	}
	return textOf(decode(reply.object), "gitVersion"), nil
}

func (s apiServer) send(ctx context.Context, method, path string, body []byte) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.host+path, bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil && strings.Contains(err.Error(), "INTERNAL_ERROR") {
		// The API server resets the stream when it panics, as it does on a successPolicy with no completions.
		return answer{refusal: err.Error()}, nil
	}
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return answer{object: text}, err
	}
	var status struct{ Message string }
	if json.Unmarshal(text, &status) != nil {
		status.Message = string(text)
	}
	switch response.StatusCode {
	case http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return answer{refusal: status.Message}, nil
	}
	return answer{}, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, status.Message)
}
