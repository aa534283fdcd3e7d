package yarnview

// SchedulerInfo is the tree of queues. If Type is capacityScheduler, the other fields
// describe the root queue. If Type is fairScheduler, only RootQueue is set.
type SchedulerInfo struct {
	Type string `json:"type"`

	QueueName    string                          `json:"queueName,omitempty"`
	QueuePath    string                          `json:"queuePath,omitempty"`
	Capacity     *float64                        `json:"capacity,omitempty"`
	UsedCapacity *float64                        `json:"usedCapacity,omitempty"`
	MaxCapacity  *float64                        `json:"maxCapacity,omitempty"`
	Capacities   *QueueCapacitiesInfo            `json:"capacities,omitempty"`
	Queues       *CapacitySchedulerQueueInfoList `json:"queues,omitempty"`

	RootQueue *FairSchedulerQueueInfo `json:"rootQueue,omitempty"`
}

// CapacitySchedulerQueueInfoList holds a parent's children, the leaves first.
type CapacitySchedulerQueueInfoList struct {
	Queue []CapacitySchedulerQueueInfo `json:"queue,omitempty"`
}

// CapacitySchedulerQueueInfo is a queue of the CapacityScheduler. Capacities are percentages.
type CapacitySchedulerQueueInfo struct {
	Type                 string  `json:"type,omitempty"`
	QueuePath            string  `json:"queuePath"`
	QueueName            string  `json:"queueName"`
	State                string  `json:"state"`
	Capacity             float64 `json:"capacity"`
	UsedCapacity         float64 `json:"usedCapacity"`
	MaxCapacity          float64 `json:"maxCapacity"`
	AbsoluteCapacity     float64 `json:"absoluteCapacity"`
	AbsoluteMaxCapacity  float64 `json:"absoluteMaxCapacity"`
	AbsoluteUsedCapacity float64 `json:"absoluteUsedCapacity"`
	Weight               float64 `json:"weight"`
	NormalizedWeight     float64 `json:"normalizedWeight"`
	IsAbsoluteResource   bool    `json:"isAbsoluteResource"`

	NumApplications     int   `json:"numApplications"`
	MaxParallelApps     int   `json:"maxParallelApps"`
	AllocatedContainers int64 `json:"allocatedContainers"`
	ReservedContainers  int64 `json:"reservedContainers"`
	PendingContainers   int64 `json:"pendingContainers"`

	NodeLabels                 []string            `json:"nodeLabels,omitempty"`
	DefaultNodeLabelExpression string              `json:"defaultNodeLabelExpression,omitempty"`
	ResourcesUsed              ResourceInfo        `json:"resourcesUsed"`
	Capacities                 QueueCapacitiesInfo `json:"capacities"`
	Resources                  ResourcesInfo       `json:"resources"`
	MinEffectiveCapacity       ResourceInfo        `json:"minEffectiveCapacity"`
	MaxEffectiveCapacity       ResourceInfo        `json:"maxEffectiveCapacity"`
	MaximumAllocation          ResourceInfo        `json:"maximumAllocation"`

	QueuePriority           int    `json:"queuePriority"`
	OrderingPolicyInfo      string `json:"orderingPolicyInfo"`
	QueueType               string `json:"queueType"`
	CreationMethod          string `json:"creationMethod"`
	AutoCreationEligibility string `json:"autoCreationEligibility"`

	// Queues is set for a parent queue. The remaining fields are set for a leaf queue.
	Queues *CapacitySchedulerQueueInfoList `json:"queues,omitempty"`

	NumActiveApplications        *int          `json:"numActiveApplications,omitempty"`
	NumPendingApplications       *int          `json:"numPendingApplications,omitempty"`
	NumContainers                *int64        `json:"numContainers,omitempty"`
	MaxApplications              *int          `json:"maxApplications,omitempty"`
	MaxApplicationsPerUser       *int          `json:"maxApplicationsPerUser,omitempty"`
	UserLimit                    *float64      `json:"userLimit,omitempty"`
	UserLimitFactor              *float64      `json:"userLimitFactor,omitempty"`
	Users                        *UsersInfo    `json:"users,omitempty"`
	AMResourceLimit              *ResourceInfo `json:"AMResourceLimit,omitempty"`
	UsedAMResource               *ResourceInfo `json:"usedAMResource,omitempty"`
	PreemptionDisabled           *bool         `json:"preemptionDisabled,omitempty"`
	IntraQueuePreemptionDisabled *bool         `json:"intraQueuePreemptionDisabled,omitempty"`
	DefaultPriority              *int          `json:"defaultPriority,omitempty"`
	IsAutoCreatedLeafQueue       *bool         `json:"isAutoCreatedLeafQueue,omitempty"`
}

// QueueCapacitiesInfo has an entry for the default partition, and one for each label that the queue may use.
type QueueCapacitiesInfo struct {
	ByPartition []PartitionQueueCapacitiesInfo `json:"queueCapacitiesByPartition"`
}

// PartitionQueueCapacitiesInfo holds a queue's capacities on one partition.
type PartitionQueueCapacitiesInfo struct {
	PartitionName        string       `json:"partitionName"`
	Capacity             float64      `json:"capacity"`
	UsedCapacity         float64      `json:"usedCapacity"`
	MaxCapacity          float64      `json:"maxCapacity"`
	AbsoluteCapacity     float64      `json:"absoluteCapacity"`
	AbsoluteUsedCapacity float64      `json:"absoluteUsedCapacity"`
	AbsoluteMaxCapacity  float64      `json:"absoluteMaxCapacity"`
	MaxAMLimitPercentage float64      `json:"maxAMLimitPercentage"`
	Weight               float64      `json:"weight"`
	NormalizedWeight     float64      `json:"normalizedWeight"`
	EffectiveMinResource ResourceInfo `json:"effectiveMinResource"`
	EffectiveMaxResource ResourceInfo `json:"effectiveMaxResource"`
}

// ResourcesInfo has an entry for the default partition, and one for each label that the queue may use.
type ResourcesInfo struct {
	ByPartition []PartitionResourcesInfo `json:"resourceUsagesByPartition"`
}

// PartitionResourcesInfo is what a queue holds on one partition. The AMs' figures are set for a leaf.
type PartitionResourcesInfo struct {
	PartitionName string        `json:"partitionName"`
	Used          ResourceInfo  `json:"used"`
	Reserved      ResourceInfo  `json:"reserved"`
	Pending       ResourceInfo  `json:"pending"`
	AMUsed        *ResourceInfo `json:"amUsed,omitempty"`
	AMLimit       *ResourceInfo `json:"amLimit,omitempty"`
}

// UsersInfo lists the users who have an app in a leaf queue.
type UsersInfo struct {
	User []UserInfo `json:"user"`
}

// UserInfo is one user in one leaf.
type UserInfo struct {
	Username               string       `json:"username"`
	ResourcesUsed          ResourceInfo `json:"resourcesUsed"`
	NumPendingApplications int          `json:"numPendingApplications"`
	NumActiveApplications  int          `json:"numActiveApplications"`
	AMResourceUsed         ResourceInfo `json:"AMResourceUsed"`
	UserWeight             float64      `json:"userWeight"`
}

// FairSchedulerQueueInfoList holds a parent's children.
type FairSchedulerQueueInfoList struct {
	Queue []FairSchedulerQueueInfo `json:"queue"`
}

// FairSchedulerQueueInfo is a queue of the FairScheduler.
type FairSchedulerQueueInfo struct {
	Type                string       `json:"type,omitempty"`
	QueueName           string       `json:"queueName"`
	SchedulingPolicy    string       `json:"schedulingPolicy"`
	Preemptable         bool         `json:"preemptable"`
	MaxApps             int          `json:"maxApps"`
	MinResources        ResourceInfo `json:"minResources"`
	MaxResources        ResourceInfo `json:"maxResources"`
	UsedResources       ResourceInfo `json:"usedResources"`
	AMUsedResources     ResourceInfo `json:"amUsedResources"`
	AMMaxResources      ResourceInfo `json:"amMaxResources"`
	DemandResources     ResourceInfo `json:"demandResources"`
	SteadyFairResources ResourceInfo `json:"steadyFairResources"`
	FairResources       ResourceInfo `json:"fairResources"`
	ClusterResources    ResourceInfo `json:"clusterResources"`
	ReservedResources   ResourceInfo `json:"reservedResources"`
	PendingContainers   int64        `json:"pendingContainers"`
	AllocatedContainers int64        `json:"allocatedContainers"`
	ReservedContainers  int64        `json:"reservedContainers"`

	// ChildQueues is set for a parent that has children. The remaining fields are set for a leaf queue.
	ChildQueues    *FairSchedulerQueueInfoList `json:"childQueues,omitempty"`
	NumPendingApps *int                        `json:"numPendingApps,omitempty"`
	NumActiveApps  *int                        `json:"numActiveApps,omitempty"`
}
