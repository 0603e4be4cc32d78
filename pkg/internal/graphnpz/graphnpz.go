// Package graphnpz keeps a graph as the arrays of an archive, for the model file and the graph file.
package graphnpz

import (
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/csr"
	"github.com/twomode-go/twomode/pkg/internal/npz"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// Attributes are the names of each side's attributes, which the file's metadata must keep.
type Attributes map[bigraph.Side][]string

// Put stores a graph, but for its times.
func Put(w *npz.Writer, g *bigraph.Graph) Attributes {
	attributes := Attributes{}
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		names := g.Names(side)
		text, offsets := rawgraph.Packed(names)
		putPacked(w, side, "name", text, offsets)
		if noun := names.Noun(); noun != "" {
			npz.Put(w, nounArray(side), []byte(noun))
		}
		if !names.Labeled() {
			continue
		}
		labels := make([]string, names.Len())
		for node := range labels {
			labels[node] = names.Label(node)
		}
		putTexts(w, side, "label", labels)
		for i, attribute := range names.Attributes() {
			putTexts(w, side, attributeArray(i), attribute.Values)
			attributes[side] = append(attributes[side], attribute.Name)
		}
	}
	rows := g.Rows()
	npz.Put(w, "edge_offsets", rows.Offsets)
	npz.Put(w, "edge_bottoms", rows.Neighbors)
	if rows.Weights != nil {
		npz.Put(w, "edge_weights", rows.Weights)
	}
	return attributes
}

// Get reads the parts of a graph, which bigraph must then check. From a mapped archive
// the edges are views that no checksum has been held to.
func Get(a *npz.Archive, attributes Attributes) (top, bottom *bigraph.Names, rows bigraph.Rows, err error) {
	var errs [5]error
	top, errs[0] = names(a, bigraph.Top, attributes[bigraph.Top])
	bottom, errs[1] = names(a, bigraph.Bottom, attributes[bigraph.Bottom])
	rows.Offsets, errs[2] = npz.View[int64](a, "edge_offsets")
	rows.Neighbors, errs[3] = npz.ViewUnchecked[int32](a, "edge_bottoms")
	if a.Has("edge_weights") {
		rows.Weights, errs[4] = npz.ViewUnchecked[float32](a, "edge_weights")
	}
	return top, bottom, rows, cmp.Or(errs[:]...)
}

func names(a *npz.Archive, side bigraph.Side, attributeNames []string) (*bigraph.Names, error) {
	names, err := texts(a, side, "name")
	if err == nil && a.Has(nounArray(side)) {
		var noun []byte
		noun, _, err = npz.Get[byte](a, nounArray(side))
		names = names.WithNoun(string(noun))
	}
	if labels, _ := textArrays(side, "label"); err != nil || !a.Has(labels) {
		return names, err
	}
	column := func(what string) (values []string) {
		texts, failure := texts(a, side, what)
		err = errors.Join(err, failure)
		for node := 0; err == nil && node < texts.Len(); node++ {
			values = append(values, texts.Name(node))
		}
		return values
	}
	var attributes []bigraph.Attribute
	for i, name := range attributeNames {
		attributes = append(attributes, bigraph.Attribute{Name: name, Values: column(attributeArray(i))})
	}
	labels := column("label")
	if err != nil {
		return nil, err
	}
	return names.WithLabels(labels, attributes...)
}

// nounArray is optional, so that a file with it and one without have the same format.
func nounArray(side bigraph.Side) string { return fmt.Sprintf("%v_noun", side) }

func attributeArray(i int) string { return fmt.Sprint("attribute", i) }

// textArrays names the two arrays of a column of text: its UTF-8 bytes, and where each entry starts.
func textArrays(side bigraph.Side, what string) (bytes, offsets string) {
	return fmt.Sprintf("%v_%ss", side, what), fmt.Sprintf("%v_%s_offsets", side, what)
}

func putTexts(w *npz.Writer, side bigraph.Side, what string, texts []string) {
	text, offsets := csr.PackText(texts)
	putPacked(w, side, what, text, offsets)
}

func putPacked(w *npz.Writer, side bigraph.Side, what, text string, offsets []int64) {
	bytesArray, offsetsArray := textArrays(side, what)
	npz.Put(w, bytesArray, unsafe.Slice(unsafe.StringData(text), len(text)))
	npz.Put(w, offsetsArray, offsets)
}

func texts(a *npz.Archive, side bigraph.Side, what string) (*bigraph.Names, error) {
	bytesArray, offsetsArray := textArrays(side, what)
	text, textErr := npz.View[byte](a, bytesArray)
	offsets, err := npz.View[int64](a, offsetsArray)
	if err := cmp.Or(textErr, err); err != nil {
		return nil, err
	}
	return rawgraph.PackedNames(unsafe.String(unsafe.SliceData(text), len(text)), offsets)
}
