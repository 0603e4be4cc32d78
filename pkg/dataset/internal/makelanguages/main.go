// Command makelanguages derives the embedded network of countries and languages
// from Unicode's CLDR, and writes it to the folder languages. It needs npm.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	core     = "cldr-core@49.0.0"
	english  = "cldr-localenames-full@49.0.0"
	registry = "language-subtag-registry@0.4.2" // names the languages that CLDR does not

	notice = `The tables in this folder are derived from the npm packages %s and
%s, whose licence follows. The names of languages that
those lack come from IANA's registry, as published in the npm package
%s (CC0-1.0).

%s`
)

// regions are the UN M49 codes of the continents, with the Americas in two.
var regions = []string{"002", "003", "005", "009", "142", "150"}

// cldr is the parts of several JSON files that are used.
type cldr struct {
	Supplemental struct {
		TerritoryInfo map[string]struct {
			LanguagePopulation map[string]struct {
				Percent float64 `json:"_populationPercent,string"`
			}
		}
		TerritoryContainment map[string]struct {
			Contains []string `json:"_contains"`
		}
	}
	Main struct {
		En struct {
			LocaleDisplayNames struct{ Languages, Territories map[string]string }
		}
	}
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	dir, err := os.MkdirTemp("", "cldr")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	install := exec.Command("npm", "install", "--ignore-scripts", "--prefix", dir, core, english, registry)
	if out, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("npm: %w: %s", err, out)
	}
	read := func(path string) ([]byte, error) { return os.ReadFile(filepath.Join(dir, "node_modules", path)) }
	decode := func(path string, into any) error {
		text, err := read(path)
		return cmp.Or(err, json.Unmarshal(text, into))
	}
	var data cldr
	var subtags []struct {
		Type, Subtag string
		Description  []string
	}
	licence, err := read("cldr-core/LICENSE")
	if err := errors.Join(err,
		decode("cldr-core/supplemental/territoryInfo.json", &data),
		decode("cldr-core/supplemental/territoryContainment.json", &data),
		decode("cldr-localenames-full/main/en/languages.json", &data),
		decode("cldr-localenames-full/main/en/territories.json", &data),
		decode("language-subtag-registry/data/json/registry.json", &subtags),
	); err != nil {
		return err
	}
	names := data.Main.En.LocaleDisplayNames.Languages
	for _, tag := range subtags {
		if tag.Type == "language" && names[tag.Subtag] == "" {
			names[tag.Subtag] = tag.Description[0]
		}
	}
	edges, countries, languages := data.tables()
	return errors.Join(write("edges.tsv", edges), write("countries.tsv", countries), write("languages.tsv", languages),
		write("NOTICE", []string{fmt.Sprintf(notice, core, english, registry, licence)}))
}

func (c *cldr) tables() (edges, countries, languages []string) {
	names := c.Main.En.LocaleDisplayNames
	for _, country := range slices.Sorted(maps.Keys(c.Supplemental.TerritoryInfo)) {
		percents := map[string]float64{}
		for tag, speakers := range c.Supplemental.TerritoryInfo[country].LanguagePopulation {
			language, _, _ := strings.Cut(tag, "_") // one node for all scripts, whose users overlap
			percents[language] = max(percents[language], speakers.Percent)
		}
		delete(percents, "und") // "undetermined"
		if len(percents) == 0 {
			continue
		}
		region := regions[slices.IndexFunc(regions, func(region string) bool { return c.contains(region, country) })]
		countries = append(countries, country+"\t"+names.Territories[country]+"\t"+names.Territories[region])
		for _, language := range slices.Sorted(maps.Keys(percents)) {
			edges = append(edges, fmt.Sprintf("%s\t%s\t%v", country, language, percents[language]))
			languages = append(languages, language+"\t"+names.Languages[language])
		}
	}
	slices.Sort(languages)
	return edges, countries, slices.Compact(languages)
}

func (c *cldr) contains(region, country string) bool {
	return region == country || slices.ContainsFunc(c.Supplemental.TerritoryContainment[region].Contains,
		func(part string) bool { return c.contains(part, country) })
}

func write(name string, lines []string) error {
	text := strings.TrimSpace(strings.Join(lines, "\n")) + "\n"
	return os.WriteFile(filepath.Join("languages", name), []byte(text), 0o644)
}
