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
func HTML(rows [][]scene.Panel, still []byte, width int, description string) (string, error) {
	var charts []chart
	for _, row := range rows {
		for i, layout := range scene.Arrange(row) {
			charts = append(charts, newChart(row[i], layout))
		}
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := json.NewEncoder(zipper).Encode(charts); err != nil {
		return "", err
	}
	if err := zipper.Close(); err != nil {
		return "", err
	}
	return fmt.Sprintf(figureHTML, width, encode(packed.Bytes()), encode(still), html.EscapeString(description)), nil
}

const figureHTML = `<div class="twomode-figure tex2jax_ignore mathjax_ignore" style="max-width:%dpx" data-charts="%s">` +
	`<img src="data:image/png;base64,%s" width="%[1]d" alt="%[4]s" style="max-width:100%%">` +
	`<script>(window.twomodeFigures ??= []).push(document.currentScript.parentElement)</script></div>`
