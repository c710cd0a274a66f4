package kuberay

import (
	"maps"
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/service"
)

var nodePortRule = report.Declare(report.Rule{
	ID: "kuberay.head-node-port",
	Summary: "The headService of a RayJob or a RayService fixes no node port. " +
		"The operator makes two Services from it, and the second is refused.",
	Remedy: "Leave nodePort out, or make a Service of your own.",
	Example: "# RayJob\nspec: {rayClusterSpec: {headGroupSpec: {headService: {spec: {\n" +
		"  type: NodePort, ports: [{name: debug, port: 5678, nodePort: 30678}]}}}}}",
})

// draftService is a Service that the operator is making, from the user's if there is one.
type draftService struct {
	service.Service
	root, origin report.Field
	head         *group
	// hasBadPort says that a port of the head was left out.
	hasBadPort bool
}

// newService starts from the Service at origin, which may be nil. The operator sets the given labels.
func (c *cluster) newService(origin report.Field, given *kubev1.Service, ownLabels ...string) draftService {
	metadata := given.GetMetadata()
	s := draftService{root: origin.Derived(), origin: origin, head: c.head()}
	s.Labels, s.Annotations = withoutKeys(metadata.GetLabels(), ownLabels...), metadata.GetAnnotations()
	s.Finalizers = metadata.GetFinalizers()
	s.Spec = pod.ShallowCopy(given.GetSpec())
	s.Spec.Selector, s.Spec.Ports = nil, nil
	if s.Spec.GetType() == "" && origin.Child("spec").Child("type").Intact() {
		s.Spec.Type = c.spec.GetHeadGroupSpec().ServiceType
		s.root.Child("spec").Child("type").From(c.head().at.Child("serviceType"))
	}
	if name := metadata.GetName(); name != "" {
		service.ValidateName(origin.Child("metadata").Child("name"), name)
	}
	return s
}

func (s *draftService) addPort(port *kubev1.ServicePort) report.Field {
	s.Spec.Ports = append(s.Spec.Ports, port)
	return s.root.Child("spec").Child("ports").Index(len(s.Spec.GetPorts()) - 1)
}

// addGivenPort adds the port at an index of the user's Service.
func (s *draftService) addGivenPort(index int, port *kubev1.ServicePort) {
	s.addPort(port).From(s.origin.Child("spec").Child("ports").Index(index))
}

func (s *draftService) addHeadPort(port headPort) {
	if port.number < 1 || port.number > maxPort || port.hasBadName() {
		// The pod's rules report this port. Nothing is concluded from its absence.
		s.hasBadPort = true
		return
	}
	at := s.addPort(&kubev1.ServicePort{Name: &port.name, Port: &port.number})
	if port.index < 0 {
		at.MadeFrom(s.origin.Child("spec").Child("ports"))
		return
	}
	origin := s.head.rayAt.Child("ports").Index(port.index)
	at.From(origin)
	at.Child("port").From(origin.Child("containerPort"))
}

func (s *draftService) validate() {
	if !s.hasBadPort || len(s.Spec.GetPorts()) > 0 {
		service.Validate(s.root, s.Service)
	}
}

func (c *cluster) validateHeadService() {
	head, given := c.head(), c.spec.GetHeadGroupSpec().GetHeadService()
	if head.ray == nil {
		return
	}
	ports := c.headPorts()
	if c.kind != rayCluster && !hasPort(given.GetSpec().GetPorts(), dashboardPortName) {
		c.needsPort(ports, dashboardPortName, dashboardPort, headPort.isForDashboard)
	}
	if c.annotations["ray.io/enable-serve-service"] == "true" {
		c.validateServeService(head.at.Child("headService"), nil)
	}
	// Without any of these, the Service is all the operator's own.
	if given == nil && len(head.ray.GetPorts()) == 0 && len(c.spec.GetHeadServiceAnnotations()) == 0 &&
		c.spec.GetHeadGroupSpec().GetServiceType() == "" {
		return
	}

	s := c.newService(head.at.Child("headService"), given, "ray.io/cluster", "ray.io/node-type", "ray.io/identifier",
		"app.kubernetes.io/name", creatorLabel)
	c.addHeadAnnotations(&s)
	for _, port := range ports {
		s.addHeadPort(port)
	}
	for i, port := range given.GetSpec().GetPorts() {
		s.addGivenPort(i, port)
	}
	c.refuseTakenPorts(ports, given.GetSpec().GetPorts())
	s.validate()
	c.warnOfFixedNodePorts(given)
}

// warnOfFixedNodePorts knows that a RayJob and a RayService make a second Service from headService, named after them.
func (c *cluster) warnOfFixedNodePorts(given *kubev1.Service) {
	if c.kind == rayCluster || given == nil || given.GetMetadata().GetName() == c.name+"-head-svc" {
		return
	}
	at := c.head().at.Child("headService").Child("spec").Child("ports")
	for i, port := range given.GetSpec().GetPorts() {
		if port.GetNodePort() != 0 {
			at.Index(i).Child("nodePort").Report(nodePortRule,
				"a %s makes two Services from headService, and only one can have this port; leave it out", c.kind)
		}
	}
}

func (c *cluster) addHeadAnnotations(s *draftService) {
	if len(c.spec.GetHeadServiceAnnotations()) == 0 {
		return
	}
	annotations := maps.Clone(c.spec.GetHeadServiceAnnotations())
	for key := range annotations {
		s.root.Child("metadata").Child("annotations").Key(key).From(c.at.Child("headServiceAnnotations").Key(key))
	}
	for key, value := range s.Annotations {
		if _, replaced := annotations[key]; !replaced {
			annotations[key] = value
		}
	}
	s.Annotations = annotations
}

// validateServeService checks the Service that leads to Ray Serve. given is the user's, at origin, or nil.
func (c *cluster) validateServeService(origin report.Field, given *kubev1.Service) {
	ports := c.headPorts()
	if c.head().ray == nil || given == nil && !c.needsPort(ports, servePortName, servePort, headPort.isForServe) {
		return
	}
	s := c.newService(origin, given, originNameLabel, originLabel, "ray.io/serve")
	givenPorts := given.GetSpec().GetPorts()
	indexes := make(map[string]int, len(givenPorts))
	for i, port := range givenPorts {
		indexes[port.GetName()] = i
	}
	// The user's ports replace the head's of the same name. The rest count only if the head has none for Serve.
	for _, port := range ports {
		i, replaced := indexes[port.name]
		switch {
		case !port.isForServe():
		case replaced:
			s.addGivenPort(i, givenPorts[i])
		default:
			s.addHeadPort(port)
		}
	}
	if !slices.ContainsFunc(ports, headPort.isForServe) {
		for i, port := range givenPorts {
			s.addGivenPort(i, port)
		}
	}
	s.validate()
}
