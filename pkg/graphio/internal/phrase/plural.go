package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var irregularPlurals = map[string]string{
	"person": "people", "people": "people", "taxon": "taxa", "genus": "genera", "cast": "cast members",
	"uid": "users", "iid": "items", "isbn": "books", "asin": "products", "anime": "anime", "au": "authors",
	"doi": "papers", "eid": "papers", "ut": "papers", "pmid": "papers", "sp": "species", "sku": "products",
}

// Plural is the plural of an English noun in lower case. One that ends in a single s is taken to be plural already.
func Plural(noun string) string {
	ends := func(suffix string) bool { return strings.HasSuffix(noun, suffix) }
	last, _ := utf8.DecodeLastRuneInString(noun)
	switch {
	case irregularPlurals[noun] != "":
		return irregularPlurals[noun]
	case ends("ss"), ends("us"), ends("x"), ends("ch"), ends("sh"):
		return noun + "es"
	case ends("s"), last > unicode.MaxASCII:
		return noun
	case ends("y") && !ends("ay") && !ends("ey") && !ends("oy"):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}
