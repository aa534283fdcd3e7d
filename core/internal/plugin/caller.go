// Package plugin stands between a scheduler and a user's policies. It checks each
// answer, counts what the calls cost, and logs the answers, so that a copy of a
// run replays without the plugin.
package plugin

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// The hooks.
const (
	Place = "place"
	Pick  = "pick"
	Share = "share"
)

const (
	// fuelPerWork is what a plugin spends in the time of one heartbeat.
	fuelPerWork = 5000
	// maxReason bounds the text of a refusal, in bytes.
	maxReason = 200
)

// Caller makes a run's calls to one hook. A checkpoint's copy of it has no
// plugin, and answers from the journal.
type Caller struct {
	Name, Hook string
	IntervalMs int64

	live    *policy.Plugin `checkpoint:"drop"`
	journal *journal       `checkpoint:"share"`
	cursor  cursor

	calls, fuel, lines int64
	// unpaid is the fuel that Work has not yet reported.
	unpaid int64
	// given has a bit for each resource of which the latest shares hand out any.
	given uint32
}

// NewCaller returns a Caller for a hook that the plugin has. Unless it is
// replayable, it keeps no answers.
func NewCaller(plugin *policy.Plugin, hook string, at scenario.Source, replayable bool) *Caller {
	c := &Caller{
		Name: plugin.Name, Hook: hook, IntervalMs: plugin.IntervalMs, live: plugin,
		journal: &journal{keeps: replayable, at: at, sha256: plugin.SHA256, params: plugin.Params},
	}
	c.settle(0)
	return c
}

// Place asks where the ask's next containers go.
func (c *Caller) Place(cluster *policy.Cluster, ask *policy.Ask, legal policy.NodeSet, count int) (policy.Answer, error) {
	return c.choose(cluster, func() (policy.Answer, error) {
		answer, err := c.live.Placement.Place(cluster, ask, legal, count)
		if err != nil {
			return answer, err
		}
		return answer, checkNodes(answer.Choices, cluster, legal, count)
	})
}

// Pick asks which of the asks runs on a node.
func (c *Caller) Pick(cluster *policy.Cluster, node int, asks []policy.Ask) (policy.Answer, error) {
	return c.choose(cluster, func() (policy.Answer, error) {
		answer, err := c.live.Pick.Pick(cluster, &cluster.Nodes[node], asks)
		if err != nil {
			return answer, err
		}
		return answer, checkPick(answer.Choices, len(asks))
	})
}

func (c *Caller) choose(cluster *policy.Cluster, ask func() (policy.Answer, error)) (answer policy.Answer, err error) {
	if c.live == nil {
		err = c.replay(func() { answer = c.journal.readAnswer(&c.cursor) })
		return answer, c.fault(cluster, err)
	}
	answer, err = ask()
	answer.Reason = strings.ToValidUTF8(answer.Reason[:min(len(answer.Reason), maxReason)], "")
	for i := range answer.Choices {
		// Rounded as the journal keeps it, so that a replay says the same.
		answer.Choices[i].Score = float64(float32(answer.Choices[i].Score))
	}
	c.record(cluster, func() { c.journal.writeAnswer(&answer) })
	return answer, c.fault(cluster, err)
}

// Share asks for each member's share.
func (c *Caller) Share(cluster *policy.Cluster, members []policy.Member) (shares []policy.Resources, err error) {
	if c.live == nil {
		err = c.replay(func() { shares = c.journal.readShares(&c.cursor, len(members), len(cluster.Resources)) })
	} else {
		if shares, err = c.live.Share.Share(cluster, members); err == nil {
			err = checkShares(shares, cluster, members)
		}
		c.record(cluster, func() { c.journal.writeShares(&c.cursor, shares) })
	}
	if err == nil {
		c.noteGiven(members, shares)
	}
	return shares, c.fault(cluster, err)
}

// settle takes over what the plugin has spent and logged.
func (c *Caller) settle(timeMs int64) (fuel, lines int64) {
	if c.live.Spent == nil {
		return 0, 0
	}
	fuel, log := c.live.Spent()
	c.journal.keepLines(timeMs, log)
	c.fuel, c.unpaid, c.lines = c.fuel+fuel, c.unpaid+fuel, c.lines+int64(len(log))
	return fuel, int64(len(log))
}

func (c *Caller) record(cluster *policy.Cluster, writeAnswer func()) {
	c.calls++
	fuel, lines := c.settle(cluster.TimeMs)
	if j := c.journal; j.keeps && len(j.bytes) < maxJournalBytes {
		j.write(uint64(fuel))
		j.write(uint64(lines))
		writeAnswer()
		c.cursor.offset = len(j.bytes)
	} else {
		c.cursor.offset = math.MaxInt
	}
}

var errForgotten = errors.New("the run cannot be replayed this far, as it has too many answers to keep")

func (c *Caller) replay(readAnswer func()) error {
	if c.cursor.offset >= len(c.journal.bytes) {
		return errForgotten
	}
	c.calls++
	c.fuel += int64(c.journal.read(&c.cursor))
	c.lines += int64(c.journal.read(&c.cursor))
	readAnswer()
	return nil
}

// Work says how many heartbeats the calls since it was last asked were worth. c may be nil.
func (c *Caller) Work() int {
	if c == nil {
		return 0
	}
	work := c.unpaid / fuelPerWork
	c.unpaid %= fuelPerWork
	return int(min(work, math.MaxInt32))
}

// Fault is a call that ended the run.
type Fault struct {
	At      scenario.Source
	Message string
	// LastLines is what the plugin logged last.
	LastLines []report.LogLine
}

func (f *Fault) Error() string { return f.Message }

func (c *Caller) fault(cluster *policy.Cluster, cause error) error {
	if cause == nil {
		return nil
	}
	return &Fault{
		At: c.journal.at, LastLines: c.journal.lastLines,
		Message: fmt.Sprintf("plugin %s failed in %s at %v: %v", c.Name, c.Hook, scenario.Duration(cluster.TimeMs), cause),
	}
}
