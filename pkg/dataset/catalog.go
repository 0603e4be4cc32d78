package dataset

import (
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

const (
	noTerms       = "none stated"
	nonCommercial = "non-commercial"
)

var adjacencyLists = graphio.Options{Format: graphio.AdjacencyList, Unweighted: true}

// columns is the layout of an edge list: the top and bottom columns, and any
// weight and time columns.
func columns(delimiter string, header graphio.Choice, names ...string) graphio.Options {
	return graphio.Options{
		Format: graphio.Edges, Delimiter: delimiter, Header: header, Columns: names,
		Unweighted: len(names) == 2, Times: len(names) == 4,
		Separate: "none", KeepNA: true, Sides: "listed",
	}
}

// byHand is one of the largest networks of the GEBE paper, as its first author publishes them.
func byHand(info Info, names ...string) entry {
	info.Credit, info.Terms = "Yang et al., GEBE", "see the source"
	info.page, info.train = "https://renchi.ac.cn/datasets/", []string{"edges.dat"}
	info.sources = []source{{files: []file{{name: "edges.dat"}}}}
	return entry{Info: info, layout: columns(" ", graphio.No, names...)}
}

var catalog = []entry{
	{Info: Info{
		Name: "languages", nouns: [2]string{"countries", "languages"},
		About: "countries and their languages, by percent of the population",
		Top:   254, Bottom: 754, Edges: 1_588, Credit: "Unicode CLDR", Terms: "Unicode-3.0",
	}, parse: parseLanguages},
	{Info: Info{
		Name: "dblp", nouns: [2]string{"authors", "venues"},
		About: "authors and venues, by papers",
		Top:   6_001, Bottom: 1_308, Edges: 29_256, Credit: "Gao et al., BiNE", Terms: noTerms,
		sources: dblpSources, train: []string{"rating_train.dat"}, test: []string{"rating_test.dat"},
	}, layout: columns("\t", graphio.No, "1", "2", "3")},
	{Info: Info{
		Name: "wikipedia", nouns: [2]string{"editors", "pages"},
		About: "editors and pages",
		Top:   15_000, Bottom: 3_214, Edges: 64_095, Credit: "Gao et al., BiNE", Terms: noTerms,
		sources: wikipediaSources,
		train:   []string{"rating_train.dat"}, test: []string{"ratindg_test.dat"}, // sic
	}, layout: columns("\t", graphio.No, "1", "2"), pairs: []string{"case_train.dat", "case_test.dat"}},
	{Info: Info{
		Name: "gowalla", nouns: [2]string{"users", "places"},
		About: "users and the places they checked in at",
		Top:   29_858, Bottom: 40_981, Edges: 1_027_370, Credit: "He et al., LightGCN", Terms: noTerms,
		sources: gowallaSources, train: []string{"train.txt", "valid.txt"}, test: []string{"test.txt"},
	}, layout: adjacencyLists},
	{Info: Info{
		Name: "pinterest-subset", nouns: [2]string{"users", "images"},
		About: "users and the images they pinned",
		Top:   37_501, Bottom: 9_836, Edges: 1_000_154, Credit: "He et al., NCF", Terms: noTerms,
		sources: pinterestSubsetSources, train: []string{"train.txt", "test.txt"}, // no split, as they share edges
	}, layout: adjacencyLists},
	{Info: Info{
		Name: "movielens-small", nouns: [2]string{"users", "films"},
		About: "users and films, by rating, with times",
		Top:   610, Bottom: 9_724, Edges: 100_836, Credit: "GroupLens", Terms: nonCommercial,
		sources: movieLensSources, train: []string{"ratings.csv"},
	}, layout: columns(",", graphio.Yes, "1", "2", "3", "4"),
		label: labelsIn("movies.csv", ",", bigraph.Bottom, "genres")},
	{Info: Info{
		Name: "movietweetings", nouns: [2]string{"users", "films"},
		About: "users and films, by a rating from 0 to 10, with times",
		Top:   10_455, Bottom: 7_505, Edges: 50_000, Credit: "Dooms et al., MovieTweetings", Terms: "MIT",
		sources: movieTweetingsSources, train: []string{"ratings.dat"},
	}, layout: columns("::", graphio.No, "1", "2", "3", "4"),
		label: labelsIn("movies.dat", "::", bigraph.Bottom, "genres")},
	{Info: Info{
		Name: "lastfm-2k", nouns: [2]string{"listeners", "artists"},
		About: "listeners and artists, by plays",
		Top:   1_892, Bottom: 17_632, Edges: 92_834, Credit: "Last.fm; HetRec 2011", Terms: nonCommercial,
		sources: lastfmSources, train: []string{"user_artists.dat"},
	}, layout: columns("\t", graphio.Yes, "1", "2", "3"), label: labelsIn("artists.dat", "\t", bigraph.Bottom)},
	{Info: Info{
		Name: "condmat", nouns: [2]string{"authors", "papers"},
		About: "authors and arXiv cond-mat papers, 1995 to 1999",
		Top:   16_726, Bottom: 22_015, Edges: 58_595, Credit: "Newman; KONECT", Terms: "CC BY-SA 2.0 DE",
		sources: condmatSources, train: []string{"out.opsahl-collaboration"},
	}, layout: columns(" ", graphio.No, "1", "2")},
	{Info: Info{
		Name: "hep-th", nouns: [2]string{"authors", "papers"},
		About: "authors and arXiv hep-th papers, 1992 to 2003",
		Top:   8_748, Bottom: 29_551, Edges: 58_416, Credit: "KDD Cup 2003; SNAP", Terms: noTerms,
		sources: hepThSources,
	}, parse: parseHepTh},
	{Info: Info{
		Name: "actor-film", nouns: [2]string{"actors", "films"},
		About: "actors and American films",
		Top:   28_629, Bottom: 35_375, Edges: 133_222, Credit: "prust/wikipedia-movie-data",
		Terms:   "MIT; scraped from Wikipedia",
		sources: filmSources,
	}, parse: parseActorFilm},
	{Info: Info{
		Name: "human-gem", nouns: [2]string{"metabolites", "reactions"},
		About: "human metabolites and reactions",
		Top:   8_455, Bottom: 12_971, Edges: 55_442, Credit: "Human-GEM", Terms: "CC BY 4.0", sources: humanGEMSources,
	}, parse: parseHumanGEM},
	{Info: Info{
		Name: "openflights", nouns: [2]string{"airlines", "airports"},
		About: "airlines and airports, by routes in and out",
		Top:   546, Bottom: 3_144, Edges: 18_970, Credit: "OpenFlights", Terms: "ODbL", sources: openFlightsSources,
	}, parse: parseOpenFlights},
	pollinationWebs,
	worldTrade,

	// The full networks of the GEBE paper, with their published counts.
	{Info: Info{
		Name: "yelp", nouns: [2]string{"users", "businesses"},
		About: "users and the businesses they reviewed",
		Top:   31_668, Bottom: 38_048, Edges: 1_561_406, Credit: "He et al., LightGCN", Terms: noTerms,
		sources: yelpSources, train: []string{"train.txt"}, test: []string{"test.txt"},
	}, layout: adjacencyLists},
	{Info: Info{
		Name: "pinterest", nouns: [2]string{"users", "images"},
		About: "users and the images they pinned",
		Top:   55_187, Bottom: 9_916, Edges: 1_500_809, Credit: "He et al., NCF", Terms: noTerms,
		sources: pinterestSources, train: []string{"pinterest-20.train.rating", "pinterest-20.test.rating"},
	}, layout: columns("\t", graphio.No, "1", "2")},
	{Info: Info{
		Name: "movielens-10m", nouns: [2]string{"users", "films"},
		About: "users and films, by rating, with times",
		Top:   69_878, Bottom: 10_677, Edges: 10_000_054, Credit: "GroupLens", Terms: nonCommercial,
		sources: movieLens10MSources, train: []string{"ratings.dat"},
	}, layout: columns("::", graphio.No, "1", "2", "3", "4"),
		label: labelsIn("movies.dat", "::", bigraph.Bottom, "genres")},
	{Info: Info{
		Name: "lastfm-360k", nouns: [2]string{"listeners", "artists"},
		About: "listeners and artists that have a MusicBrainz ID, by plays",
		Top:   359_349, Bottom: 160_168, Edges: 17_559_530, Credit: "Last.fm; Celma", Terms: nonCommercial,
		sources: lastfm360KSources, train: []string{playsFile},
	}, layout: graphio.Options{
		Format: graphio.Edges, Delimiter: "\t", Header: graphio.No, Quotes: graphio.No,
		Columns: []string{"1", "2", "4"}, SkipBadRows: true, Separate: "none", Sides: "listed",
	}},
	byHand(Info{
		Name: "orkut", nouns: [2]string{"users", "groups"},
		About: "users and their groups, collected by Mislove et al.",
		Top:   2_783_196, Bottom: 8_730_857, Edges: 327_037_487,
	}, "1", "2"),
	byHand(Info{
		Name: "mind", nouns: [2]string{"readers", "articles"},
		About: "readers and the news they clicked",
		Top:   876_956, Bottom: 97_509, Edges: 18_149_915,
	}, "1", "2"),
	byHand(Info{
		Name: "netflix", nouns: [2]string{"users", "films"},
		About: "users and films, by rating",
		Top:   480_189, Bottom: 17_770, Edges: 100_480_507,
	}, "1", "2", "3"),
	byHand(Info{
		Name: "mag", nouns: [2]string{"papers", "words"},
		About: "papers and words, by occurrences",
		Top:   10_541_560, Bottom: 2_784_240, Edges: 1_095_315_106,
	}, "1", "2", "3"),
}
