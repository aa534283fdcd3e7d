package storm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/report"
)

// verdict is Storm's status for a topology and, unless it is scheduled, the reason.
type verdict struct {
	status     string
	reason     report.Reason
	shortfalls []report.Shortfall
}

func because(code report.ReasonCode, format string, args ...any) verdict {
	return verdict{reason: report.Reason{Code: code, Message: fmt.Sprintf(format, args...)}}
}

func (v *verdict) short(what string, needed, available float64, node string) {
	v.shortfalls = append(v.shortfalls, report.Shortfall{
		Resource: what, Needed: tidy(needed), Available: tidy(available), Short: tidy(needed - available), Node: node,
	})
}

func (v *verdict) addEvictions(victims int) {
	if victims == 0 {
		v.reason.Message += ". No running topology ranks below it, so it can evict none"
	} else {
		v.reason.Message += ". That is after evicting all that ranks below it (" + counted(victims, "topology", "topologies") + "), so Storm evicts nothing"
	}
}

// blacklisted lists the supervisors that are in the cluster, and take no new worker.
func (r *Run) blacklisted() (nodes []*node) {
	for _, n := range r.nodes {
		if n.present && n.blacklisted {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (r *Run) addBlacklist(v *verdict) {
	barred, all := len(r.blacklisted()), len(r.currentLayout().present)
	switch {
	case barred == 0 || strings.Contains(v.reason.Message, "blacklisted"):
	case barred == 1:
		v.reason.Message += fmt.Sprintf(". 1 of %s is blacklisted", counted(all, "supervisor", "supervisors"))
	default:
		v.reason.Message += fmt.Sprintf(". %d of %d supervisors are blacklisted", barred, all)
	}
}

// clusterShort explains why Storm makes no search.
func (p *Plan) clusterShort(short []miss) (v verdict) {
	// The reason's code is that of the resource of which the smallest part is there.
	slices.SortStableFunc(short, func(a, b miss) int { return cmp.Compare(a.have/a.need, b.have/b.need) })
	var parts []string
	for _, m := range short {
		parts = append(parts, fmt.Sprintf("%s and the cluster has %s for it, which is %s short", p.amountOf(m.kind, m.need), bareAmount(m.kind, m.have), bareAmount(m.kind, m.need-m.have)))
		v.short(p.kindName(m.kind), m.need, m.have, "")
	}
	v.reason = report.Reason{Code: kindCode(short[0].kind), Message: "it needs " + strings.Join(parts, "; it needs ")}
	return v
}

// searchLimitKey names the lower of the two limits.
func (p *Plan) searchLimitKey(t *topology) string {
	if t.maxStates == p.maxStates {
		return "resource.aware.scheduler.constraint.max.state.search"
	}
	return "topology.ras.constraint.max.state.search"
}

func (p *Plan) lackName(m miss) string {
	switch m.lack {
	case lackOfGeneric, lackOfRoom:
		return p.kindName(m.kind)
	case lackOfSlots:
		return "slots"
	case lackOfHeap:
		return "heap"
	default:
		return "a constraint"
	}
}

// kindName names one of a room's amounts.
func (p *Plan) kindName(kind int) string {
	if kind >= firstGeneric {
		return p.generics[kind-firstGeneric]
	}
	return [...]string{memory: "memory", cpu: "cpu"}[kind]
}

func kindCode(kind int) report.ReasonCode {
	return [...]report.ReasonCode{memory: report.OutOfMemory, cpu: report.OutOfCPU, firstGeneric: report.OutOfGeneric}[min(kind, firstGeneric)]
}

func (p *Plan) amountOf(kind int, amount float64) string {
	switch kind {
	case memory:
		return megabytes(amount) + " of memory"
	case cpu:
		return figure(amount) + " CPU points"
	}
	return figure(amount) + " " + p.kindName(kind)
}

// bareAmount is for a resource that has just been named.
func bareAmount(kind int, amount float64) string {
	if kind == memory {
		return megabytes(amount)
	}
	return figure(amount)
}

func megabytes(amount float64) string { return figure(amount) + " MB" }

func figure(amount float64) string {
	text := resource.Grouped(int64(tidy(amount)))
	if _, fraction, found := strings.Cut(strconv.FormatFloat(tidy(amount), 'f', -1, 64), "."); found {
		return text + "." + fraction
	}
	return text
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
