package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/recommend"
)

type entryWriter = func(recommend.Recommendation) error

// writeLists writes top, bottom and score, and then the labels and reasons that there are.
func (c *recommendCommand) writeLists(ctx context.Context, con *console, g *bigraph.Graph, anyPopular bool,
	each func(entryWriter) error,
) error {
	if c.wantsJSON(c.JSON) {
		return c.write(con, func(w io.Writer, _ graphio.Format) error { return writeEntries(w, g, each) })
	}
	columns := []string{"top", "bottom", "score"}
	var extras []func(recommend.Recommendation) string
	addIf := func(wanted bool, column string, cell func(recommend.Recommendation) string) {
		if wanted {
			columns, extras = append(columns, column), append(extras, cell)
		}
	}
	addIf(g.TopNames().Labeled(), "top_label", func(r recommend.Recommendation) string { return r.Top.Label })
	addIf(g.BottomNames().Labeled(), "bottom_label", func(r recommend.Recommendation) string { return r.Bottom.Label })
	addIf(c.Reasons > 0 || anyPopular, "because", because)
	return c.table(ctx, con, columns, func(t *graphio.Table) error {
		return each(func(entry recommend.Recommendation) error {
			t.Text(entry.Top.Name).Text(entry.Bottom.Name).Float32(entry.Score)
			for _, cell := range extras {
				t.Text(cell(entry))
			}
			return t.End()
		})
	})
}

func because(entry recommend.Recommendation) string {
	if entry.Popular {
		return "popularity, for want of a history"
	}
	labels := make([]string, len(entry.Because))
	for i, reason := range entry.Because {
		labels[i] = reason.Label
	}
	return strings.Join(labels, "; ")
}

// A jsonEntry has the columns of the table, with the reasons as a list of names.
type jsonEntry struct {
	Top         string   `json:"top"`
	Bottom      string   `json:"bottom"`
	Score       float32  `json:"score"`
	TopLabel    string   `json:"top_label,omitempty"`
	BottomLabel string   `json:"bottom_label,omitempty"`
	Because     []string `json:"because,omitempty"`
	Popular     bool     `json:"popular,omitempty"`
}

// writeEntries writes a JSON array, an entry a line, without holding them all.
func writeEntries(w io.Writer, g *bigraph.Graph, each func(entryWriter) error) error {
	out, separator := bufio.NewWriter(w), ""
	_, _ = out.WriteString("[") // out keeps its first error for Flush
	err := each(func(r recommend.Recommendation) error {
		entry := jsonEntry{Top: r.Top.Name, Bottom: r.Bottom.Name, Score: r.Score, Popular: r.Popular}
		if g.TopNames().Labeled() {
			entry.TopLabel = r.Top.Label
		}
		if g.BottomNames().Labeled() {
			entry.BottomLabel = r.Bottom.Label
		}
		for _, reason := range r.Because {
			entry.Because = append(entry.Because, reason.Name)
		}
		text, err := json.Marshal(entry)
		if err == nil {
			_, err = fmt.Fprintf(out, "%s\n  %s", separator, text)
		}
		separator = ","
		return err
	})
	if err != nil {
		return err
	}
	_, _ = out.WriteString("\n]\n")
	return out.Flush()
}
