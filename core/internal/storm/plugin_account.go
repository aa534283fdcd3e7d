package storm

// Plugins implements diagnosis.Subject.
func (w *subject) Plugins() (lines []string) {
	r, t := w.run, w.topology()
	if t == nil {
		return nil
	}
	if r.steered() {
		lines = append(lines, r.plugins.Placement.DescribeLatest(t.chosen, "executor"))
	}
	if r.sharing() && r.plugins.users[t.user] != nil {
		share := r.plugins.users[t.user].share
		lines = append(lines, r.plugins.Share.DescribeShare(t.user, &r.plugins.cluster, share, r.forPlugins(r.heldBy(t.user))))
	}
	return lines
}
