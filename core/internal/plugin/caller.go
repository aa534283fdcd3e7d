// Package plugin makes a scheduler's calls to a user's plugins. It validates each
// answer and counts what the calls cost. It also writes the answers to a journal,
// so that a copy of a run can replay them without the plugin.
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
	// fuelPerWork is the fuel that a plugin uses in the time that one heartbeat takes to simulate.
	fuelPerWork = 5000
	// maxReason limits the text of a refusal, in bytes.
	maxReason = 200
)

// Caller makes a run's calls to one hook. A checkpoint's copy of it has no
// plugin, and answers from the journal.
type Caller struct {
	Name, Hook string
	IntervalMs int64

	plugin  *policy.Plugin `checkpoint:"drop"`
	journal *journal       `checkpoint:"share"`
	cursor  cursor

	calls, fuel, lines int64
	// unreportedFuel is the fuel that Work has not yet returned.
	unreportedFuel int64
	// sharedResources has a bit for each resource of which the latest shares gave any to a member.
	sharedResources uint32
}

// NewCaller returns a Caller for a hook that the plugin has. It keeps the
// answers only if it is replayable.
func NewCaller(plugin *policy.Plugin, hook string, at scenario.Source, replayable bool) *Caller {
	c := &Caller{
		Name: plugin.Name, Hook: hook, IntervalMs: plugin.IntervalMs, plugin: plugin,
		journal: &journal{replayable: replayable, at: at, sha256: plugin.SHA256, params: plugin.Params},
	}
	c.collectCosts(0)
	return c
}

// Place asks where the ask's next containers go.
func (c *Caller) Place(cluster *policy.Cluster, ask *policy.Ask, legal policy.NodeSet, count int) (policy.Answer, error) {
	return c.choose(cluster, func() (policy.Answer, error) {
		answer, err := c.plugin.Placement.Place(cluster, ask, legal, count)
		if err != nil {
			return answer, err
		}
		return answer, validateNodes(answer.Choices, cluster, legal, count)
	})
}

// Pick asks which of the asks runs on a node.
func (c *Caller) Pick(cluster *policy.Cluster, node int, asks []policy.Ask) (policy.Answer, error) {
	return c.choose(cluster, func() (policy.Answer, error) {
		answer, err := c.plugin.Pick.Pick(cluster, &cluster.Nodes[node], asks)
		if err != nil {
			return answer, err
		}
		return answer, validatePick(answer.Choices, len(asks))
	})
}

func (c *Caller) choose(cluster *policy.Cluster, ask func() (policy.Answer, error)) (answer policy.Answer, err error) {
	if c.plugin == nil {
		err = c.replay(func() { answer = c.journal.readAnswer(&c.cursor) })
		return answer, c.fault(cluster, err)
	}
	answer, err = ask()
	answer.Reason = strings.ToValidUTF8(answer.Reason[:min(len(answer.Reason), maxReason)], "")
	for i := range answer.Choices {
		// The journal keeps a float32, and a replay must give the same score.
		answer.Choices[i].Score = float64(float32(answer.Choices[i].Score))
	}
	c.record(cluster, func() { c.journal.writeAnswer(&answer) })
	return answer, c.fault(cluster, err)
}

// Share asks for each member's share.
func (c *Caller) Share(cluster *policy.Cluster, members []policy.Member) (shares []policy.Resources, err error) {
	if c.plugin == nil {
		err = c.replay(func() { shares = c.journal.readShares(&c.cursor, len(members), len(cluster.Resources)) })
	} else {
		shares, err = c.plugin.Share.Share(cluster, members)
		if err == nil {
			err = validateShares(shares, cluster, members)
		}
		c.record(cluster, func() { c.journal.writeShares(&c.cursor, shares) })
	}
	if err == nil {
		c.recordSharedResources(members, shares)
	}
	return shares, c.fault(cluster, err)
}

// collectCosts adds up the fuel and the log lines of the plugin since the last call.
func (c *Caller) collectCosts(timeMs int64) (fuel, lines int64) {
	if c.plugin.Spent == nil {
		return 0, 0
	}
	fuel, log := c.plugin.Spent()
	c.journal.keepLines(timeMs, log)
	c.fuel += fuel
	c.unreportedFuel += fuel
	c.lines += int64(len(log))
	return fuel, int64(len(log))
}

// record counts a call, and writes it to the journal if there is room.
func (c *Caller) record(cluster *policy.Cluster, writeAnswer func()) {
	c.calls++
	fuel, lines := c.collectCosts(cluster.TimeMs)
	j := c.journal
	if j.replayable && len(j.bytes) < maxJournalBytes {
		j.write(uint64(fuel))
		j.write(uint64(lines))
		writeAnswer()
		c.cursor.offset = len(j.bytes)
	} else {
		c.cursor.offset = math.MaxInt
	}
}

var errJournalFull = errors.New("the run cannot be replayed this far, because the plugin gave more answers than can be kept")

func (c *Caller) replay(readAnswer func()) error {
	if c.cursor.offset >= len(c.journal.bytes) {
		return errJournalFull
	}
	c.calls++
	c.fuel += int64(c.journal.read(&c.cursor))
	c.lines += int64(c.journal.read(&c.cursor))
	readAnswer()
	return nil
}

// Work returns the cost of the calls since the last Work, in heartbeats. The Caller may be nil.
func (c *Caller) Work() int {
	if c == nil {
		return 0
	}
	work := c.unreportedFuel / fuelPerWork
	c.unreportedFuel %= fuelPerWork
	return int(min(work, math.MaxInt32))
}

// Fault is the error of a call that failed, and so ended the run.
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
