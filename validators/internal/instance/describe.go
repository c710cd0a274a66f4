package instance

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/validatord/validatord/validators/internal/label"
)

// described is the part of EC2's InstanceTypeInfo that Karpenter reads.
type described struct {
	InstanceType, Hypervisor     string
	SupportedVirtualizationTypes []string
	ProcessorInfo                struct {
		SupportedArchitectures   []string
		Manufacturer             string
		SustainedClockSpeedInGhz float64
	}
	VCpuInfo            struct{ DefaultVCpus uint16 }
	MemoryInfo          struct{ SizeInMiB uint32 }
	InstanceStorageInfo struct {
		TotalSizeInGB uint32
		NvmeSupport   string
	}
	EbsInfo struct {
		EbsOptimizedSupport string
		EbsOptimizedInfo    struct{ MaximumBandwidthInMbps uint32 }
	}
	NetworkInfo              describedNetwork
	GpuInfo                  struct{ Gpus []describedDevice }
	InferenceAcceleratorInfo struct{ Accelerators []describedDevice }
	NeuronInfo               struct{ NeuronDevices []describedDevice }
}

type describedNetwork struct {
	MaximumNetworkInterfaces, Ipv4AddressesPerInterface, DefaultNetworkCardIndex uint16
	EncryptionInTransitSupported                                                 bool
	EfaInfo                                                                      struct{ MaximumEfaInterfaces uint16 }
	NetworkCards                                                                 []struct {
		MaximumNetworkInterfaces uint16
		BaselineBandwidthInGbps  float64
	}
}

type describedDevice struct {
	Name, Manufacturer string
	Count              uint16
	MemoryInfo         struct{ SizeInMiB uint32 }
	CoreInfo           struct{ Count uint16 }
}

// maxDescriptionBytes is some ten times the longest description of a real type.
const maxDescriptionBytes = 128 << 10

// ReadDescribed reads what `aws ec2 describe-instance-types --output json` prints.
// It leaves out the types that Karpenter does, such as Macs.
func ReadDescribed(text []byte) ([]Type, error) {
	// An array, unlike a slice, takes no more memory however long the list is.
	var output struct {
		InstanceTypes *[MaxTypes + 1]json.RawMessage
	}
	if json.Unmarshal(text, &output) != nil || output.InstanceTypes == nil {
		return nil, errors.New("this is not what `aws ec2 describe-instance-types --output json` prints")
	}
	if output.InstanceTypes[MaxTypes] != nil {
		return nil, fmt.Errorf("there are more than the limit of %d instance types", MaxTypes)
	}
	var types []Type
	for i, item := range output.InstanceTypes {
		if item == nil {
			break
		}
		d, err := readDescription(item)
		if err != nil {
			return nil, fmt.Errorf("InstanceTypes[%d] %w", i, err)
		}
		if d.architecture() != "" {
			types = append(types, d.facts(builtIn().named(d.InstanceType)))
		}
	}
	if len(types) == 0 {
		return nil, errors.New("InstanceTypes has no type that Karpenter can launch")
	}
	return types, nil
}

// named returns the type with a name, or nil.
func (t *Table) named(typeName string) *Type {
	// No name comes twice, so a name's position is its row.
	row, has := t.indexOf(TypeKey).positions[typeName]
	if !has {
		return nil
	}
	return &t.types[row]
}

func readDescription(text []byte) (*described, error) {
	if len(text) > maxDescriptionBytes {
		return nil, fmt.Errorf("is over the limit of %d bytes", maxDescriptionBytes)
	}
	d := new(described)
	err := json.Unmarshal(text, d)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return nil, fmt.Errorf("has a value of the wrong type or size at %s", wrong.Field)
	}
	switch {
	case err != nil:
		return nil, errors.New("is not an object")
	case d.InstanceType == "" || label.ValueFault(d.InstanceType) != "":
		return nil, errors.New("has no InstanceType such as m7i.large")
	case d.VCpuInfo.DefaultVCpus == 0, d.MemoryInfo.SizeInMiB == 0, d.ProcessorInfo.SupportedArchitectures == nil:
		return nil, errors.New("lacks VCpuInfo, MemoryInfo or ProcessorInfo; keep them in any --query")
	case d.NetworkInfo.Ipv4AddressesPerInterface == 0:
		return nil, errors.New("lacks NetworkInfo, which sets how many pods a node holds; keep it in any --query")
	}
	return d, nil
}

// architecture returns "" for a type that Karpenter does not ask for.
func (d *described) architecture() string {
	switch supported := d.ProcessorInfo.SupportedArchitectures; {
	case d.SupportedVirtualizationTypes != nil && !slices.Contains(d.SupportedVirtualizationTypes, "hvm"):
		return ""
	case slices.Contains(supported, "x86_64"):
		return "amd64"
	case slices.Contains(supported, "arm64"):
		return "arm64"
	}
	return ""
}

// facts takes what EC2 does not describe from the built-in row of the same name, which may be nil.
func (d *described) facts(known *Type) Type {
	t := Type{
		name: d.InstanceType, arch: d.architecture(), hypervisor: labelValue(d.Hypervisor),
		cpus: count(d.VCpuInfo.DefaultVCpus), memoryMiB: count(d.MemoryInfo.SizeInMiB),
		cpuMaker: labelValue(d.ProcessorInfo.Manufacturer),
		clockMHz: thousandths(d.ProcessorInfo.SustainedClockSpeedInGhz),
		podENIs:  notKnown,
	}
	if d.EbsInfo.EbsOptimizedSupport == "default" {
		t[ebsMbps] = count(d.EbsInfo.EbsOptimizedInfo.MaximumBandwidthInMbps)
	}
	if d.InstanceStorageInfo.NvmeSupport != "unsupported" {
		t[nvmeGB] = count(d.InstanceStorageInfo.TotalSizeInGB)
	}
	d.NetworkInfo.describe(&t)
	d.describeDevices(&t)
	if known != nil {
		t[podENIs], t[networkMbps] = known[podENIs], known[networkMbps]
	}
	return t
}

func (n *describedNetwork) describe(t *Type) {
	t[encryption] = strconv.FormatBool(n.EncryptionInTransitSupported)
	t[efas] = count(n.EfaInfo.MaximumEfaInterfaces)
	interfaces, bandwidth := n.MaximumNetworkInterfaces, 0.0
	for i, card := range n.NetworkCards {
		bandwidth += card.BaselineBandwidthInGbps
		if i == int(n.DefaultNetworkCardIndex) {
			interfaces = card.MaximumNetworkInterfaces
		}
	}
	t[networkMbps] = thousandths(bandwidth)
	// Each interface keeps one address, and two pods use the host's network.
	t[eniPods] = strconv.Itoa(int(interfaces)*max(int(n.Ipv4AddressesPerInterface)-1, 0) + 2)
}

func (d *described) describeDevices(t *Type) {
	if gpus := d.GpuInfo.Gpus; len(gpus) > 0 {
		t[gpuName], t[gpuMaker] = labelValue(gpus[0].Name), labelValue(gpus[0].Manufacturer)
		t[gpuCount], t[gpuMiB] = strconv.Itoa(int(gpus[0].Count)), count(gpus[0].MemoryInfo.SizeInMiB)
	}
	if others := d.InferenceAcceleratorInfo.Accelerators; len(others) > 0 {
		t[acceleratorName], t[acceleratorCount] = labelValue(others[0].Name), count(others[0].Count)
		t[acceleratorMaker] = labelValue(others[0].Manufacturer)
	}
	if neurons := d.NeuronInfo.NeuronDevices; len(neurons) > 0 {
		t[acceleratorName], t[acceleratorCount] = labelValue(neurons[0].Name), count(neurons[0].Count)
		t[acceleratorMaker] = "aws"
		t[neuronCores] = count(uint32(neurons[0].Count) * uint32(neurons[0].CoreInfo.Count))
	}
}

// count writes a number, or nothing for 0.
func count[N uint16 | uint32](n N) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatUint(uint64(n), 10)
}

func thousandths(n float64) string { return count(uint32(math.Round(n * 1000))) }

// labelValue writes a name as Karpenter does in a label, or returns "" if no label can hold it.
func labelValue(text string) string {
	value := strings.ToLower(strings.ReplaceAll(text, " ", "-"))
	if label.ValueFault(value) != "" {
		return ""
	}
	return value
}

// FromNode returns the facts of a type from the labels and allocatable amounts that Karpenter gives its nodes.
func FromNode(labels, allocatable map[string]string) Type {
	var t Type
	for f, key := range factKeys {
		t[f] = labels[key]
	}
	for f, r := range map[fact]Resource{eniPods: Pods, podENIs: podENI, efas: efa, neuronCores: neuronCore} {
		t[f] = allocatable[ResourceNames[r]]
	}
	return t
}
