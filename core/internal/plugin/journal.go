package plugin

import (
	"encoding/binary"
	"math"

	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	// maxJournalBytes holds about 25 million placements.
	maxJournalBytes = 256 << 20
	// A report shows a plugin's first lines, and a fault its last.
	firstLines, lastLines = 200, 5
)

// journal holds one hook's answers and log. All copies of a run share it, and only the original run writes to it.
type journal struct {
	at     scenario.Source
	sha256 string
	params map[string]string

	firstLines, lastLines []report.LogLine

	replayable bool
	// bytes has, for each call, its fuel, its number of lines and its answer, as varints.
	bytes []byte
}

// cursor is the position of one copy of a run in the journal.
type cursor struct {
	offset int
	// amounts are the bits of the previous shares. Each share is stored as its XOR with
	// the previous one, which takes one byte if it has not changed.
	amounts []uint64
}

func (j *journal) keepLines(timeMs int64, log []policy.Line) {
	for _, line := range log {
		kept := report.LogLine{TimeMs: timeMs, Level: line.Level, Text: line.Text}
		if len(j.firstLines) < firstLines {
			j.firstLines = append(j.firstLines, kept)
		}
		j.lastLines = append(j.lastLines[max(0, len(j.lastLines)+1-lastLines):], kept)
	}
}

func (j *journal) write(v uint64) { j.bytes = binary.AppendUvarint(j.bytes, v) }

func (j *journal) read(c *cursor) uint64 {
	v, n := binary.Uvarint(j.bytes[c.offset:])
	c.offset += n
	return v
}

func (j *journal) writeAnswer(a *policy.Answer) {
	j.write(uint64(len(a.Choices)))
	for _, choice := range a.Choices {
		j.write(uint64(choice.Index))
		j.write(uint64(math.Float32bits(float32(choice.Score))))
	}
	if len(a.Choices) == 0 {
		j.write(uint64(a.RetryMs))
		j.write(uint64(len(a.Reason)))
		j.bytes = append(j.bytes, a.Reason...)
	}
}

func (j *journal) readAnswer(c *cursor) (a policy.Answer) {
	for range j.read(c) {
		index := int(j.read(c))
		score := math.Float32frombits(uint32(j.read(c)))
		a.Choices = append(a.Choices, policy.Choice{Index: index, Score: float64(score)})
	}
	if len(a.Choices) == 0 {
		a.RetryMs = int64(j.read(c))
		length := int(j.read(c))
		a.Reason = string(j.bytes[c.offset:][:length])
		c.offset += length
	}
	return a
}

func (c *cursor) amount(i int) *uint64 {
	if i == len(c.amounts) {
		c.amounts = append(c.amounts, 0)
	}
	return &c.amounts[i]
}

func (j *journal) writeShares(c *cursor, shares []policy.Resources) {
	i := 0
	for _, share := range shares {
		for _, amount := range share {
			last, bits := c.amount(i), math.Float64bits(amount)
			j.write(*last ^ bits)
			*last = bits
			i++
		}
	}
}

func (j *journal) readShares(c *cursor, members, types int) []policy.Resources {
	shares := make([]policy.Resources, members)
	for m := range shares {
		shares[m] = make(policy.Resources, types)
		for r := range types {
			last := c.amount(m*types + r)
			*last ^= j.read(c)
			shares[m][r] = math.Float64frombits(*last)
		}
	}
	return shares
}
