package bigraph

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// An UnknownNameError is the error of [Names.Find] when no node has a name or label.
type UnknownNameError struct {
	Name    string
	Nearest []string // up to three names or labels, the most alike first
}

func (e *UnknownNameError) Error() string {
	if len(e.Nearest) == 0 {
		return fmt.Sprintf("no node is named %q", e.Name)
	}
	return fmt.Sprintf("no node is named %q: the nearest names are %s", e.Name, quoteAll(e.Nearest))
}

// How many names an error shows.
const (
	nearestShown   = 3
	ambiguousShown = 10
)

// Find returns the node that a person means by name: the one so named, or else the only one so labeled.
// It also tries the name without spaces around it. If there is no such node, the error is an [*UnknownNameError].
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
			return 0, n.ambiguous(name, labeled)
		}
	}
	return 0, &UnknownNameError{Name: trimmed, Nearest: n.nearest(trimmed)}
}

// Has reports whether some node has this name or label, as Find matches them. It does not look for near names.
func (n *Names) Has(name string) bool {
	return slices.ContainsFunc([]string{name, strings.TrimSpace(name)}, func(name string) bool {
		_, named := n.Index(name)
		return named || len(n.byLabel()[name]) > 0
	})
}

func (n *Names) ambiguous(label string, nodes []int32) error {
	var names []string
	for _, node := range nodes[:min(ambiguousShown, len(nodes))] {
		names = append(names, n.Name(int(node)))
	}
	choices := quoteAll(names)
	if more := len(nodes) - len(names); more > 0 {
		choices += fmt.Sprintf(", or %d more", more)
	}
	return fmt.Errorf("%q labels several nodes: use one of the names %s", label, choices)
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return strings.Join(quoted, ", ")
}

// nearest lists the names or labels that take the fewest edits to reach from name, ignoring case.
func (n *Names) nearest(name string) (texts []string) {
	type candidate struct {
		text  string
		edits int
	}
	var best []candidate // in rising order of edits
	name = strings.ToLower(name)
	for node := range n.Len() {
		for _, text := range slices.Compact([]string{n.Label(node), n.Name(node)}) {
			limit := math.MaxInt
			if len(best) == nearestShown {
				limit = best[nearestShown-1].edits
			}
			c := candidate{text, editsWithin(limit, name, strings.ToLower(text))}
			if c.edits < limit && !slices.Contains(best, c) {
				best = append(best[:min(nearestShown-1, len(best))], c)
				slices.SortStableFunc(best, func(a, b candidate) int { return cmp.Compare(a.edits, b.edits) })
			}
		}
	}
	for _, c := range best {
		texts = append(texts, c.text)
	}
	return texts
}

// editsWithin is the Levenshtein distance, but for two cases. A text that contains name is one edit
// away, and the result is limit where the lengths alone show that the distance is no less.
func editsWithin(limit int, name, text string) int {
	if text == name {
		return 0
	}
	if strings.Contains(text, name) {
		return 1
	}
	longer := utf8.RuneCountInString(text) - utf8.RuneCountInString(name)
	if max(1, longer, -longer) >= limit {
		return limit
	}
	return levenshtein.ComputeDistance(name, text)
}
