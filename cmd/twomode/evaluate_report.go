package main

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// report writes a row for each result. In JSON, the first is also the top level.
func (c *evaluateCommand) report(ctx context.Context, con *console, results []eval.Result, splits int) error {
	const fiveDecimals = 1e5
	var columns []string
	records := make([]map[string]any, len(results))
	for i, r := range results {
		records[i] = map[string]any{"method": r.Method, "protocol": r.Protocol, "splits": splits}
		c.eachFigure(r, splits, func(key string, value float64) {
			if !slices.Contains(columns, key) {
				columns = append(columns, key)
			}
			records[i][key] = value
			if r.Skipped() {
				records[i][key] = nil
			}
		})
	}
	if c.wantsJSON(c.JSON) {
		first := maps.Clone(records[0])
		first["results"] = records
		return c.json(con, first)
	}
	return c.table(ctx, con, append([]string{"method", "protocol"}, columns...), func(t *graphio.Table) error {
		for i, r := range results {
			t.Text(r.Method).Text(string(r.Protocol))
			for _, column := range columns {
				value, measured := records[i][column].(float64)
				if !measured {
					value = math.NaN()
				}
				t.Float(math.Round(value*fiveDecimals) / fiveDecimals)
			}
			if err := t.End(); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *evaluateCommand) eachFigure(r eval.Result, splits int, add func(key string, value float64)) {
	for _, metric := range r.Protocol.Metrics() {
		add(string(metric), r.Mean.Get(metric))
		if splits > 1 {
			add(string(metric)+"_sd", r.Spread.Get(metric))
		}
	}
	if r.Protocol.Ranks() {
		add("n", float64(r.N))
		add("users", float64(r.Mean.Users))
	} else {
		add("pairs", float64(r.Mean.Pairs))
	}
	if c.Timing {
		add("cpu_seconds", r.CPUSeconds)
	}
}
