package gonbutil

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A browser is what the tests of a report need from Chromium and Firefox alike.
type browser interface {
	open(address string, width int)
	text(expression string) string
	press(keys string)
	click(x, y float64)
	picture() []byte
}

const enterKey, tabKey, leftKey = kb.Enter, kb.Tab, kb.ArrowLeft

func openChromium(t *testing.T) browser {
	b := openTab(t)
	dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	Must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: dark}))
	return b
}

func (b tab) open(address string, width int) {
	b.do(chromedp.EmulateViewport(int64(width), 900), chromedp.Navigate("about:blank"), chromedp.Navigate(address))
}
func (b tab) text(expression string) string { return evaluate[string](b, "String("+expression+")") }
func (b tab) press(keys string)             { b.do(chromedp.KeyEvent(keys)) }
func (b tab) click(x, y float64)            { b.do(chromedp.MouseClickXY(x, y)) }
func (b tab) picture() []byte               { return Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())) }

// ringReport is the command's report on 40 plants in a ring, each visited by five insects.
// Plant 0 and the sides have names that hold markup.
func ringReport(t *testing.T) string {
	t.Helper()
	var edges strings.Builder
	edges.WriteString("<i id=injected>plant\tinsect\n")
	for plant := range 40 {
		name := fmt.Sprint("Plantà ", plant)
		if plant == 0 {
			name = awkwardName
		}
		for insect := range 5 {
			fmt.Fprintf(&edges, "%s\tInsect %d\n", name, (plant+insect)%40)
		}
	}
	folder := t.TempDir()
	input, page := filepath.Join(folder, "edges.tsv"), filepath.Join(folder, "report.html")
	Check(os.WriteFile(input, []byte(edges.String()), 0o600))
	command := exec.CommandContext(t.Context(), "go", "run", "../cmd/twomode", "report", input,
		"--header", "--no-quotes", "--title", awkwardName, "-o", page)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return "file://" + page
}

// A reader is a person with a report in a browser.
type reader struct {
	*testing.T
	browser
}

const (
	theMap  = `document.querySelector(".twomode-explorer")?.twomodeMap`
	theCard = `document.querySelector(".card h3")?.textContent`
)

// expect waits for an expression to have a value.
func (r reader) expect(expression, want string) {
	r.Helper()
	for deadline := time.Now().Add(2 * time.Minute); r.text(expression) != want; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("%s is %q, not %q", expression, r.text(expression), want)
		}
	}
}

func (r reader) number(expression string) float64 {
	return Must(strconv.ParseFloat(r.text(expression), 64))
}

func (r reader) load(address string, width int) {
	r.open(address, width)
	r.expect("innerWidth", fmt.Sprint(width))
	r.expect(theMap+`?.names.length > 0 && !document.querySelector("img")`, "true")
}

func (r reader) keep(name string) []byte {
	picture := r.picture()
	Check(os.WriteFile(filepath.Join(r.ArtifactDir(), name+".png"), picture, 0o600))
	return picture
}

func TestReportInBrowsers(t *testing.T) {
	address := ringReport(t)
	for name, start := range map[string]func(*testing.T) browser{"Chromium": openChromium, "Firefox": openFirefox} {
		t.Run(name, func(t *testing.T) {
			r := reader{t, start(t)}
			r.load(address, 1200)
			r.expect(`document.querySelector("h1").textContent`, awkwardName)
			r.searchesAndFollowsLinksByKeyboard()
			r.choosesOnTheMap()
			r.expect(`!!document.getElementById("injected")`, "false")
			r.expect(`performance.getEntriesByType("resource").filter((r) => !r.name.startsWith("data:")).length`, "0")

			r.load(address+"#bottom=Insect%207", 390)
			r.expect(theCard, "Insect 7")
			r.fitsAPhoneInTheDark()
		})
	}
}

func (r reader) searchesAndFollowsLinksByKeyboard() {
	for tabs := 0; r.text("document.activeElement.type") != "search"; tabs++ {
		if tabs == 10 {
			r.Fatal("Tab does not reach the search box")
		}
		r.press(tabKey)
	}
	r.press("planta 1" + enterKey) // not 10 to 19, and in spite of the accent
	r.expect(theCard, "Plantà 1")
	r.press("script" + enterKey)
	r.expect(theCard, awkwardName)
	r.expect(theMap+".edges.length", "5")
	const lists = `[...document.querySelectorAll(".card .links")]`
	r.expect(lists+`.map((list) => list.firstChild.textContent.split(" ")[0])`, "Neighbors:,Similar,Recommended,In")
	r.expect(`[...`+lists+`[0].querySelectorAll("a")].map((a) => a.textContent).sort()`, "Insect 0,Insect 1,Insect 2,Insect 3,Insect 4")
	r.expect(`[...`+lists+`[1].querySelectorAll("a")].slice(0, 2).map((a) => a.textContent).sort()`, "Plantà 1,Plantà 39")
	r.keep("chosen")

	neighbor := r.text(`(document.querySelector(".card a").focus(), document.activeElement.textContent)`)
	r.press(enterKey)
	r.expect(theCard, neighbor)
	r.text("history.back()")
	r.expect(theCard, awkwardName)
}

func (r reader) choosesOnTheMap() {
	r.text(theMap + `.canvas.focus()`)
	r.press("+")
	r.expect(theMap+".zoom", "2")
	r.press("0")
	r.expect(theMap+".zoom + "+theMap+".frame", "1")
	place := theMap + ".view.project(0)"
	before := r.text(place)
	r.press(leftKey)
	r.expect(fmt.Sprintf("String(%s) !== %q && !%s.frame", place, before, theMap), "true")

	r.text(theMap + `.canvas.scrollIntoView()`)
	node := r.text(fmt.Sprintf("%s.screen.findLastIndex((x, i) => i %% 2 === 0 && !isNaN(x)) / 2", theMap))
	x := r.number(fmt.Sprintf("%s.canvas.getBoundingClientRect().x + %[1]s.screen[2 * %s]", theMap, node))
	y := r.number(fmt.Sprintf("%s.canvas.getBoundingClientRect().y + %[1]s.screen[2 * %s + 1]", theMap, node))
	r.click(x, y)
	r.expect(theCard, r.text(fmt.Sprintf("%s.network.labels[%s]", theMap, node)))
}

func (r reader) fitsAPhoneInTheDark() {
	const overflowing = `[document.documentElement, ...document.querySelectorAll(".twomode-figure > div, .block")]` +
		`.filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.ariaLabel ?? e.textContent.slice(0, 40))`
	r.expect(overflowing, "")
	r.expect(theMap+".canvas.clientWidth >= 340", "true")
	r.expect("getComputedStyle("+theMap+".canvas).touchAction", "pan-y")

	r.text(`document.querySelector("#hubs").scrollIntoView()`)
	if ink := meanInk(Must(png.Decode(bytes.NewReader(r.keep("phone"))))); ink < 0.8 {
		r.Errorf("in dark mode, the screen with a chart is %.2f dark", ink)
	}
}
