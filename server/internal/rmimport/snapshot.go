package rmimport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	// checkedVersion is the Hadoop that the oracle runs.
	checkedVersion = "3.4.2"
	api            = "ws/v1/cluster/"

	siteFile      = "yarn-site.xml"
	capacityFile  = "capacity-scheduler.xml"
	schedulerFile = "scheduler.json"
	nodesFile     = "nodes.json"
	clusterFile   = "cluster.yaml"
	appsFile      = "apps.json"
	// ScenarioFile is the one to run. It is the user's to change, and is never replaced.
	ScenarioFile = "scenario.yaml"
)

// Snapshot holds what one import has fetched.
type Snapshot struct {
	Warnings []string

	scheduler string
	// files describe the cluster, each overriding those before it.
	files  []scenario.File
	labels map[string]scenario.Label
	apps   []app
}

// Fetch asks for everything before anything is saved.
func (c *Client) Fetch(ctx context.Context) (*Snapshot, error) {
	s := &Snapshot{}
	for _, step := range []func(context.Context, *Client) error{s.checkVersion, s.fetchNodes, s.fetchLabels, s.fetchConfig, s.fetchApps} {
		if err := step(ctx, c); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Snapshot) warnf(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

func (s *Snapshot) checkVersion(ctx context.Context, c *Client) error {
	var answer struct {
		ClusterInfo struct{ HadoopVersion, HAState string }
	}
	_, err := c.get(ctx, api+"info", nil, &answer)
	switch info := answer.ClusterInfo; {
	case err != nil:
		return err
	case info.HadoopVersion == "":
		return errors.New("this server reports no Hadoop version, so it is not a ResourceManager")
	case info.HAState != "" && info.HAState != "ACTIVE":
		return fmt.Errorf("this ResourceManager is %.40q; import from the active one", info.HAState)
	case info.HadoopVersion != checkedVersion:
		s.warnf("the cluster runs Hadoop %.40q, and Fairground is checked against %s; its scheduler may decide otherwise", info.HadoopVersion, checkedVersion)
	}
	return nil
}

// indented keeps what Fairground reads of a reply, and lays that out for people to read.
func indented(name string, text []byte) scenario.File {
	kept, _ := core.Redact([]scenario.File{{Name: name, Data: text}})
	if !json.Valid(kept[0].Data) {
		// The reply cannot be read, and this copy says why.
		return kept[0]
	}
	var out bytes.Buffer
	_ = json.Indent(&out, bytes.TrimSpace(kept[0].Data), "", " ") // the text is valid
	return scenario.File{Name: name, Data: append(out.Bytes(), '\n')}
}

func (s *Snapshot) fetchNodes(ctx context.Context, c *Client) error {
	text, err := c.get(ctx, api+"nodes", nil, &struct{}{})
	s.files = append(s.files, indented(nodesFile, text))
	return err
}

func (s *Snapshot) fetchLabels(ctx context.Context, c *Client) error {
	var answer struct {
		NodeLabelInfo list[struct {
			Name string
			// Exclusivity is quoted in some releases.
			Exclusivity any
		}]
	}
	_, err := c.getIfOffered(ctx, api+"get-node-labels", nil, &answer)
	s.labels = map[string]scenario.Label{}
	for _, label := range answer.NodeLabelInfo {
		s.labels[label.Name] = scenario.Label{Exclusive: new(fmt.Sprint(label.Exclusivity) != "false")}
	}
	return err
}

func (s *Snapshot) fetchApps(ctx context.Context, c *Client) error {
	var answer appList
	_, err := c.get(ctx, api+"apps", url.Values{"deSelects": {"resourceRequests"}}, &answer)
	s.apps = answer.Apps.App
	return err
}

func (s *Snapshot) fetchConfig(ctx context.Context, c *Client) error {
	var (
		state struct {
			Scheduler struct{ SchedulerInfo struct{ Type string } }
		}
		atStart struct{ Properties list[property] }
	)
	text, err := c.get(ctx, api+"scheduler", nil, &state)
	if err != nil {
		return err
	}
	kind := state.Scheduler.SchedulerInfo.Type
	if s.scheduler = map[string]string{"capacityScheduler": scenario.Capacity, "fairScheduler": scenario.Fair}[kind]; s.scheduler == "" {
		return fmt.Errorf("the cluster's scheduler is %.40q; Fairground has twins of the CapacityScheduler and the FairScheduler", kind)
	}
	if conf, err := c.getIfOffered(ctx, "conf", url.Values{"format": {"json"}}, &atStart); err != nil {
		return err
	} else if conf == nil {
		s.warnf("/conf is not open to you, so Hadoop's defaults are used for yarn-site.xml; add the cluster's own to %s", ScenarioFile)
	}
	queues, site := splitByPrefix(capacityPrefix, keepScheduling(atStart.Properties))
	s.files = append(s.files, scenario.File{Name: siteFile, Data: hadoopXML(site)})
	if s.scheduler == scenario.Capacity {
		return s.chooseQueues(ctx, c, queues, indented(schedulerFile, text))
	}
	s.files = append(s.files, indented(schedulerFile, text))
	return nil
}

// chooseQueues prefers properties to the scheduler's state, which has less detail. However,
// /conf has the properties with which the ResourceManager started, and ignores later refreshes.
func (s *Snapshot) chooseQueues(ctx context.Context, c *Client, atStart []property, state scenario.File) error {
	var stored struct{ Property list[property] }
	if _, err := c.getIfOffered(ctx, api+"scheduler-conf", nil, &stored); err != nil {
		return err
	}
	if current, _ := splitByPrefix(capacityPrefix, keepScheduling(stored.Property)); current != nil {
		s.files = append(s.files, scenario.File{Name: capacityFile, Data: hadoopXML(current)})
		return nil
	}
	ofQueues, general := splitByPrefix(capacityPrefix+"root.", atStart)
	fromConf := append(slices.Clone(s.files), scenario.File{Name: capacityFile, Data: hadoopXML(atStart)})
	s.files = append(s.files, scenario.File{Name: capacityFile, Data: hadoopXML(general)}, state)
	if ofQueues == nil {
		return nil
	}
	if told := s.allowances(ctx, fromConf); told != nil && reflect.DeepEqual(told, s.allowances(ctx, append(slices.Clone(fromConf), state))) {
		s.files = fromConf
	} else {
		s.warnf("the queues are no longer as /conf has them from the ResourceManager's start, so they are taken from /scheduler, which has less detail; "+
			"add the cluster's own capacity-scheduler.xml to %s in place of that", ScenarioFile)
	}
	return ctx.Err()
}

// allowances is nil if the scheduler would refuse the files.
func (s *Snapshot) allowances(ctx context.Context, files []scenario.File) []report.Allowance {
	verdict, err := core.Check(ctx, core.NewEngine(core.Host{}), core.CheckRequest{Input: core.Input{Files: append(slices.Clone(files), s.cluster(files))}})
	if err != nil {
		return nil
	}
	return verdict.Queues
}

// cluster is the scenario that names the other files.
func (s *Snapshot) cluster(files []scenario.File) scenario.File {
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	labels, _ := json.Marshal(s.labels) // plain fields cannot fail
	return scenario.File{Name: clusterFile, Data: fmt.Appendf(nil, "# %s\nversion: %d\nscheduler: %s\nfiles: [%s]\nlabels: %s\n",
		writtenNote, scenario.Version, s.scheduler, strings.Join(names, ", "), labels)}
}
