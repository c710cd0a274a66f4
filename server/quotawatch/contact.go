package quotawatch

import (
	"io"
	"net/http"
	"sync"
	"time"
)

// contact tracks whether the API server is sending us quotas. It looks at HTTP, since the informer retries for ever
// without a word, and client-go turns some failures into a watch with no events.
type contact struct {
	mutex sync.Mutex
	// open counts the lists and watches that are being read.
	open     int
	lastOpen time.Time
}

func (c *contact) lostFor() time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.open > 0 {
		return 0
	}
	return time.Since(c.lastOpen)
}

func (c *contact) add(open int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.open += open
	c.lastOpen = time.Now()
}

type trackedTransport struct {
	next    http.RoundTripper
	contact *contact
}

func (t trackedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusOK {
		t.contact.add(1)
		response.Body = trackedBody{response.Body, sync.OnceFunc(func() { t.contact.add(-1) })}
	}
	return response, err
}

// WrappedRoundTripper lets client-go reach the connections underneath.
func (t trackedTransport) WrappedRoundTripper() http.RoundTripper { return t.next }

type trackedBody struct {
	io.ReadCloser
	closed func()
}

func (b trackedBody) Close() error {
	b.closed()
	return b.ReadCloser.Close()
}
