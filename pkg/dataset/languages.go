package dataset

import (
	"bytes"
	"context"
	"embed"
	"io/fs"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

//go:generate go run ./internal/makelanguages

//go:embed languages/*.tsv
var embedded embed.FS

const countryTable = "languages/countries.tsv" // code, name, region

func parseLanguages(ctx context.Context, _ fs.FS) (*bigraph.Graph, error) {
	edges, err := embedded.ReadFile("languages/edges.tsv")
	if err != nil {
		return nil, err
	}
	g, _, err := graphio.Decode(ctx, bytes.NewReader(edges), columns("\t", graphio.No, "1", "2", "3"))
	if err != nil {
		return nil, err
	}
	if g, err = labelsIn(countryTable, "\t", bigraph.Top, "region")(embedded, g); err != nil {
		return nil, err
	}
	return labelsIn("languages/languages.tsv", "\t", bigraph.Bottom)(embedded, g)
}
