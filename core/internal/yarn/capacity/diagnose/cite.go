package diagnose

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/report"
)

// setting cites a setting of a queue, and returns the property to edit. If shared is true,
// the setting falls back on the scheduler's of the same name.
func (d *diagnoser) setting(q *config.Queue, name, fallback string, userLimit bool) report.Setting {
	keys := []string{d.tree.Key(q, "", name)}
	if userLimit {
		keys = append(keys, config.Prefix+name)
	}
	return d.queueSetting(d.Cite(d.p.Setting(fallback, keys...)), keys[0])
}

// queueSetting returns the queue's own property in place of a shared one, so that a fix changes only that queue.
func (*diagnoser) queueSetting(inForce report.Setting, key string) report.Setting {
	if inForce.Name == key {
		return inForce
	}
	return report.Setting{Name: key, Value: inForce.Value}
}

// citeWritten cites those of the scheduler's properties that are set.
func (d *diagnoser) citeWritten(keys ...string) {
	for _, key := range keys {
		if d.p.Has(key) {
			d.Cite(d.p.Setting("", key))
		}
	}
}

// citePath cites a setting wherever it is written, from the root down to q.
func (d *diagnoser) citePath(q *config.Queue, label, name string) {
	if q != nil {
		d.citePath(q.Parent, label, name)
		d.citeWritten(d.tree.Key(q, label, name))
	}
}

// guarantee adds the step that works out the guarantee of the app's queue.
func (d *diagnoser) guarantee() {
	quota := d.quota(d.conf)
	d.citePath(d.conf, d.label, "capacity")
	d.Stepf("the guarantee of %s = %s", d.conf.Path, d.formatFraction(quota.AbsoluteCapacity, quota.Min))
}

// formatFraction shows an amount as a part of the partition. An amount that does not follow
// from the fraction, such as an absolute capacity, is shown alone.
func (d *diagnoser) formatFraction(fraction float32, amount resource.Vector) string {
	whole := d.sim.Partitions[d.Why.Partition]
	for i := range max(d.Why.Counted, 1) {
		part := float64(float64(fraction) * float64(whole[i]))
		if math.Abs(part-float64(amount[i])) > max(2, float64(whole[i])/1000) {
			return d.Format(amount)
		}
	}
	return textfmt.Percent(fraction) + " of " + d.Format(whole) + " = " + d.Format(amount)
}
