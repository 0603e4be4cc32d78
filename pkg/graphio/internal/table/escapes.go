package table

import (
	"cmp"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

// undoEscapes takes off the apostrophe that twomode's CSV puts before a name that a spreadsheet would compute.
// A file in which such a name has none was written by someone else, and its names stay as they are.
func undoEscapes(c *collect.Collector) error {
	escaped, example := 0, ""
	for _, names := range []*collect.NameTable{&c.Top, &c.Bottom} {
		for node := range names.Len() {
			if name := names.Name(node); encode.IsFormula(name) {
				if name[0] != '\'' {
					return nil
				}
				escaped, example = escaped+1, cmp.Or(example, name)
			}
		}
	}
	if escaped == 0 {
		return nil
	}
	c.Note("the apostrophe that twomode adds in CSV taken off %s, such as %s",
		phrase.Count(escaped, "name"), phrase.Quote(example))
	unescaped := func(names *bigraph.Names) (*bigraph.Names, error) {
		texts := make([]string, names.Len())
		for node := range texts {
			texts[node] = names.Name(node)
			if encode.IsFormula(texts[node]) {
				texts[node] = texts[node][1:]
			}
		}
		plain, err := bigraph.NewNames(texts)
		if err != nil {
			return nil, err
		}
		return plain.WithNoun(names.Noun()), nil
	}
	return c.EditLast(func(g *bigraph.Graph) (*bigraph.Graph, error) {
		top, topErr := unescaped(g.TopNames())
		bottom, bottomErr := unescaped(g.BottomNames())
		if err := cmp.Or(topErr, bottomErr); err != nil {
			return nil, err
		}
		return g.Renamed(top, bottom)
	})
}
