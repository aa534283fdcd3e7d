package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"io"
	"sync"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/sweep"
)

// Report is a report's JSON, kept as the build that made it wrote it.
type Report []byte

func (r Report) MarshalJSON() ([]byte, error) { return r, nil }

func (r *Report) UnmarshalJSON(text []byte) error {
	*r = bytes.Clone(text)
	return nil
}

// Report returns the report of an evaluation that is done.
func (s *Store) Report(ctx context.Context, id string) (Report, error) {
	return reportOf(ctx, s.reader, problem.NotFound("evaluation", id), id)
}

// reportOf returns nil, and absent as its error, if the evaluation has no report.
func reportOf(ctx context.Context, on session, absent error, id string) (Report, error) {
	packed, err := one(ctx, on, absent, oneColumn[[]byte], `SELECT report FROM results WHERE evaluation = $1`, id)
	if packed == nil {
		return nil, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(*packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacked)
}

// identical finds an evaluation of the same input whose result came from a build. It returns nil if there is none.
func identical(ctx context.Context, on session, in *Input, build string) (id *string, err error) {
	return one(ctx, on, nil, oneColumn[string], `SELECT id FROM evaluations JOIN results ON evaluation = id
		WHERE input_hash = $1 AND state = 'done' AND build = $2 LIMIT 1`, in.hash(), build)
}

// CachedReport returns the report that a build has stored for an input, or nil.
func (s *Store) CachedReport(ctx context.Context, input core.Input, build string) (Report, error) {
	// Redaction costs as much as reading the files, so it is skipped if no result has the same names and options.
	outline := new(newBlobs().addInput(input)).outline()
	similar, err := one(ctx, s.reader, nil, oneColumn[int], `SELECT 1 FROM evaluations JOIN results ON evaluation = id
		WHERE input_hash > $1 AND input_hash < $2 AND build = $3 LIMIT 1`, outline, outline+"g", build)
	if similar == nil {
		return nil, err
	}
	r, err := s.options.Redact.inputs(ctx, []core.Input{input})
	if err != nil {
		return nil, err
	}
	id, err := identical(ctx, s.reader, new(newBlobs().addInput(r.inputs[0])), build)
	if id == nil {
		return nil, err
	}
	return s.Report(ctx, *id)
}

// end gives an evaluation its final state. Only the first call succeeds,
// so a job that is delivered twice still has one result.
func end(ctx context.Context, on session, id string, state State, cached bool, failure *problem.Problem) (bool, error) {
	var text any
	if failure != nil {
		text = asJSON{failure}
	}
	return changes(ctx, on, `UPDATE evaluations SET state = $2, cached = $3, problem = $4, finished = $5, progress = NULL
		WHERE id = $1 AND `+unfinished, id, state, cached, text, now())
}

// Fail ends an evaluation with a problem.
func (s *Store) Fail(ctx context.Context, id string, failure *problem.Problem) error {
	_, err := end(ctx, s.writer, id, Failed, false, failure)
	return err
}

// compressors are reused, because each has a megabyte of tables, which is more than most reports.
var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func compress(text []byte) []byte {
	var compressed bytes.Buffer
	writer := compressors.Get().(*gzip.Writer)
	defer compressors.Put(writer)
	writer.Reset(&compressed)
	// Writing to a Buffer cannot fail.
	_, _ = writer.Write(text)
	_ = writer.Close()
	return compressed.Bytes()
}

// Finish ends an evaluation with a report that a build gave.
func (s *Store) Finish(ctx context.Context, id, build string, r *report.Report) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	compressed := compress(append(text, '\n'))
	summary := sweep.Summarize(r)
	return s.add(ctx, func(tx *sql.Tx) error {
		first, err := end(ctx, tx, id, Done, false, nil)
		if first {
			_, err = tx.ExecContext(ctx, `INSERT INTO results (evaluation, build, digest, passed, summary, report) VALUES ($1, $2, $3, $4, $5, $6)`,
				id, build, r.Digest, r.Passed, asJSON{summary}, compressed)
		}
		return err
	})
}

var errSourceGone = errors.New("the result to copy has been deleted")

// copyResult fails if from has been deleted since it was found, unless blobsLock is held.
func copyResult(ctx context.Context, tx *sql.Tx, from, to string) error {
	copied, err := changes(ctx, tx, `INSERT INTO results (evaluation, build, digest, passed, summary, report)
		SELECT $2, build, digest, passed, summary, report FROM results WHERE evaluation = $1`, from, to)
	if err == nil && !copied {
		return errSourceGone
	}
	return err
}

// FinishAsBefore ends an evaluation with the result of an identical one, if a build has stored any.
func (s *Store) FinishAsBefore(ctx context.Context, id, build string, in *Input) (found bool, err error) {
	from, err := identical(ctx, s.reader, in, build)
	if from == nil {
		return false, err
	}
	return true, s.add(ctx, func(tx *sql.Tx) error {
		if first, err := end(ctx, tx, id, Done, true, nil); !first {
			return err
		}
		return copyResult(ctx, tx, *from, id)
	})
}
