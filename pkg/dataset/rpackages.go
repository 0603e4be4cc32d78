package dataset

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// These networks are published within R packages. The data folder may hold them as R's own
// files, or as the CSV files that R's write.csv makes of those.

const (
	tradeRData = "world_trade_avg_1998_to_2000.rda"
	tradeCSV   = "trade.csv.gz"
)

var worldTrade = entry{Info: Info{
	Name: "world-trade", About: "countries and SITC products, by average export value, 1998 to 2000",
	Top: 226, Bottom: 785, Edges: 124_336, Credit: "Vargas, economiccomplexity", Terms: "Apache-2.0",
	nouns: [2]string{"countries", "products"}, exports: []string{tradeCSV},
	sources: github("pachadotdev/economiccomplexity", "423d5b48a958cb04dd8bda8a06ae25233487cefa", "data",
		file{tradeRData, "7625257afd5ea2ffebc5b0bccb82ebce2e9647926458333da656ff2a95442a3d"}),
}, parse: parseWorldTrade}

var pollinationWebs = entry{Info: Info{
	Name: "pollination-webs", About: "plants and pollinators in 23 separate webs, by visits",
	Top: 437, Bottom: 1_884, Edges: 4_033, Credit: "each web's authors; Dormann, bipartite", Terms: "GPL",
	nouns: [2]string{"plants", "pollinators"}, Parts: webNames(""), exports: webNames(".csv"),
	sources: github("biometry/bipartite", "adad9b4b2bb006ac38ba9fbc245fad7f3f602619", "bipartite/data", webFiles...),
}, parse: parseAllWebs, parsePart: parseWeb}

var webFiles = []file{
	{"barrett1987.rda", "422783796243946d7286ada13ef81f8fa7c03ec88526c57adf11ad59d1ec7e2a"},
	{"bezerra2009.rda", "df5d79e818704d7f70903bc34769dc4161664598d29facc7ffb35b130d02fbd4"},
	{"elberling1999.rda", "225433ecfa4f92c67c8b15a4554d431f15a285b459b2b0b6b59013a50b77c4b0"},
	{"inouye1988.rda", "a18d82e7a3a95ee629815d2171f154d57e22e11547d4e43c7c1cf2f9455ad8fe"},
	{"junker2013.rda", "5adde75d5666b8537037f52a7ce7b71fbb72c3a37056581f1008a6adb71b0def"},
	{"kato1990.rda", "e042170d3310172739ae756d7744977d3768f50cf52e1815a320a7213cb50125"},
	{"kevan1970.rda", "f8be5d560ec02cc58ff441aa524a62ee9d2ab1bf8897bac0759a7a976dd1d66a"},
	{"memmott1999.rda", "d7e3b13e1fded69c999d5c9978878c1ec464810adf4bedc5bbe83134cf74a89e"},
	{"mosquin1967.rda", "fc9f6b20aeb547d1556d041f4c12b674760186be8e9f3005f5b883ddd76347da"},
	{"motten1982.rda", "3e43f2af4ce712906e66eab0484c89fa6aa09b7d7d2a3db29e1bf245995458f5"},
	{"olesen2002aigrettes.rda", "20cdb4ebd6298bae7bf1e7f792acf166eb8362b862b3a4422e70862d017a1bac"},
	{"olesen2002flores.rda", "f51c3101a421d1e835cc63802054e2f1dd2af6c7c8a8a2d3f8c4cf9d22a95d73"},
	{"ollerton2003.rda", "54d1c2f41f815f8d197f089094c310c246d5cc15d115fc9caa4da60273f667ce"},
	{"Safariland.rda", "b88278c7cf4c54e0c145f25a9918dc1bb2960eda2f3585530c007136586c5ade"},
	{"schemske1978.rda", "8342e372b6b6481e48e94f8fae15a3cd68c96d8e72d6c5869db9ab4568970e9a"},
	{"small1976.rda", "da7d9597a00409624d4e129d359ea24a95716930e6c7e00a0c1970db772b620e"},
	{"vazarr.rda", "94faf217210789e82b12fa29f503b0515dc397497243ecd465015e78fa291b99"},
	{"vazcer.rda", "b4b4a024b5a81b1c31ce699840e7b3500ab68eb083951ff8fd9a89c3d6fac2a7"},
	{"vazllao.rda", "9ff18da9d4f34292c2ab26ecdefd28154b3c7f0e7532998f8d0b13582096952e"},
	{"vazmasc.rda", "fe06b49481fd2718ca3b856a161dc12701ecdf37ba100a19ce878a067e7cc41e"},
	{"vazmasnc.rda", "e2281a153f40e3b5777636289b61c7e1fb2d6252b018c48db223986a43b07a04"},
	{"vazquec.rda", "c94e3d4f9c5fc5378ecb1743283143d5405604e6f46e306ce20579384c5cd029"},
	{"vazquenc.rda", "f055fe6ab12c52ce59b1673b1b57d936f4124d511b1b34b365ed43548804e4af"},
}

func webNames(suffix string) (names []string) {
	for _, f := range webFiles {
		names = append(names, strings.TrimSuffix(f.name, ".rda")+suffix)
	}
	return names
}

func decodeFile(ctx context.Context, dir fs.FS, name string, options graphio.Options) (*bigraph.Graph, error) {
	file, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	g, _, err := graphio.Decode(ctx, file, options)
	return g, err
}

func parseWorldTrade(ctx context.Context, dir fs.FS) (*bigraph.Graph, error) {
	frame, err := readRData(dir, tradeRData)
	if errors.Is(err, fs.ErrNotExist) {
		return decodeFile(ctx, dir, tradeCSV, columns(",", graphio.Yes, "country", "product", "value"))
	} else if err != nil {
		return nil, err
	}
	var b bigraph.Builder
	for row, value := range frame.items[2].numbers {
		b.AddEdge(frame.items[0].texts[row], frame.items[1].texts[row], float32(value))
	}
	return b.Graph()
}

func parseWeb(ctx context.Context, dir fs.FS, web string) (*bigraph.Graph, error) {
	matrix, err := readRData(dir, web+".rda")
	if errors.Is(err, fs.ErrNotExist) {
		return decodeFile(ctx, dir, web+".csv", graphio.Options{Format: graphio.Matrix})
	} else if err != nil {
		return nil, err
	}
	// It is a matrix, or else a data frame, whose columns are its items.
	plants, pollinators := matrix.attributes["row.names"].texts, matrix.attributes["names"].texts
	if names := matrix.attributes["dimnames"].items; names != nil {
		plants, pollinators = names[0].texts, names[1].texts
	}
	for _, column := range matrix.items {
		matrix.numbers = append(matrix.numbers, column.numbers...)
	}
	var b bigraph.Builder
	for _, plant := range plants {
		b.AddNode(bigraph.Top, plant)
	}
	for cell, visits := range matrix.numbers { // column by column
		if visits > 0 {
			b.AddEdge(plants[cell%len(plants)], pollinators[cell/len(plants)], float32(visits))
		}
	}
	return b.Graph()
}

// parseAllWebs keeps the webs apart by naming a species WEB/SPECIES.
func parseAllWebs(ctx context.Context, dir fs.FS) (*bigraph.Graph, error) {
	var b bigraph.Builder
	for _, web := range webNames("") {
		g, err := parseWeb(ctx, dir, web)
		if err != nil {
			return nil, err
		}
		for _, edge := range g.Edges() {
			b.AddEdge(web+"/"+g.TopNames().Name(edge.Top), web+"/"+g.BottomNames().Name(edge.Bottom), edge.Weight)
		}
	}
	return b.Graph()
}
