package report

// AppState is where an app stands.
type AppState string

// An app is Accepted until its AM runs.
const (
	Rejected AppState = "rejected"
	Accepted AppState = "accepted"
	Running  AppState = "running"
	Finished AppState = "finished"
	Failed   AppState = "failed"
	Killed   AppState = "killed"
	// Unsubmitted is only in a comparison, for the run that does not have the app.
	Unsubmitted AppState = "unsubmitted"
)

// Completes reports whether an app in this state, with this reason, ran to its end. A kill
// by an event is the end that the scenario wants, and a kill for its lifetime is not.
func (s AppState) Completes(reason *Reason) bool {
	return s == Finished || s == Killed && (reason == nil || reason.Code != Lifetime)
}

// App is one app that has been submitted.
type App struct {
	Name string `json:"name"`
	User string `json:"user"`
	// Queue is a full path or, for a rejected app, what it asked for.
	Queue string `json:"queue"`
	// Destination is the queue that a rejected app would have gone to, if it asked for another or for none.
	Destination string   `json:"destination,omitempty"`
	State       AppState `json:"state"`
	SubmitMs    int64    `json:"submitMs"`
	// StartMs is when the first AM started, and FinishMs when the app ended.
	// Each is null until then.
	StartMs  *int64 `json:"startMs"`
	FinishMs *int64 `json:"finishMs"`
	// WaitMs runs from submission to the first task's container, or to the
	// app's or the run's end if none came, as Unstarted then says. An app with
	// no tasks waits until its AM starts. WaitByCause splits the wait.
	WaitMs      int64                `json:"waitMs"`
	WaitByCause map[ReasonCode]int64 `json:"waitByCause,omitempty"`
	Unstarted   bool                 `json:"unstarted,omitempty"`
	// TurnaroundMs runs from submission to the app's end, or to the run's.
	TurnaroundMs int64 `json:"turnaroundMs"`
	// Running (AM included), Pending and Preempted count containers.
	Running   int       `json:"running"`
	Pending   int64     `json:"pending"`
	Preempted int64     `json:"preempted"`
	Used      Resources `json:"used"`
	// FairShare is a live app's part of its queue's, under the FairScheduler.
	FairShare Resources `json:"fairShare,omitempty"`
	// Reason is set while the app waits, and if it was refused or cut short.
	Reason *Reason `json:"reason,omitempty"`
	// Observed is set for an app from a cluster's history.
	Observed *Observed `json:"observed,omitempty"`
	// Placed tells of a placement plugin's latest choice for the app.
	Placed string `json:"placed,omitempty"`
}

// Reason says why an app waits or was refused.
type Reason struct {
	Code    ReasonCode `json:"code"`
	Message string     `json:"message"`
}

// ReasonCode names the check that refused. Later releases may add codes.
type ReasonCode string

// Why an app waits.
const (
	QueueAMLimit   ReasonCode = "queue-am-limit"
	UserAMLimit    ReasonCode = "user-am-limit"
	MaxRunningApps ReasonCode = "max-running-apps"
	UserLimit      ReasonCode = "user-limit"
	QueueMax       ReasonCode = "queue-max"
	ClusterFull    ReasonCode = "cluster-full"
	NoNodeFits     ReasonCode = "no-node-fits"
	LocalityDelay  ReasonCode = "locality-delay"
	// NextHeartbeat means that no limit binds: the app waits for its turn.
	NextHeartbeat ReasonCode = "next-heartbeat"
	// AMStarting means that the AM runs, but has not yet asked for anything.
	AMStarting ReasonCode = "am-starting"
)

// Why an app was refused or cut short. Label can also make an app wait.
const (
	AboveMaxAllocation ReasonCode = "above-max-allocation"
	UnknownQueue       ReasonCode = "unknown-queue"
	QueueStopped       ReasonCode = "queue-stopped"
	ACL                ReasonCode = "acl"
	Label              ReasonCode = "label"
	MaxApplications    ReasonCode = "max-applications"
	PlacementRule      ReasonCode = "placement-rule"
	Lifetime           ReasonCode = "lifetime"
	AMLost             ReasonCode = "am-lost"
	KilledByEvent      ReasonCode = "killed"
)
