// Package sdk is what a plugin written in Go imports. A plugin is a main package
// that registers its functions:
//
//	func init() { sdk.Register(sdk.Plugin{Name: "roomiest", Score: score}) }
//
//	func score(request *sdk.Request, node *sdk.Node) float64 {
//		return node.Free[sdk.Memory] - request.Size[sdk.Memory]
//	}
//
//	func main() {}
//
// It is built with GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared. The
// package also compiles natively, so those functions can be tested as any others.
package sdk

import (
	"errors"
	"math"
	"strconv"

	"github.com/fairground-sim/fairground/core/policy"
)

// These types are a plugin's inputs and answers. Package policy describes each.
type (
	// Resources holds an amount of each of Cluster.Resources.
	Resources = policy.Resources
	// Cluster is the state at the moment of a call.
	Cluster = policy.Cluster
	// Node is one machine.
	Node = policy.Node
	// NodeSet holds node IDs.
	NodeSet = policy.NodeSet
	// Request is what one container needs.
	Request = policy.Request
	// Ask is a Request, together with the app that makes it.
	Ask = policy.Ask
	// Member is a queue or a user.
	Member = policy.Member
	// Answer is what Place or Pick decides.
	Answer = policy.Answer
	// Choice is a node's ID, or an index into the asks.
	Choice = policy.Choice
	// Param is a setting that a scenario may give.
	Param = policy.Param
)

// Every cluster has these indexes in Resources.
const (
	Memory = policy.Memory
	CPU    = policy.CPU
)

// Plugin is a name, and at least one of Score, Place, Pick and Share. The
// functions must not change their arguments, and must copy what they keep.
type Plugin struct {
	Name   string
	Params []Param
	// Start is called once, before any of the others. An error ends the run.
	Start func(cluster *Cluster, params Params) error

	// Score rates a node that can take the request. The highest wins, and the lowest ID breaks a tie.
	// Filter rules nodes out first; if it leaves none, the container waits.
	// Both must depend on their arguments alone, as their answers are kept until the node changes.
	Score  func(request *Request, node *Node) float64
	Filter func(request *Request, node *Node) bool
	// Place replaces Score where a choice depends on the app, the time or other nodes.
	Place func(cluster *Cluster, ask *Ask, legal NodeSet) Answer
	// Pick chooses what runs on a node. Under YARN it is called instead of Score and Place.
	Pick func(cluster *Cluster, node *Node, asks []Ask) Answer

	// Share returns a share for each child. They add up to no more than the parent's.
	Share func(parent *Parent, children []Member) []Resources
	// IntervalMs is how often Share is called. Zero means each second.
	IntervalMs int64
}

// Parent is a member whose share is being divided.
type Parent struct {
	*Member
	Share   Resources
	Cluster *Cluster
}

// Params holds the value of each of a plugin's parameters.
type Params map[string]string

// Float reads a parameter that must be a number from least to most.
func (p Params) Float(name string, least, most float64) (float64, error) {
	v, err := strconv.ParseFloat(p[name], 64)
	if err != nil || math.IsNaN(v) || v < least || v > most {
		number := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
		return 0, errors.New("the parameter " + name + " must be a number from " + number(least) + " to " + number(most) + ", not " + strconv.Quote(p[name]))
	}
	return v, nil
}

// Open returns the plugin's policies, to be called natively: by a test, or by a
// core.Engine. Parameters that are not given take their defaults.
func (p Plugin) Open(given map[string]string) *policy.Plugin {
	running := &running{Plugin: p, params: Params{}}
	for _, param := range p.Params {
		if running.params[param.Name] = param.Default; given[param.Name] != "" {
			running.params[param.Name] = given[param.Name]
		}
	}
	opened := &policy.Plugin{Name: p.Name, Params: running.params, Takes: p.Params, IntervalMs: p.IntervalMs}
	if opened.IntervalMs == 0 {
		opened.IntervalMs = 1000
	}
	if p.Score != nil || p.Filter != nil || p.Place != nil {
		opened.Placement = running
	}
	if p.Pick != nil {
		opened.Pick = running
	}
	if p.Share != nil {
		opened.Share = running
	}
	return opened
}

// running implements the three policies with a Plugin's functions.
type running struct {
	Plugin
	params  Params
	started bool
	scores  scoreCache
}

func (r *running) start(cluster *Cluster) error {
	if r.started || r.Start == nil {
		return nil
	}
	r.started = true
	return r.Start(cluster, r.params)
}

func (r *running) Place(cluster *Cluster, ask *Ask, legal NodeSet, count int) (Answer, error) {
	if err := r.start(cluster); err != nil {
		return Answer{}, err
	}
	if r.Plugin.Place != nil {
		return r.Plugin.Place(cluster, ask, legal), nil
	}
	return r.scores.place(&r.Plugin, cluster, &ask.Request, legal, count)
}

func (r *running) Pick(cluster *Cluster, node *Node, asks []Ask) (Answer, error) {
	if err := r.start(cluster); err != nil {
		return Answer{}, err
	}
	return r.Plugin.Pick(cluster, node, asks), nil
}

// Share divides each parent's share in turn, from the roots down.
func (r *running) Share(cluster *Cluster, members []Member) ([]Resources, error) {
	if err := r.start(cluster); err != nil {
		return nil, err
	}
	shares, families := make([]Resources, len(members)), make([][]int, len(members))
	for i := range members {
		if parent := members[i].Parent; parent >= 0 {
			families[parent] = append(families[parent], i)
		} else {
			shares[i] = members[i].Max
		}
	}
	var children []Member
	for parent, family := range families {
		if len(family) == 0 {
			continue
		}
		children = children[:0]
		for _, i := range family {
			children = append(children, members[i])
		}
		given := r.Plugin.Share(&Parent{&members[parent], shares[parent], cluster}, children)
		for n, i := range family {
			if len(given) != len(family) || len(given[n]) != len(cluster.Resources) {
				return nil, errors.New("under " + members[parent].Name + ", Share must give each child an amount of each resource")
			}
			shares[i] = given[n]
		}
	}
	return shares, nil
}

// NoShares returns an empty share for each child, for Share to fill in.
func NoShares(parent *Parent, children []Member) []Resources {
	types := len(parent.Share)
	shares, amounts := make([]Resources, len(children)), make(Resources, len(children)*types)
	for i := range shares {
		shares[i] = amounts[i*types : (i+1)*types : (i+1)*types]
	}
	return shares
}
