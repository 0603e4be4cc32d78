// Package attribute decides which values of a node attribute get a color of their own.
package attribute

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
)

// Values returns each node's value of the named attribute, or nil if the nodes lack it.
func Values(names *bigraph.Names, attribute string) []string {
	for _, a := range names.Attributes() {
		if a.Name == attribute {
			return a.Values
		}
	}
	return nil
}

// Names lists the attributes that any of the sides has.
func Names(sides ...*bigraph.Names) []string {
	var names []string
	for _, side := range sides {
		for _, a := range side.Attributes() {
			if !slices.Contains(names, a.Name) {
				names = append(names, a.Name)
			}
		}
	}
	return names
}

// Kinds lists the values that get a color, in the order of the palette: the most
// frequent, as many as there are colors. It reports whether that is all of them.
func Kinds(values ...[]string) (kinds []string, all bool) {
	counts := map[string]int{}
	for _, value := range slices.Concat(values...) {
		counts[value]++
	}
	delete(counts, "")
	kinds = slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], Compare(a, b))
	})
	kinds = kinds[:min(len(kinds), len(scene.Palette))]
	slices.SortFunc(kinds, Compare)
	return kinds, len(kinds) == len(counts)
}

// Compare orders values for a legend: whole numbers by size, and then text.
func Compare(a, b string) int {
	x, errA := strconv.Atoi(a)
	y, errB := strconv.Atoi(b)
	switch {
	case errA == nil && errB == nil:
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
	case errA == nil:
		return -1
	case errB == nil:
		return 1
	}
	return cmp.Compare(a, b)
}
