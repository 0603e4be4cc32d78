package bigraph

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Find returns the node that a person means by name: the one so named, or else
// the only one so labeled. If there is none, the error lists the nearest names.
func (n *Names) Find(name string) (int, error) {
	trimmed := strings.TrimSpace(name)
	for _, name := range []string{name, trimmed} {
		if node, found := n.Index(name); found {
			return node, nil
		}
		switch labeled := n.byLabel()[name]; {
		case len(labeled) == 1:
			return int(labeled[0]), nil
		case len(labeled) > 1:
			return 0, fmt.Errorf("%q labels several nodes: use one of the names %s", name, n.quoteSome(labeled))
		}
	}
	if n.Len() == 0 {
		return 0, fmt.Errorf("no node is named %q", trimmed)
	}
	return 0, fmt.Errorf("no node is named %q: the nearest names are %s", trimmed, strings.Join(n.nearest(trimmed, 3), ", "))
}

func (n *Names) quoteSome(nodes []int32) string {
	const most = 10
	var quoted []string
	for _, node := range nodes[:min(most, len(nodes))] {
		quoted = append(quoted, strconv.Quote(n.Name(int(node))))
	}
	if len(nodes) > most {
		quoted = append(quoted, fmt.Sprint("or ", len(nodes)-most, " more"))
	}
	return strings.Join(quoted, ", ")
}

// nearest quotes the names or labels that take the fewest edits to reach from
// name, case aside. One that contains name counts as a single edit away.
func (n *Names) nearest(name string, count int) []string {
	type candidate struct {
		text  string
		edits int
	}
	var best []candidate
	name = strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	beaten := func(edits int) bool { return len(best) == count && edits >= best[count-1].edits }
	for node := range n.Len() {
		for _, text := range slices.Compact([]string{n.Label(node), n.Name(node)}) {
			lower, edits := strings.ToLower(text), 1
			switch longer := utf8.RuneCountInString(lower) - length; {
			case lower == name:
				edits = 0
			case strings.Contains(lower, name):
			case beaten(max(1, longer, -longer)): // it takes at least that many
				continue
			default:
				edits = levenshtein.ComputeDistance(name, lower)
			}
			if !beaten(edits) && !slices.Contains(best, candidate{text, edits}) {
				best = append(best[:min(count-1, len(best))], candidate{text, edits})
				slices.SortStableFunc(best, func(a, b candidate) int { return cmp.Compare(a.edits, b.edits) })
			}
		}
	}
	quoted := make([]string, len(best))
	for i, c := range best {
		quoted[i] = strconv.Quote(c.text)
	}
	return quoted
}
