package quotawatch_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/validatord/validatord/server/quotawatch"
)

func quota(used string) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "ResourceQuota", "spec": {"hard": {"pods": "9"}, "future": 1},
		"metadata": {"name": "team", "namespace": "data", "resourceVersion": %[1]q},
		"status": {"used": {"pods": %[1]q}}}`, used)
}

// apiServer lists one quota. A watch sends the events that it is given, and ends at an empty one.
type apiServer struct {
	events    chan string
	forbidden atomic.Bool
}

func (s *apiServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch {
	case s.forbidden.Load() || r.URL.Path != "/api/v1/resourcequotas":
		w.WriteHeader(http.StatusForbidden)
	case r.URL.Query().Has("sendInitialEvents"):
		// The client then lists, and watches from there.
		w.WriteHeader(http.StatusUnprocessableEntity)
	case r.URL.Query().Has("watch"):
		s.watch(r.Context(), w)
	default:
		const list = `{"apiVersion": "v1", "kind": "ResourceQuotaList",
			"metadata": {"resourceVersion": "1"}, "items": [%s]}`
		_, _ = fmt.Fprintf(w, list, quota("1"))
	}
}

func (s *apiServer) watch(ctx context.Context, w http.ResponseWriter) {
	for http.NewResponseController(w).Flush() == nil {
		select {
		case <-ctx.Done():
			return
		case event := <-s.events:
			if event == "" {
				return
			}
			_, _ = io.WriteString(w, event)
		}
	}
}

func start(t *testing.T, api *apiServer) *quotawatch.Watch {
	t.Helper()
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	const form = `{"apiVersion": "v1", "kind": "Config", "current-context": "a",
		"contexts": [{"name": "a", "context": {"cluster": "a"}}],
		"clusters": [{"name": "a", "cluster": {"server": %q}}]}`
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(kubeconfig, fmt.Appendf(nil, form, server.URL), 0o600); err != nil {
		t.Fatal(err)
	}
	watch, err := quotawatch.New(kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() { watch.Run(t.Context()) })
	t.Cleanup(running.Wait)
	eventually(t, "the quotas are listed", watch.Synced)
	return watch
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never came true: " + what)
		}
	}
}

func TestFollowsTheQuotasOfEachNamespace(t *testing.T) {
	api := &apiServer{events: make(chan string)}
	watch := start(t, api)
	got := watch.In("data")
	if len(got) != 1 || got[0].GetSpec().GetHard()["pods"] != "9" || len(watch.In("web")) != 0 {
		t.Fatal(got)
	}
	api.events <- `{"type": "MODIFIED", "object": ` + quota("2") + "}"
	eventually(t, "the change arrives", func() bool { return watch.In("data")[0].GetStatus().GetUsed()["pods"] == "2" })
	api.events <- `{"type": "DELETED", "object": ` + quota("3") + "}"
	eventually(t, "the quota is gone", func() bool { return len(watch.In("data")) == 0 })
}

func TestIsStaleWhileTheWatchIsLost(t *testing.T) {
	api := &apiServer{events: make(chan string)}
	watch := start(t, api)
	isFresh := func() bool { return watch.StaleFor() == 0 }
	eventually(t, "the watch is open", isFresh)

	api.forbidden.Store(true)
	api.events <- ""
	eventually(t, "the quotas grow stale", func() bool { return watch.StaleFor() > 100*time.Millisecond })
	api.forbidden.Store(false)
	eventually(t, "the watch is open again", isFresh)
}

func TestNamesAMissingKubeconfig(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing")
	if _, err := quotawatch.New(path); err == nil || !strings.Contains(err.Error(), path) {
		t.Error(err)
	}
}
