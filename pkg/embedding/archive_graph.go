package embedding

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// putGraph stores the graph, and returns the names of each side's attributes.
func (a *Archive) putGraph(g *bigraph.Graph) map[bigraph.Side][]string {
	attributes := map[bigraph.Side][]string{}
	for i, names := range []*bigraph.Names{bigraph.Top: g.TopNames(), bigraph.Bottom: g.BottomNames()} {
		side := bigraph.Side(i)
		a.putTexts(side, "name", names)
		if !names.Labeled() {
			continue
		}
		labels := make([]string, names.Len())
		for node := range labels {
			labels[node] = names.Label(node)
		}
		a.putTexts(side, "label", bigraph.NewNames(labels))
		for i, attribute := range names.Attributes() {
			a.putTexts(side, attributeArray(i), bigraph.NewNames(attribute.Values))
			attributes[side] = append(attributes[side], attribute.Name)
		}
	}
	rows := g.Rows()
	Put(a, "edge_offsets", rows.Offsets)
	Put(a, "edge_bottoms", rows.Neighbors)
	if rows.Weights != nil {
		Put(a, "edge_weights", rows.Weights)
	}
	return attributes
}

func (a *Archive) graph(attributes map[bigraph.Side][]string) (*bigraph.Graph, error) {
	top, bottom := a.names(bigraph.Top, attributes[bigraph.Top]), a.names(bigraph.Bottom, attributes[bigraph.Bottom])
	rows := bigraph.Rows{Offsets: Get[int64](a, "edge_offsets", AnyLength), Neighbors: Get[int32](a, "edge_bottoms", AnyLength)}
	if a.reader.Has("edge_weights") {
		rows.Weights = Get[float32](a, "edge_weights", len(rows.Neighbors))
	}
	if a.err != nil {
		return nil, a.err
	}
	return bigraph.FromRows(top, bottom, rows)
}

func (a *Archive) names(side bigraph.Side, attributeNames []string) *bigraph.Names {
	names := a.texts(side, "name")
	if labels, _ := textArrays(side, "label"); a.err != nil || !a.reader.Has(labels) {
		return names
	}
	column := func(what string) (values []string) {
		texts := a.texts(side, what)
		for node := 0; a.err == nil && node < texts.Len(); node++ {
			values = append(values, texts.Name(node))
		}
		return values
	}
	var attributes []bigraph.Attribute
	for i, name := range attributeNames {
		attributes = append(attributes, bigraph.Attribute{Name: name, Values: column(attributeArray(i))})
	}
	names, err := names.WithLabels(column("label"), attributes...)
	a.fail(err)
	return names
}

func attributeArray(i int) string { return fmt.Sprint("attribute", i) }

// textArrays names the two arrays of a column of text: its UTF-8 bytes, and where each entry starts.
func textArrays(side bigraph.Side, what string) (bytes, offsets string) {
	return fmt.Sprintf("%v_%ss", side, what), fmt.Sprintf("%v_%s_offsets", side, what)
}

func (a *Archive) putTexts(side bigraph.Side, what string, texts *bigraph.Names) {
	bytesArray, offsetsArray := textArrays(side, what)
	text, offsets := texts.Packed()
	Put(a, bytesArray, []byte(text))
	Put(a, offsetsArray, offsets)
}

func (a *Archive) texts(side bigraph.Side, what string) *bigraph.Names {
	bytesArray, offsetsArray := textArrays(side, what)
	texts, err := bigraph.PackedNames(string(Get[byte](a, bytesArray, AnyLength)), Get[int64](a, offsetsArray, AnyLength))
	a.fail(err)
	return texts
}
