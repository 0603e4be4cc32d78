package table

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

// A role is what a column's name says that it holds.
type role uint8

const (
	unknownRole role = iota
	topRole
	bottomRole
	weightRole
	timeRole
	// The reader never picks a column by the roles below. They shape the choice that it suggests.
	nodeRole      // things that networks often join
	occasionRole  // an order, a visit: a side only if nothing else is
	attributeRole // a fact about a node or a row
)

// pairedNames name the sides only together. Alone, "source" is as likely to say where a record came from.
var pairedNames = [][2]string{
	{"top", "bottom"}, {"source", "target"}, {"source", "destination"}, {"source", "dest"}, {"src", "dst"},
	{"src", "tgt"}, {"src", "dest"}, {"from", "to"}, {"head", "tail"}, {"left", "right"}, {"node1", "node2"},
	{"id1", "id2"}, {"fromnode", "tonode"}, {"sourcenode", "targetnode"},
}

var usualNames = sync.OnceValue(func() map[string]role {
	roles := map[string]role{}
	for role, names := range map[role]string{
		topRole: `user uid reviewer customer client member person author actor buyer visitor student voter investor
			plant au`,
		bottomRole: `item iid product movie film book isbn asin song track artist paper article business venue tag
			game anime course pollinator club company organization organisation repo doi eid ut pmid`,
		weightRole: `weight wt rating rate score count value strength frequency freq plays playcount stars quantity
			qty amount clicks views visits overall abundance interactions`,
		timeRole: `time timestamp ts date datetime unixtime epoch year month day created updated when`,
		nodeRole: `species sp taxon otu asv host parasite insect animal bird bee site plot sample gene protein drug
			compound disease pathway sku stock director firm board employer employee worker player team character
			cast legislator senator bill committee donor recipient candidate country exporter importer reporter
			partner commodity keyword word document journal
			ingredient recipe group page people`,
		occasionRole: `order invoice receipt transaction basket session review event`,
		attributeRole: `type category class kind status description comment text abstract age
			sex gender role position rank price cost latitude longitude lat lon lng long zip region family genus
			unit label index`,
	} {
		for name := range strings.FieldsSeq(names) {
			roles[name] = role
		}
	}
	return roles
})

// words divides a name such as "userId", "User-ID" or RecBole's "user_id:token".
func words(name string) []string {
	name, _, _ = strings.Cut(name, ":")
	var spaced strings.Builder
	previous := ' '
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		previous = c
		spaced.WriteRune(unicode.ToLower(c))
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// keyWords end the name of a column that identifies something.
var keyWords = []string{"id", "ids", "idx", "index", "name", "names", "key", "code", "no", "number", "title", "url"}

// stems yields a name's words run together, and then that without a plural's s or a key word.
func stems(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		joined := strings.Join(words(name), "")
		for _, suffix := range append([]string{"", "s"}, keyWords...) {
			if stem, found := strings.CutSuffix(joined, suffix); found && !yield(stem) {
				return
			}
		}
	}
}

// usualStem is the usual name that a whole name comes to, such as user for User-ID, or "".
func usualStem(name string) string {
	for stem := range stems(name) {
		if usualNames()[stem] != unknownRole {
			return stem
		}
	}
	return ""
}

func usualRole(name string) role { return usualNames()[usualStem(name)] }

// roleOf is the role of a name known to be in a header, which may have several words: Book-Rating, date_added.
func roleOf(name string) role {
	parts := words(name)
	if role := usualRole(name); role != unknownRole || len(parts) == 0 {
		return role
	}
	first, last := usualNames()[parts[0]], usualNames()[parts[len(parts)-1]]
	switch {
	case last == weightRole, last == timeRole, last == attributeRole:
		return last
	case first == timeRole, parts[len(parts)-1] == "at":
		return timeRole
	case first == weightRole && !isKeyName(name):
		return weightRole
	}
	return unknownRole
}

// isKeyName reports whether a name ends in a word such as id or code.
func isKeyName(name string) bool {
	parts := words(name)
	return len(parts) > 0 && slices.Contains(keyWords, parts[len(parts)-1])
}

// namedSides returns the columns that a header names as the top side, and as the bottom side.
func namedSides(names []string) (tops, bottoms []int) {
	if len(names) > maxNamedWidth {
		return nil, nil
	}
	byStem := map[string][]int{}
	for i, name := range names {
		for stem := range stems(name) {
			byStem[stem] = append(byStem[stem], i)
		}
		switch usualRole(name) {
		case topRole:
			tops = append(tops, i)
		case bottomRole:
			bottoms = append(bottoms, i)
		}
	}
	for _, pair := range pairedNames {
		if first, second := byStem[pair[0]], byStem[pair[1]]; first != nil && second != nil {
			tops, bottoms = append(tops, first...), append(bottoms, second...)
		}
	}
	return tops, bottoms
}

// maxNamedWidth is the most columns in which usual names count. In a wider table, such as a
// matrix of documents and words, some are there by chance.
const maxNamedWidth = 200

func namesBothSides(cells []string) bool {
	tops, bottoms := namedSides(cells)
	return tops != nil && bottoms != nil
}

// placeholders are names that say nothing of what a column holds.
var placeholders = []string{"id", "index", "name", "key", "code", "node", "row", "col", "column", "unnamed", "label"}

// nounOf turns the name of a column into the plural of what it holds, or "" if it does not say.
func nounOf(name string) string {
	parts := slices.DeleteFunc(words(name), func(word string) bool { return word == "s" }) // as in Author(s)
	silent := []string{"id", "ids", "idx", "name", "names", "key", "no"}
	if n := len(parts); n > 1 && slices.Contains(silent, parts[n-1]) {
		parts = parts[:n-1]
	}
	noun := strings.Join(parts, " ")
	if len(parts) == 1 {
		noun = cmp.Or(usualStem(name), noun)
	}
	const maxWords, maxAbbreviation = 2, 3
	inCapitals := name == strings.ToUpper(name) && name != strings.ToLower(name)
	isAbbreviation := usualRole(noun) == unknownRole && (len(noun) <= maxAbbreviation || inCapitals)
	isPaired := func(pair [2]string) bool { return slices.Contains(pair[:], strings.Join(parts, "")) }
	if len(parts) > maxWords || isAbbreviation || strings.ContainsFunc(noun, unicode.IsDigit) ||
		slices.Contains(placeholders, noun) || slices.ContainsFunc(pairedNames, isPaired) {
		return ""
	}
	return phrase.Plural(noun)
}
