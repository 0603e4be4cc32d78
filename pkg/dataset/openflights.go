package dataset

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// null is how OpenFlights writes a missing value.
const null = `\N`

// parseOpenFlights joins an airline to both ends of each of its routes. Airports
// are named by their IATA code, or by their ICAO code if they have none.
func parseOpenFlights(_ context.Context, dir fs.FS) (*bigraph.Graph, error) {
	routes, routesErr := readTable(dir, "routes.dat", ",", 6)
	airlines, airlinesErr := readTable(dir, "airlines.dat", ",", 2)
	airports, airportsErr := readTable(dir, "airports.dat", ",", 8)
	regions, regionsErr := countryRegions()
	if err := errors.Join(routesErr, airlinesErr, airportsErr, regionsErr); err != nil {
		return nil, err
	}
	codes := map[string]string{}
	for i, row := range airports {
		id, name, city, country, code, latitude, longitude := row[0], row[1], row[2], row[3], row[4], row[6], row[7]
		if code == null {
			code = row[5]
		}
		codes[id] = code
		airports[i] = []string{code, name, regions[country], country, city, latitude, longitude}
	}
	var b bigraph.Builder
	for _, row := range routes {
		airline, ends := row[1], []string{row[3], row[5]}
		for _, airport := range ends {
			if code, known := codes[airport]; known && airline != null {
				b.AddEdge(airline, code, 1)
			}
		}
	}
	g, err := b.Graph()
	if err != nil {
		return nil, err
	}
	g, err = withLabels(g, bigraph.Bottom, airports, "region", "country", "city", "latitude", "longitude")
	if err != nil {
		return nil, err
	}
	for i, row := range airlines {
		if airline, flies := g.TopNames().Index(row[0]); flies {
			airlines[i] = []string{row[0], row[1], homeRegion(g, airline)}
		}
	}
	return withLabels(g, bigraph.Top, airlines, "region")
}

// homeRegion is the region where most of an airline's routes end.
func homeRegion(g *bigraph.Graph, airline int) (home string) {
	routes := map[string]float32{}
	for _, airport := range g.Neighbors(airline) {
		region := g.BottomNames().Attributes()[0].Values[airport]
		weight, _ := g.Weight(airline, int(airport))
		routes[region] += weight
		if routes[region] > routes[home] {
			home = region
		}
	}
	return home
}

// otherSpellings are the countries that OpenFlights names differently from CLDR.
var otherSpellings = map[string][]string{
	"Africa": {
		"Congo (Brazzaville)", "Congo (Kinshasa)", "Cote d'Ivoire", "Reunion", "Sao Tome and Principe", "Swaziland",
	},
	"Asia":          {"Burma", "East Timor", "Hong Kong", "Macau", "Turkey"},
	"Europe":        {"Czech Republic", "Macedonia"},
	"North America": {"Netherlands Antilles", "Saint Vincent and the Grenadines", "Virgin Islands"},
}

func countryRegions() (map[string]string, error) {
	countries, err := readTable(embedded, countryTable, "\t", 3)
	regions := map[string]string{}
	spellOut := strings.NewReplacer("&", "and", "St.", "Saint")
	for _, row := range countries {
		regions[spellOut.Replace(row[1])] = row[2]
	}
	for region, names := range otherSpellings {
		for _, name := range names {
			regions[name] = region
		}
	}
	return regions, err
}
