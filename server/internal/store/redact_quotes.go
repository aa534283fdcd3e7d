package store

import (
	"bytes"
	"context"
	"database/sql"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

var (
	// quotation matches what a message may have copied from a file: a text in double quotes, a name that
	// the YAML or XML library gives in its own way, or a long word with a digit in it.
	quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\B'[^'\s]+'|&[^\s;]+|<[^<>\s]+>|\b\w*(?:[A-Za-z]\d|\d[A-Za-z])\w{6,}|\b\w{6,}\d\w*`)
	// longWord finds the parts of a quotation that a file has too, even if it escapes other characters.
	longWord = regexp.MustCompile(`[\pL\pN]{5,}`)
)

// quoteFilter removes from an earlier release's findings whatever they quote of the text that has been left out.
type quoteFilter struct {
	// changed has the files that lost something, as they were, and kept has all files as they are now.
	changed, kept []scenario.File
	isLeftOut     map[string]bool
}

func newQuoteFilter(before, after []scenario.File) *quoteFilter {
	q := &quoteFilter{kept: after, isLeftOut: map[string]bool{}}
	for i, file := range before {
		if !bytes.Equal(file.Data, after[i].Data) {
			q.changed = append(q.changed, file)
		}
	}
	return q
}

func anyContains(files []scenario.File, text string) bool {
	return slices.ContainsFunc(files, func(f scenario.File) bool {
		return strings.Contains(f.Name, text) || bytes.Contains(f.Data, []byte(text))
	})
}

func (q *quoteFilter) leftOut(text string) bool {
	verdict, known := q.isLeftOut[text]
	if !known {
		verdict = anyContains(q.changed, text) && !anyContains(q.kept, text)
		q.isLeftOut[text] = verdict
	}
	return verdict
}

// message returns a finding's message without its secrets.
func (q *quoteFilter) message(f report.Finding) string {
	// A file that is compressed, or not in UTF-8, cannot be searched. An error may quote any line of it.
	unsearchable := f.Severity == report.Error &&
		slices.ContainsFunc(q.changed, func(file scenario.File) bool { return file.Name == f.File && !utf8.Valid(file.Data) })
	isSecret := func(text string) bool {
		text = strings.TrimRight(text, ".…")
		return q.leftOut(text) || unsearchable && !anyContains(q.kept, text)
	}
	// A quoted line may hold quotes of its own, which were not escaped.
	first, last := strings.Index(f.Message, `"`), strings.LastIndex(f.Message, `"`)
	if first < last && isSecret(f.Message[first+1:last]) {
		return f.Message[:first] + leftOutText + f.Message[last+1:]
	}
	return quotation.ReplaceAllStringFunc(f.Message, func(quoted string) string {
		text, err := strconv.Unquote(quoted)
		if err != nil {
			text = strings.Trim(quoted, `"'&</>`)
		}
		if isSecret(text) || slices.ContainsFunc(longWord.FindAllString(text, -1), q.leftOut) {
			return leftOutText
		}
		return quoted
	})
}

// apply filters the findings of a report, a summary or a problem. All other bytes of the JSON stay as they are.
func (q *quoteFilter) apply(document []byte) ([]byte, error) {
	var parsed struct{ Findings []report.Finding }
	var raw struct {
		Detail   json.RawMessage
		Findings []struct{ Message json.RawMessage }
	}
	if err := json.Unmarshal(document, &parsed); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(document, &raw); err != nil {
		return nil, err
	}
	replace := func(old json.RawMessage, text string) {
		encoded, _ := json.Marshal(text) // a string cannot fail
		document = bytes.ReplaceAll(document, old, encoded)
	}
	// A problem's detail repeats its first error.
	firstError := slices.IndexFunc(parsed.Findings, func(f report.Finding) bool { return f.Severity == report.Error })
	for i, f := range parsed.Findings {
		filtered := q.message(f)
		if filtered == f.Message {
			continue
		}
		f.Message = filtered
		replace(raw.Findings[i].Message, f.Message)
		if i == firstError && raw.Detail != nil {
			replace(raw.Detail, f.String())
		}
	}
	return document, nil
}

// applyToRun filters an evaluation's problem, or its summary and report.
func (q *quoteFilter) applyToRun(ctx context.Context, tx *sql.Tx, id string) error {
	if q.changed == nil {
		return nil
	}
	for _, column := range []struct{ table, key, name string }{{"evaluations", "id", "problem"}, {"results", "evaluation", "summary"}} {
		where := ` WHERE ` + column.key + ` = $1 AND ` + column.name + ` IS NOT NULL`
		text, err := one(ctx, tx, nil, oneColumn[[]byte], `SELECT `+column.name+` FROM `+column.table+where, id)
		if err != nil {
			return err
		} else if text == nil {
			continue
		}
		filtered, err := q.apply(*text)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `UPDATE `+column.table+` SET `+column.name+` = $2`+where, id, string(filtered)); err != nil {
			return err
		}
	}
	return q.applyToReport(ctx, tx, id)
}

func (q *quoteFilter) applyToReport(ctx context.Context, tx *sql.Tx, id string) error {
	text, err := reportOf(ctx, tx, nil, id)
	if text == nil {
		return err
	}
	filtered, err := q.apply(text)
	if err != nil || bytes.Equal(filtered, text) {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE results SET report = $2 WHERE evaluation = $1`, id, compress(filtered))
	return err
}
