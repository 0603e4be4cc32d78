package collect

import (
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// IsLabelName reports whether an attribute of this name is what a node is shown as.
func IsLabelName(name string) bool {
	name, _, _ = strings.Cut(strings.ToLower(name), ":") // RecBole adds a type.
	return slices.Contains([]string{"label", "title", "name", "displayname", "display_name", "display name"}, name)
}

// Describe gives names the attributes that their file has for them. The first that is named as a label is the label.
func Describe(names *bigraph.Names, attributes []bigraph.Attribute) (*bigraph.Names, error) {
	if len(attributes) == 0 || names.Len() == 0 {
		return names, nil
	}
	at := slices.IndexFunc(attributes, func(a bigraph.Attribute) bool { return IsLabelName(a.Name) })
	if at < 0 {
		return names.WithLabels(make([]string, names.Len()), attributes...)
	}
	return names.WithLabels(attributes[at].Values, slices.Concat(attributes[:at], attributes[at+1:])...)
}
