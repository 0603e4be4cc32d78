// Package explorer makes the part of a report that can be searched: a map, and a
// card for each node with links to its neighbors, its similar nodes and its recommendations.
//
// The network travels as compressed JSON in an attribute, where no name can be
// taken for markup or code.
package explorer

import (
	"embed"
	"encoding/base64"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/gonbutil/internal/attribute"
	"github.com/twomode-go/twomode/gonbutil/internal/live"
	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
)

//go:embed *.js *.css *.html
var files embed.FS

// A Node is a node of either side.
type Node struct {
	Side   bigraph.Side
	Number int32
}

// A View is a map: a node's place in the unit disk or on the unit sphere, or nil if it has none.
type View struct {
	Name  string
	Place func(Node) []float64
}

// An Explorer is what there is to show of a network.
type Explorer struct {
	Graph                *bigraph.Graph
	Nouns                [2]string
	Nodes                []Node // those on the page, the best connected first
	Views                []View
	Similar, Recommended map[Node][]Node
	Still                []byte // a PNG image of the map, for where scripts may not run
	Width                int
}

// BestConnected lists the nodes of both sides by falling degree. It stops at maxNodes,
// or before the edges among them pass maxEdges.
func BestConnected(g *bigraph.Graph, maxNodes, maxEdges int) []Node {
	var nodes []Node
	var kept [2][]bool
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		kept[side] = make([]bool, g.Names(side).Len())
		for number := range kept[side] {
			nodes = append(nodes, Node{side, int32(number)})
		}
	}
	degree := func(n Node) int { return g.From(n.Side).Degree(int(n.Number)) }
	slices.SortStableFunc(nodes, func(a, b Node) int { return degree(b) - degree(a) })
	edges := 0
	for i, node := range nodes {
		for _, neighbor := range g.From(node.Side).Neighbors(int(node.Number)) {
			if kept[node.Side.Other()][neighbor] {
				edges++
			}
		}
		if i == maxNodes || edges > maxEdges {
			return nodes[:i]
		}
		kept[node.Side][node.Number] = true
	}
	return nodes
}

// network is what explorer.js reads. Its lists are by a node's place in Explorer.Nodes.
type network struct {
	Nouns       [2]string     `json:"nouns"`
	Palette     []string      `json:"palette"`
	Ramp        []string      `json:"ramp"`
	Unit        int           `json:"unit"`
	Sides       []int         `json:"sides"`
	Names       []string      `json:"names"`
	Labels      []string      `json:"labels"` // empty where the name serves
	Degrees     []int         `json:"degrees"`
	Gaps        [][]int32     `json:"gaps"` // between a node's neighbors that come before it
	Similar     [][]int32     `json:"similar"`
	Recommended [][]int32     `json:"recommended"`
	Attributes  []nodeColumn  `json:"attributes"`
	Views       []coordinates `json:"views"`
}

// A nodeColumn is an attribute, with each node's value as a place in Values.
type nodeColumn struct {
	Name    string   `json:"name"`
	Values  []string `json:"values"`
	Codes   []int    `json:"codes"`
	Colored []int    `json:"colored"` // the values that have a color, in the order of the palette
}

type coordinates struct {
	Name        string  `json:"name"`
	Coordinates [][]int `json:"coordinates"`
}

// unit is a coordinate of 1. Five digits keep the nodes apart when zoomed in a thousand times.
const unit = 99_999

// HTML is the explorer, with its script.
func (e Explorer) HTML() (string, error) {
	packed, err := live.Pack(e.network())
	if err != nil {
		return "", err
	}
	read := func(names ...string) (text string) {
		for _, name := range names {
			file, _ := files.ReadFile(name) // they are compiled in
			text += string(file)
		}
		return text
	}
	fields := map[string]any{
		// Base 64 needs no escaping, and escaping its + signs would add a twentieth to its length.
		"Network": template.HTMLAttr(`data-network="` + packed + `"`),
		"Top":     e.Nouns[0], "Bottom": e.Nouns[1], "Width": e.Width,
		"Style":  template.CSS(read("explorer.css")),
		"Script": template.JS(read("views.js", "map.js", "gestures.js", "panel.js", "colors.js", "explorer.js")),
	}
	if e.Still != nil {
		fields["Still"] = template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(e.Still))
	}
	var page strings.Builder
	err = template.Must(template.ParseFS(files, "explorer.html")).Execute(&page, fields)
	return page.String(), err
}

func (e Explorer) network() network {
	n := network{Nouns: e.Nouns, Unit: unit, Attributes: []nodeColumn{}, Views: []coordinates{}}
	for _, color := range scene.Palette {
		n.Palette = append(n.Palette, scene.Hex(color))
	}
	for _, color := range scene.Ramp {
		n.Ramp = append(n.Ramp, scene.Hex(color))
	}
	var places [2][]int32 // of each node in e.Nodes, or −1
	for side := range places {
		places[side] = slices.Repeat([]int32{-1}, e.Graph.Names(bigraph.Side(side)).Len())
	}
	for place, node := range e.Nodes {
		places[node.Side][node.Number] = int32(place)
	}
	onPage := func(nodes []Node) (list []int32) {
		for _, node := range nodes {
			if place := places[node.Side][node.Number]; place >= 0 {
				list = append(list, place)
			}
		}
		return list
	}
	for place, node := range e.Nodes {
		g, number := e.Graph.From(node.Side), int(node.Number)
		name, label := g.TopNames().Name(number), g.TopNames().Label(number)
		if label == name {
			label = ""
		}
		n.Sides = append(n.Sides, int(node.Side))
		n.Names = append(n.Names, name)
		n.Labels = append(n.Labels, label)
		n.Degrees = append(n.Degrees, g.Degree(number))
		n.Gaps = append(n.Gaps, gapsBefore(int32(place), g.Neighbors(number), places[node.Side.Other()]))
		n.Similar = append(n.Similar, onPage(e.Similar[node]))
		n.Recommended = append(n.Recommended, onPage(e.Recommended[node]))
	}
	for _, name := range attribute.Names(e.Graph.TopNames(), e.Graph.BottomNames()) {
		place := len(n.Attributes)
		if name == community.AttributeName {
			place = 0 // the first colors the map
		}
		n.Attributes = slices.Insert(n.Attributes, place, e.column(name))
	}
	for _, view := range e.Views {
		n.Views = append(n.Views, e.coordinates(view))
	}
	return n
}

// gapsBefore lists the places of the neighbors that come before a node, each less the
// one before it. So every edge is listed once, in small numbers that compress well.
func gapsBefore(place int32, neighbors, places []int32) (gaps []int32) {
	for _, neighbor := range neighbors {
		if other := places[neighbor]; 0 <= other && other < place {
			gaps = append(gaps, other)
		}
	}
	slices.Sort(gaps)
	for i := len(gaps) - 1; i > 0; i-- {
		gaps[i] -= gaps[i-1]
	}
	return gaps
}

func (e Explorer) column(name string) nodeColumn {
	values := [2][]string{attribute.Values(e.Graph.TopNames(), name), attribute.Values(e.Graph.BottomNames(), name)}
	column, codes := nodeColumn{Name: name, Colored: []int{}}, map[string]int{}
	code := func(value string) int {
		if _, known := codes[value]; !known {
			codes[value] = len(column.Values)
			column.Values = append(column.Values, value)
		}
		return codes[value]
	}
	kinds, _ := attribute.Kinds(values[:]...)
	for _, kind := range kinds {
		column.Colored = append(column.Colored, code(kind))
	}
	for _, node := range e.Nodes {
		value := ""
		if values[node.Side] != nil {
			value = values[node.Side][node.Number]
		}
		column.Codes = append(column.Codes, code(value))
	}
	return column
}

func (e Explorer) coordinates(view View) coordinates {
	points := make([][]int, len(e.Nodes))
	for i, node := range e.Nodes {
		for _, x := range view.Place(node) {
			points[i] = append(points[i], int(math.Round(x*unit)))
		}
	}
	return coordinates{view.Name, points}
}
