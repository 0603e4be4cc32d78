package gonbutil

import (
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/gonbutil/internal/attribute"
)

const (
	maxGroups  = 22
	otherGroup = "other"
)

// A group is the points of a layer that make one series.
type group struct {
	name    string
	members []int
}

// split lists a layer's groups: bars in order of first appearance, and points by
// name, so that their colors do not depend on their order. Too many are listed by
// size. "other" comes first, and so lies under the rest.
func (l *layer) split() []group {
	if l.groups == nil {
		all := make([]int, l.data.Len())
		for i := range all {
			all[i] = i
		}
		return []group{{l.name, all}}
	}
	var groups []group
	place := map[string]int{}
	for i, name := range l.groups {
		name = cmp.Or(name, l.name)
		if _, seen := place[name]; !seen {
			place[name] = len(groups)
			groups = append(groups, group{name: name})
		}
		groups[place[name]].members = append(groups[place[name]].members, i)
	}
	if l.bars {
		return groups
	}
	slices.SortFunc(groups, func(a, b group) int {
		switch {
		case a.name == b.name:
			return 0
		case a.name == otherGroup:
			return -1
		case b.name == otherGroup:
			return 1
		}
		return attribute.Compare(a.name, b.name)
	})
	if len(groups) <= maxGroups {
		return groups
	}
	slices.SortStableFunc(groups, func(a, b group) int { return len(b.members) - len(a.members) })
	other := group{name: otherGroup}
	for _, small := range groups[maxGroups:] {
		other.members = append(other.members, small.members...)
	}
	return append([]group{other}, groups[:maxGroups]...)
}
