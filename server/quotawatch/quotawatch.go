// Package quotawatch follows a cluster's ResourceQuotas. It is the only code that contacts a cluster.
package quotawatch

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
)

// Watch holds the quotas of all namespaces.
type Watch struct {
	informer cache.SharedIndexInformer
	contact  *contact
}

// entry is a quota as the cache holds it: converted once, under the metadata that keys it.
type entry struct {
	metav1.ObjectMeta
	quota *kubev1.ResourceQuota
}

// New prepares a watch on the cluster of a kubeconfig file or, if that is "", on the one that the process runs in.
func New(kubeconfig string) (*Watch, error) {
	config, err := rest.InClusterConfig()
	if kubeconfig != "" {
		config, err = clientcmd.BuildConfigFromFlags("", kubeconfig)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the cluster whose quotas to watch: %w", err)
	}
	tracked := &contact{lastOpen: time.Now()}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return trackedTransport{next, tracked} })
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	quotas := client.Resource(schema.GroupVersionResource{Version: "v1", Resource: "resourcequotas"})
	informer := cache.NewSharedIndexInformer(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return quotas.List(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return quotas.Watch(ctx, options)
		},
	}, new(unstructured.Unstructured), 0, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	return &Watch{informer, tracked}, informer.SetTransform(convert)
}

func convert(stored any) (any, error) {
	object, ok := stored.(*unstructured.Unstructured)
	if !ok {
		return stored, nil
	}
	object.SetManagedFields(nil)
	text, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	converted := &entry{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: object.GetNamespace(), Name: object.GetName(), ResourceVersion: object.GetResourceVersion(),
		},
		quota: new(kubev1.ResourceQuota),
	}
	return converted, protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(text, converted.quota)
}

// Run keeps the quotas current until the context ends.
func (w *Watch) Run(ctx context.Context) { w.informer.RunWithContext(ctx) }

// Synced reports whether the first full list has arrived.
func (w *Watch) Synced() bool { return w.informer.HasSynced() }

// StaleFor returns how long the cluster has not been sending changes. It is 0 while the watch works.
func (w *Watch) StaleFor() time.Duration { return w.contact.lostFor() }

// In returns the quotas of a namespace. They must not be changed.
func (w *Watch) In(namespace string) []*kubev1.ResourceQuota {
	// The only error is for an index that does not exist.
	found, _ := w.informer.GetIndexer().ByIndex(cache.NamespaceIndex, namespace)
	quotas := make([]*kubev1.ResourceQuota, 0, len(found))
	for _, stored := range found {
		if e, ok := stored.(*entry); ok {
			quotas = append(quotas, e.quota)
		}
	}
	return quotas
}
