// Package yarnview holds a simulated cluster as a ResourceManager's REST API would
// show it. Names and meanings are those of Hadoop 3.4.2. A field that the
// simulation has no figure for is left out.
package yarnview

// Cluster is every view of one moment.
type Cluster struct {
	Info      ClusterInfo        `json:"info"`
	Scheduler SchedulerInfo      `json:"scheduler"`
	Metrics   ClusterMetricsInfo `json:"metrics"`
	Nodes     []NodeInfo         `json:"nodes"`
	Apps      []AppInfo          `json:"apps"`
}

// ClusterInfo describes the ResourceManager. StartedOn stands for virtual time zero.
type ClusterInfo struct {
	ID                     int64  `json:"id"`
	StartedOn              int64  `json:"startedOn"`
	State                  string `json:"state"`
	HAState                string `json:"haState"`
	ResourceManagerVersion string `json:"resourceManagerVersion"`
	HadoopVersion          string `json:"hadoopVersion"`
}

// ResourceInfo is an amount of each resource. Memory is in MiB.
type ResourceInfo struct {
	Memory int64                    `json:"memory"`
	VCores int64                    `json:"vCores"`
	All    ResourceInformationsInfo `json:"resourceInformations"`
}

// ResourceInformationsInfo lists every resource, the custom ones included.
type ResourceInformationsInfo struct {
	List []ResourceInformation `json:"resourceInformation"`
}

// ResourceInformation is an amount of one resource.
type ResourceInformation struct {
	Name         string `json:"name"`
	ResourceType string `json:"resourceType"`
	Units        string `json:"units"`
	Value        int64  `json:"value"`
}

// ClusterMetricsInfo holds the cluster's counters. As in YARN, the amounts and
// the containers are those of the default partition, unless their names say otherwise.
type ClusterMetricsInfo struct {
	AppsSubmitted int `json:"appsSubmitted"`
	AppsCompleted int `json:"appsCompleted"`
	AppsPending   int `json:"appsPending"`
	AppsRunning   int `json:"appsRunning"`
	AppsFailed    int `json:"appsFailed"`
	AppsKilled    int `json:"appsKilled"`

	ReservedMB            int64 `json:"reservedMB"`
	AvailableMB           int64 `json:"availableMB"`
	AllocatedMB           int64 `json:"allocatedMB"`
	PendingMB             int64 `json:"pendingMB"`
	TotalMB               int64 `json:"totalMB"`
	ReservedVirtualCores  int64 `json:"reservedVirtualCores"`
	AvailableVirtualCores int64 `json:"availableVirtualCores"`
	AllocatedVirtualCores int64 `json:"allocatedVirtualCores"`
	PendingVirtualCores   int64 `json:"pendingVirtualCores"`
	TotalVirtualCores     int64 `json:"totalVirtualCores"`
	ContainersAllocated   int64 `json:"containersAllocated"`
	ContainersReserved    int64 `json:"containersReserved"`
	ContainersPending     int64 `json:"containersPending"`

	TotalNodes           int `json:"totalNodes"`
	ActiveNodes          int `json:"activeNodes"`
	LostNodes            int `json:"lostNodes"`
	UnhealthyNodes       int `json:"unhealthyNodes"`
	DecommissioningNodes int `json:"decommissioningNodes"`
	DecommissionedNodes  int `json:"decommissionedNodes"`
	RebootedNodes        int `json:"rebootedNodes"`
	ShutdownNodes        int `json:"shutdownNodes"`

	// The remaining fields are set under the CapacityScheduler.
	CrossPartition bool          `json:"crossPartitionMetricsAvailable"`
	AllUsed        *ResourceInfo `json:"totalUsedResourcesAcrossPartition,omitempty"`
	AllCapacity    *ResourceInfo `json:"totalClusterResourcesAcrossPartition,omitempty"`
	AllReserved    *ResourceInfo `json:"totalReservedResourcesAcrossPartition,omitempty"`
}

// NodeInfo is one node that is, or was, in the cluster.
type NodeInfo struct {
	Rack                  string        `json:"rack"`
	State                 string        `json:"state"`
	ID                    string        `json:"id"`
	NodeHostName          string        `json:"nodeHostName"`
	NumContainers         int           `json:"numContainers"`
	UsedMemoryMB          int64         `json:"usedMemoryMB"`
	AvailMemoryMB         int64         `json:"availMemoryMB"`
	UsedVirtualCores      int64         `json:"usedVirtualCores"`
	AvailableVirtualCores int64         `json:"availableVirtualCores"`
	NodeLabels            []string      `json:"nodeLabels,omitempty"`
	UsedResource          *ResourceInfo `json:"usedResource,omitempty"`
	AvailableResource     *ResourceInfo `json:"availableResource,omitempty"`
	TotalResource         ResourceInfo  `json:"totalResource"`
}

// AppInfo is one app that has been submitted. Once it has ended, its allocated amounts are -1.
type AppInfo struct {
	ID                     string  `json:"id"`
	User                   string  `json:"user"`
	Name                   string  `json:"name"`
	Queue                  string  `json:"queue"`
	State                  string  `json:"state"`
	FinalStatus            string  `json:"finalStatus"`
	Progress               float64 `json:"progress"`
	Diagnostics            string  `json:"diagnostics"`
	ClusterID              int64   `json:"clusterId"`
	ApplicationType        string  `json:"applicationType"`
	ApplicationTags        string  `json:"applicationTags"`
	StartedTime            int64   `json:"startedTime"`
	LaunchTime             int64   `json:"launchTime"`
	FinishedTime           int64   `json:"finishedTime"`
	ElapsedTime            int64   `json:"elapsedTime"`
	AllocatedMB            int64   `json:"allocatedMB"`
	AllocatedVCores        int64   `json:"allocatedVCores"`
	ReservedMB             int64   `json:"reservedMB"`
	ReservedVCores         int64   `json:"reservedVCores"`
	RunningContainers      int     `json:"runningContainers"`
	UnmanagedApplication   bool    `json:"unmanagedApplication"`
	AppNodeLabelExpression string  `json:"appNodeLabelExpression,omitempty"`
}
