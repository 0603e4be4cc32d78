package main

import (
	"encoding/json"
	"math"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/metric"
)

// A statsTable is a result of the stats command. Its cells are strings, ints and float64s.
type statsTable struct {
	columns   []string
	rows      int
	row       func(i int) []any
	object    jsonObject // if set, the JSON form; otherwise that is a list of rows
	estimated bool
}

func tableOf[T any](rows []T, columns string, cells func(i int, row T) []any) statsTable {
	return statsTable{columns: strings.Fields(columns), rows: len(rows), row: func(i int) []any { return cells(i, rows[i]) }}
}

func summaryTable(summary *metric.Summary) statsTable {
	measures := summary.Measures()
	table := tableOf(measures, "measure value std_error", func(_ int, m metric.Measure) []any { return []any{m.Name, m.Value, m.StdErr} })
	table.estimated = summary.Estimated
	for _, m := range measures {
		if table.object = append(table.object, jsonField{m.Name, m.Value}); m.StdErr > 0 {
			table.object = append(table.object, jsonField{m.Name + "_std_error", m.StdErr})
		}
	}
	return table
}

func nodeTable(g *bigraph.Graph, side bigraph.Side, clustering []float64) statsTable {
	components := g.Components() // of g itself, so that both sides' tables number them alike
	component := [][]int32{bigraph.Top: components.Top, bigraph.Bottom: components.Bottom}[side]
	g = g.From(side)
	names := g.TopNames()
	columns := "name degree clustering component"
	if names.Labeled() {
		columns += " label"
	}
	return tableOf(clustering, columns, func(node int, c float64) []any {
		return []any{names.Name(node), g.Degree(node), c, int(component[node]), names.Label(node)}
	})
}

func (c *statsCommand) distribution(d metric.Distribution, value, count string) statsTable {
	table := tableOf(d, value+" share "+count+" std_error", func(_ int, f metric.Frequency) []any {
		return []any{f.Value, f.Share, int(f.Count), f.StdErr}
	})
	if c.LogBins {
		table = tableOf(d.LogBinned(), value+" share "+count, pointCells)
	}
	table.estimated = d.Estimated()
	return table
}

func (c *statsCommand) curve(curve metric.Curve, mean string) statsTable {
	if c.LogBins {
		curve = curve.LogBinned()
	}
	return tableOf(curve, "degree "+mean+" nodes", pointCells)
}

func pointCells(_ int, p metric.Point) []any { return []any{p.X, p.Y, int(p.Count)} }

func (s statsTable) fill(t *graphio.Table) error {
	for i := range s.rows {
		for _, cell := range s.row(i)[:len(s.columns)] {
			switch cell := cell.(type) {
			case string:
				t.Text(cell)
			case int:
				t.Int(cell)
			case float64:
				t.Float(cell)
			}
		}
		if err := t.End(); err != nil {
			return err
		}
	}
	return nil
}

func (s statsTable) MarshalJSON() ([]byte, error) {
	if s.object != nil {
		return json.Marshal(s.object)
	}
	rows := make([]jsonObject, s.rows)
	for i := range rows {
		for column, cell := range s.row(i)[:len(s.columns)] {
			rows[i] = append(rows[i], jsonField{s.columns[column], cell})
		}
	}
	return json.Marshal(rows)
}

// A jsonObject keeps its keys in order, and has null for a number that JSON lacks.
type jsonObject []jsonField

type jsonField struct {
	key   string
	value any
}

func (o jsonObject) MarshalJSON() ([]byte, error) {
	fields := make([]string, len(o))
	for i, field := range o {
		if x, ok := field.value.(float64); ok && (math.IsNaN(x) || math.IsInf(x, 0)) {
			field.value = nil
		}
		value, err := json.Marshal(field.value)
		if err != nil {
			return nil, err
		}
		fields[i] = `"` + field.key + `":` + string(value)
	}
	return []byte("{" + strings.Join(fields, ",") + "}"), nil
}
