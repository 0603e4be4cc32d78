package markup

import (
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

// A graphML is a document that is being written. It keeps its first error.
type graphML struct {
	*bufio.Writer
	err error
}

func (g *graphML) printf(format string, args ...any) { _, _ = fmt.Fprintf(g, format, args...) }

func (g *graphML) escape(text string) string {
	if !encode.FitsXML(text) && g.err == nil {
		g.err = fmt.Errorf("XML cannot hold the control characters in %s: write .tsv or .parquet", phrase.Quote(text))
	}
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text))
	return escaped.String()
}

// WriteGraphML writes one side and its pairs, or two sides and the pairs between them.
// A node's id is its name, unless the sides share a name: then every id starts with
// top: or bottom:. Gephi shows the attribute label, igraph reads name and type, and
// networkx's bipartite functions read bipartite.
func WriteGraphML(
	ctx context.Context, w io.Writer, sides []*bigraph.Names, weights encode.Kind, pairs encode.Pairs,
) error {
	g := &graphML{Writer: bufio.NewWriterSize(w, encode.BufferSize)}
	g.printf("%s<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n", xml.Header)
	keys := g.writeKeys(sides)
	g.printf("<graph edgedefault=\"undirected\">\n")
	ids := make([][]string, len(sides))
	shared := len(sides) == 2 && shareName(sides[0], sides[1])
	for side, names := range sides {
		for node := 0; node < names.Len() && ctx.Err() == nil; node++ {
			name := g.escape(names.Name(node))
			id := name
			if shared {
				id = bigraph.Side(side).String() + ":" + name
			}
			ids[side] = append(ids[side], id)
			g.printf(`<node id="%s"><data key="name">%s</data><data key="label">%s</data>`,
				id, name, g.escape(names.Label(node)))
			if len(sides) == 2 {
				g.printf(`<data key="bipartite">%d</data><data key="type">%t</data>`, side, side == 1)
			}
			for _, attribute := range names.Attributes() {
				g.printf(`<data key="a%d">%s</data>`, keys[attribute.Name], g.escape(attribute.Values[node]))
			}
			g.printf("</node>\n")
		}
	}
	if err := cmp.Or(g.err, ctx.Err()); err != nil {
		return err
	}
	err := pairs(func(source, target int, weight float64) error {
		line := append(append(g.AvailableBuffer(), `<edge source="`...), ids[0][source]...)
		line = append(append(line, `" target="`...), ids[len(sides)-1][target]...)
		line = encode.AppendNumber(append(line, `"><data key="weight">`...), encode.Number(weights, weight))
		_, err := g.Write(append(line, "</data></edge>\n"...))
		return cmp.Or(err, ctx.Err())
	})
	if err != nil {
		return err
	}
	g.printf("</graph>\n</graphml>\n")
	return g.Flush()
}

// writeKeys declares the attributes, and returns the numbers of those that came with labels.
func (g *graphML) writeKeys(sides []*bigraph.Names) map[string]int {
	declare := func(id, owner, name, kind string) {
		g.printf("<key id=\"%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n", id, owner, g.escape(name), kind)
	}
	declare("weight", "edge", "weight", "double")
	declare("name", "node", "name", "string")
	declare("label", "node", "label", "string")
	if len(sides) == 2 {
		declare("bipartite", "node", "bipartite", "int")
		declare("type", "node", "type", "boolean")
	}
	keys := map[string]int{}
	for _, names := range sides {
		for _, attribute := range names.Attributes() {
			name := attribute.Name
			if _, found := keys[name]; found {
				continue
			}
			keys[name] = len(keys)
			if slices.Contains([]string{"id", "name", "label", "bipartite", "type"}, name) {
				name += "_attribute"
			}
			declare(fmt.Sprint("a", len(keys)-1), "node", name, "string")
		}
	}
	return keys
}

func shareName(top, bottom *bigraph.Names) bool {
	for node := range top.Len() {
		if _, found := bottom.Index(top.Name(node)); found {
			return true
		}
	}
	return false
}
