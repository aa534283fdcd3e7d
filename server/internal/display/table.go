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
	// isNumber aligns the column to the right.
	isNumber bool
	// optional leaves the column out if no row has a value other than zero.
	optional bool
}

func textColumn[T any](title string, cell func(T) string) column[T] {
	return column[T]{title: title, cell: cell}
}

func numberColumn[T any](title string, cell func(T) string) column[T] {
	return column[T]{title: title, cell: cell, isNumber: true}
}

func (c column[T]) omitIfEmpty() column[T] {
	c.optional = true
	return c
}

// sheet is a table whose cells are known, ready for a terminal or for Markdown.
type sheet struct {
	heading string
	titles  []string
	figures []bool
	rows    [][]string
	// hidesTitles leaves out the titles, except in Markdown, whose tables need them.
	hidesTitles bool
	// note is a sentence under the table, or in its place.
	note string
}

func tabulate[T any](heading string, rows []T, columns ...column[T]) sheet {
	s := sheet{heading: heading, rows: make([][]string, len(rows))}
	for _, c := range columns {
		cells := make([]string, len(rows))
		for i, row := range rows {
			cells[i] = c.cell(row)
		}
		if c.optional && !slices.ContainsFunc(cells, func(cell string) bool {
			return cell != "" && cell != "0" && cell != none
		}) {
			continue
		}
		s.titles, s.figures = append(s.titles, c.title), append(s.figures, c.isNumber)
		for i, cell := range cells {
			s.rows[i] = append(s.rows[i], cell)
		}
	}
	return s
}

// grid lays the rows out under the titles, one line each, so that grep and awk can read them.
func (s sheet) grid() string {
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
	for i, title := range s.titles {
		header = append(header, title)
		if s.figures[i] {
			configs = append(configs, table.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
		}
	}
	if s.titles[0] != "" && !s.hidesTitles {
		writer.AppendHeader(header)
	}
	writer.SetColumnConfigs(configs)
	for _, row := range s.rows {
		cells := make(table.Row, len(row))
		for i, cell := range row {
			cells[i] = Text(cell)
		}
		writer.AppendRow(cells)
	}
	return writer.Render() + "\n"
}

// text starts with an empty line, and indents the grid under its heading. It is empty if there is nothing to show.
func (s sheet) text() string {
	var out strings.Builder
	if len(s.rows) > 0 && s.heading == "" {
		out.WriteString(s.grid())
	} else if len(s.rows) > 0 {
		out.WriteString(Text(s.heading) + "\n")
		for line := range strings.Lines(s.grid()) {
			out.WriteString("  " + line)
		}
	}
	if s.note != "" {
		out.WriteString(Text(s.note) + "\n")
	}
	if out.Len() == 0 {
		return ""
	}
	return "\n" + out.String()
}

func grid[T any](rows []T, columns ...column[T]) string { return tabulate("", rows, columns...).grid() }

// section is an indented grid under a heading, or nothing if there are no rows.
func section[T any](heading string, rows []T, columns ...column[T]) string {
	return tabulate(heading, rows, columns...).text()
}
