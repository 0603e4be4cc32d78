// Package live turns panels into ECharts charts that need no network.
//
// A page gets the [Script] once and the [HTML] of each figure, in either order.
// The HTML shows a still image until the script replaces it, so a page that may
// not run scripts still has the picture. Chart data travel as compressed JSON in
// an attribute, where no name can be taken for markup or code.
package live

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"reflect"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

var (
	//go:embed echarts.min.js.gz
	echarts []byte
	//go:embed live.js
	runtime string
)

var encode = base64.StdEncoding.EncodeToString

// Script is the HTML that loads ECharts and brings every figure of the page to life.
func Script() string {
	return fmt.Sprintf("<script>(%s)(%q)</script>", runtime, encode(echarts))
}

// HTML is a figure of rows of panels, with its still: a PNG image of the given width.
// On a phone it shows narrow in their place, if that has any panels.
func HTML(rows [][]scene.Panel, narrow []scene.Panel, still []byte, width int, description string) (string, error) {
	var charts []chart
	for _, row := range rows {
		for i, layout := range scene.Arrange(row) {
			charts = append(charts, newChart(row[i], layout))
		}
	}
	for i, panel := range narrow {
		variant := newChart(panel, scene.Arrange(narrow[i : i+1])[0])
		if reflect.DeepEqual(variant.Option["series"], charts[i].Option["series"]) {
			delete(variant.Option, "series")
		}
		charts[i].Narrow = &variant
	}
	packed, err := Pack(charts)
	return fmt.Sprintf(figureHTML, width, packed, encode(still), html.EscapeString(description)), err
}

// Pack writes a value as JSON, compressed and in base 64, which is safe in an attribute.
func Pack(value any) (string, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := json.NewEncoder(zipper).Encode(value); err != nil {
		return "", err
	}
	err := zipper.Close()
	return encode(packed.Bytes()), err
}

const figureHTML = `<div class="twomode-figure tex2jax_ignore mathjax_ignore" ` +
	`style="max-width:%dpx" data-charts="%s">` +
	`<img src="data:image/png;base64,%s" width="%[1]d" alt="%[4]s" style="max-width:100%%">` +
	`<script>(window.twomodeFigures ??= []).push(document.currentScript.parentElement)</script></div>`

// Page is a web page that holds a figure and nothing else.
func Page(title, figure string) string {
	const head = `<!DOCTYPE html><html lang="en"><meta charset="utf-8">` +
		`<meta name="viewport" content="width=device-width, initial-scale=1">`
	return head + "<title>" + html.EscapeString(title) + "</title>" + figure + Script()
}
