package gonbutil

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/twomode-go/twomode/gonbutil/internal/live"
)

// A tab is a page of headless Chromium that can reach loopback and nothing else.
type tab struct {
	*testing.T
	ctx context.Context
}

// helpers are functions for the tests' expressions.
const helpers = `
window.all = (selector) => [...document.querySelectorAll(selector)];
window.charts = () => all(".twomode-figure [_echarts_instance_]").map(twomodeCharts.getInstanceByDom);
window.stills = () => all("img").filter((img) => img.naturalWidth > 300);
// colored counts a chart's pixels that are not gray, as axes and text are, or are just the gray of its nodes.
window.colored = (chart) => {
  const grayNodes = chart.getOption().series.some((series) => series.type === "scatter" && series.itemStyle.color === "#777777");
  let count = 0;
  for (const canvas of chart.getDom().querySelectorAll("canvas")) {
    const rgba = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    for (let i = 0; i < rgba.length; i += 4) {
      const spread = Math.max(Math.abs(rgba[i] - rgba[i + 1]), Math.abs(rgba[i] - rgba[i + 2]));
      count += spread > 60 || (grayNodes && spread === 0 && rgba[i] === 0x77 && rgba[i + 3] === 255);
    }
  }
  return count;
};
// place scrolls to the point with the given label, and returns where it is.
window.place = (label) => {
  for (const chart of charts()) {
    const row = chart.getOption().series.flatMap((series) => series.data ?? []).find((row) => row[3] === label);
    if (!row) continue;
    chart.getDom().scrollIntoView({ block: "center" });
    const [x, y] = chart.convertToPixel("grid", row.slice(0, 2)), box = chart.getDom().getBoundingClientRect();
    return [box.x + x, box.y + y];
  }
};
true`

func openTab(t *testing.T) tab {
	t.Helper()
	program := ""
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil && program == "" {
			program = path
		}
	}
	if program == "" {
		t.Skip("no Chromium: put it on PATH or set CHROMIUM")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.WindowSize(1300, 1000), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stopBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser() })
	// A headless page gets no focus events unless it is told to.
	if _, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}); err != nil {
		t.Fatal(err)
	}
	return tab{t, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func evaluate[T any](b tab, expression string) T {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return result
}

func (b tab) visit(address string) {
	b.Helper()
	b.do(chromedp.Navigate(address))
	evaluate[bool](b, helpers)
}

// await waits until a condition holds in the page.
func (b tab) await(condition string) {
	b.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !evaluate[bool](b, "!!("+condition+")"); time.Sleep(250 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.screenshot("timeout")
			b.Fatalf("waited in vain for %s", condition)
		}
	}
}

// screenshot saves the page for a person to look at; go test -artifacts keeps it.
func (b tab) screenshot(name string) {
	b.Helper()
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(b.ArtifactDir(), name+".png"), picture, 0o600)
	}
	if err != nil {
		b.Fatal(err)
	}
}

// hover moves the pointer to the point with the given label, and waits for a tooltip that begins with it.
func (b tab) hover(label string) {
	b.Helper()
	for range 20 { // the page may still be moving
		at := evaluate[[2]float64](b, fmt.Sprintf("place(%q)", label))
		b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]), chromedp.Sleep(300*time.Millisecond))
		if evaluate[bool](b, fmt.Sprintf(`all(".twomode-tip").some((tip) => tip.textContent.startsWith(%q))`, label)) {
			return
		}
	}
	b.Errorf("hovering on %q shows %q", label, evaluate[[]string](b, `all(".twomode-tip").map((tip) => tip.textContent)`))
}

// expectLive waits for every figure to come alive, and checks that each chart has drawn data.
func (b tab) expectLive(figures int) {
	b.Helper()
	b.await(fmt.Sprintf(`all(".twomode-figure").length >= %d && !all(".twomode-figure img").length`, figures))
	for i, pixels := range evaluate[[]int](b, "charts().map(colored)") {
		if pixels < 300 {
			b.Errorf("chart %d has %d colored pixels", i, pixels)
		}
	}
}

func writePage(t *testing.T, html string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, []byte(`<!DOCTYPE html><meta charset="utf-8">`+html), 0o600); err != nil {
		t.Fatal(err)
	}
	return "file://" + path
}

func TestACrowdOfHollowPointsShows(t *testing.T) {
	b := openTab(t)
	xs, ys := draws(9000, 1, angle), draws(9000, 2, angle)
	var page strings.Builder
	for _, n := range []int{1000, 9000} {
		page.WriteString(shown(t, Plot("", "", "").Points("", XY(xs[:n], ys[:n])).Hollow().Show)[0].Data[protocol.MIMETextHTML].(string))
	}
	b.visit(writePage(t, page.String()+live.Script()))
	b.expectLive(2)
	if pixels := evaluate[[]int](b, "charts().map(colored)"); pixels[1] < pixels[0] {
		t.Errorf("1,000 and 9,000 points color %v pixels", pixels)
	}
}

func TestGalleryInBrowser(t *testing.T) {
	b := openTab(t)
	figures := gallery()
	var page strings.Builder
	for _, output := range shown(t, func() {
		for _, figure := range figures {
			figure.Show()
		}
		Table(awkwardName, []struct{ Name string }{{awkwardName}}).Show()
		Claim(awkwardName, awkwardName).AtLeast(1, 2).Note("%s", awkwardName).Show()
	}) {
		page.WriteString(output.Data[protocol.MIMETextHTML].(string))
	}

	b.visit(writePage(t, page.String()))
	b.await(fmt.Sprint("stills().length === ", len(figures)))
	b.screenshot("still")

	b.visit(writePage(t, page.String()+live.Script()))
	b.expectLive(len(figures))
	b.screenshot("live")
	b.hover(awkwardName)
	if evaluate[bool](b, `!!document.getElementById("injected")`) {
		t.Error("a name became markup")
	}
	if got := evaluate[string](b, `document.querySelector("td").textContent`); got != awkwardName {
		t.Errorf("the table shows %q", got)
	}

	// The wheel scrolls the page, and with Ctrl it zooms.
	zoom := func(modifiers int64) float64 {
		at := evaluate[[2]float64](b, fmt.Sprintf("place(%q)", awkwardName))
		b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, at[0], at[1], func(event *input.DispatchMouseEventParams) {
			event.DeltaX, event.DeltaY, event.Modifiers = 1, -120, modifiers // a delta of 0 would be left out
		}), chromedp.Sleep(500*time.Millisecond))
		return evaluate[float64](b, "charts()[6].getOption().dataZoom[0].end")
	}
	if plain, withCtrl := zoom(0), zoom(int64(chromedp.ModifierCtrl)); plain != 100 || withCtrl == 100 {
		t.Errorf("the x axis ends at %v%% after the wheel, and at %v%% after Ctrl and the wheel", plain, withCtrl)
	}

	// Zoomed in, any one of the disk's 100,000 nodes can be told from its neighbors.
	evaluate[bool](b, `{
		const disk = charts().at(-1), [x, y] = disk.getOption().series.find((series) => series.large).data[2000];
		disk.dispatchAction({ type: "dataZoom", batch: [x, y].map((at, i) => ({ dataZoomIndex: i, startValue: at - 0.05, endValue: at + 0.05 })) });
		true
	}`)
	b.hover(evaluate[string](b, "charts().at(-1).getOption().series.find((series) => series.large).data[2000][3]"))
	b.screenshot("zoomed")
}
