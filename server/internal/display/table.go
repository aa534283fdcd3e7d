package display

import (
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// column is one column of a table whose rows are Ts.
type column[T any] struct {
	title string
	cell  func(T) string
	// figure aligns the column to the right.
	figure bool
	// optional leaves the column out if no row has a value other than zero.
	optional bool
}

func words[T any](title string, cell func(T) string) column[T] {
	return column[T]{title: title, cell: cell}
}

func figure[T any](title string, cell func(T) string) column[T] {
	return column[T]{title: title, cell: cell, figure: true}
}

func (c column[T]) ifAny() column[T] {
	c.optional = true
	return c
}

// grid lays rows out under the columns' titles, one line each, so that grep and awk can read them.
func grid[T any](rows []T, columns ...column[T]) string {
	columns = slices.DeleteFunc(columns, func(c column[T]) bool {
		return c.optional && !slices.ContainsFunc(rows, func(row T) bool {
			cell := c.cell(row)
			return cell != "" && cell != "0" && cell != none
		})
	})
	writer := table.NewWriter()
	style := table.StyleDefault
	style.Options = table.Options{SeparateColumns: true}
	style.Box.PaddingLeft, style.Box.PaddingRight, style.Box.MiddleVertical = "", "", "  "
	writer.SetStyle(style)
	writer.SuppressTrailingSpaces()

	var (
		header  table.Row
		configs []table.ColumnConfig
	)
	for i, c := range columns {
		header = append(header, c.title)
		if c.figure {
			configs = append(configs, table.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
		}
	}
	if columns[0].title != "" {
		writer.AppendHeader(header)
	}
	writer.SetColumnConfigs(configs)
	for _, row := range rows {
		cells := make(table.Row, len(columns))
		for i, c := range columns {
			cells[i] = Text(c.cell(row))
		}
		writer.AppendRow(cells)
	}
	return writer.Render() + "\n"
}

// section is an indented grid under a heading, or nothing if there are no rows.
func section[T any](heading string, rows []T, columns ...column[T]) string {
	if len(rows) == 0 {
		return ""
	}
	out := strings.Builder{}
	out.WriteString("\n" + Text(heading) + "\n")
	for line := range strings.Lines(grid(rows, columns...)) {
		out.WriteString("  " + line)
	}
	return out.String()
}
