package main

import (
	"context"
	"encoding/json"
	"math"
	"strings"

	"github.com/twomode-go/twomode/pkg/graphio"
)

// A resultTable is a result that can be written as a table or as JSON. Its cells are strings, ints and float64s.
type resultTable struct {
	columns   []string
	rows      int
	row       func(i int) []any
	object    jsonObject // if set, the JSON form; otherwise that is a list of rows
	estimated bool
}

func tableOf[T any](rows []T, columns string, cells func(i int, row T) []any) resultTable {
	row := func(i int) []any { return cells(i, rows[i]) }
	return resultTable{columns: strings.Fields(columns), rows: len(rows), row: row}
}

// result writes a table, or JSON if the --json flag or the output's name asks for it.
func (out outputFlags) result(ctx context.Context, con *console, jsonFlag bool, result resultTable) error {
	if out.wantsJSON(jsonFlag) {
		return out.json(con, result)
	}
	return out.table(ctx, con, result.columns, result.fill)
}

func (s resultTable) fill(t *graphio.Table) error {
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

func (s resultTable) MarshalJSON() ([]byte, error) {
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
