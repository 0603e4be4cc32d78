package gonbutil

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func jupyter(t *testing.T) string {
	t.Helper()
	program := os.Getenv("JUPYTER")
	if program == "" {
		t.Skip("JUPYTER does not name a jupyter with the Go kernel; make test sets it")
	}
	return program
}

// startLab serves a folder with JupyterLab on loopback, and returns the address of a notebook in it.
func startLab(t *testing.T, folder string) (address func(notebook string) string) {
	t.Helper()
	program := jupyter(t)
	home, token := t.TempDir(), rand.Text()
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	server := exec.CommandContext(ctx, program, "lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0",
		"--ServerApp.root_dir="+folder, "--IdentityProvider.token="+token, "--expose-app-in-browser",
		"--LabApp.extension_manager=readonly", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
	server.Env = append(os.Environ(), "JUPYTER_CONFIG_DIR="+home, "JUPYTER_DATA_DIR="+home, "JUPYTER_RUNTIME_DIR="+home, "TWOMODE_CELL_CACHE="+t.TempDir())
	var log bytes.Buffer
	server.Stderr, server.WaitDelay = &log, 20*time.Second
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) } // which stops the kernels too
	Check(server.Start())
	t.Cleanup(func() {
		stop()
		if err := server.Wait(); t.Failed() {
			t.Log(err, log.String())
		}
	})
	for range 1200 {
		var info struct{ URL string }
		text, _ := os.ReadFile(filepath.Join(home, fmt.Sprintf("jpserver-%d.json", server.Process.Pid)))
		if json.Unmarshal(text, &info) == nil {
			return func(notebook string) string {
				return fmt.Sprintf("%slab/workspaces/%s/tree/%s?token=%s", info.URL, rand.Text(), notebook, token)
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("JupyterLab did not start")
	return nil
}

func TestAnalyzeInJupyterLab(t *testing.T) {
	b, folder := openTab(t), t.TempDir()
	address := startLab(t, folder)
	committed := Must(os.ReadFile("../notebooks/analyze.ipynb"))
	figures := bytes.Count(committed, []byte(`"image/png": "`))
	if figures < 4 {
		t.Fatalf("the committed notebook has %d figures", figures)
	}
	const notebook = "window.jupyterapp?.shell.currentWidget"
	open := func(name string, content []byte) {
		Check(os.WriteFile(filepath.Join(folder, name), content, 0o600))
		b.visit(address(name))
		b.await(`all(".jp-Notebook h1").length`)
		b.do(chromedp.Click(chromedp.CSS(".jp-Notebook h1"))) // gives the notebook the focus
		b.await(notebook + `?.sessionContext?.session?.kernel?.connectionStatus === "connected"`)
	}

	open("analyze.ipynb", committed)
	b.await(fmt.Sprint("stills().length === ", figures))
	evaluate[bool](b, `jupyterapp.commands.execute("notebook:run-all-cells").then((passed) => (window.run = { passed })), true`)
	b.await("window.run")
	if !evaluate[bool](b, "run.passed") {
		t.Fatal("a cell failed: ", evaluate[string](b, `all(".jp-OutputArea").map((area) => area.textContent).filter(Boolean).at(-1).slice(0, 2000)`))
	}
	b.expectLive(figures - 1) // the map is not one of the charts
	b.await(theMap + "?.names.length")
	b.screenshot("lab-live")
	evaluate[bool](b, notebook+".context.save().then(() => true)")
	saved := Must(os.ReadFile(filepath.Join(folder, "analyze.ipynb")))
	if scripts := bytes.Count(saved, []byte(scriptMIME)); scripts != 1 {
		t.Errorf("the notebook holds ECharts %d times", scripts)
	}

	open("trusted.ipynb", saved)
	b.expectLive(figures - 1)
	b.await(theMap)

	// Jupyter trusts a notebook by a signature of its content.
	open("untrusted.ipynb", bytes.Replace(saved, []byte("# "), []byte("# Edited: "), 1))
	b.await(fmt.Sprint("stills().length === ", figures))
	for tries := 0; !stillIsPainted(b); tries++ {
		if tries == 30 {
			t.Error("the still is in the page, but not on the screen")
			break
		}
	}
	b.screenshot("lab-untrusted")
	if evaluate[bool](b, "!!window.twomodeCharts") {
		t.Error("a script ran in an untrusted notebook")
	}
}

// stillIsPainted scrolls to a still, and reports whether the screen has color in its
// place. JupyterLab lays out and paints a cell only some time after it comes into view.
func stillIsPainted(b tab) bool {
	b.Helper()
	evaluate[bool](b, `stills()[2].scrollIntoView({ block: "center" }), true`)
	b.do(chromedp.Sleep(time.Second))
	box := evaluate[struct{ Left, Top, Right, Bottom float64 }](b, "stills()[2].getBoundingClientRect().toJSON()")
	screen := Must(png.Decode(bytes.NewReader(Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())))))
	colored := 0
	for y := int(box.Top); y < int(box.Bottom); y++ {
		for x := int(box.Left); x < int(box.Right); x++ {
			if red, _, blue, _ := screen.At(x, y).RGBA(); red > blue+0x4000 {
				colored++
			}
		}
	}
	return colored > 300
}

// report runs analyze.ipynb on a file with the given text, and returns the address of its report.
func report(t *testing.T, text string) string {
	t.Helper()
	folder := t.TempDir()
	input := filepath.Join(folder, "edges.tsv")
	Check(os.WriteFile(input, []byte(text), 0o600))
	run := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(jupyter(t)), "twomode-batch"),
		"run", "../notebooks/analyze.ipynb", "-o", folder, "-p", "input", input, "-p", "header", "no", "-p", "quotes", "no")
	run.Env = append(os.Environ(), "TWOMODE_CELL_CACHE="+t.TempDir())
	if output, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return "file://" + filepath.Join(folder, "analyze.html")
}

func TestAnalyzeOneEdge(t *testing.T) { report(t, "a\tx\n") }

func TestReportOfADisconnectedNetworkKeepsNamesAsText(t *testing.T) {
	const name = awkwardName + " *a* [b](c) `d`"
	b := openTab(t)
	b.visit(report(t, name+"\tx\n"+name+"\ty\n"+name+"\tz\nb\tx\nb\ty\nc\tz\nd\tw\ne\tv\n"))
	b.await(`all(".twomode-figure").length > 3 && !all(".twomode-figure img, .twomode-explorer img").length`)
	b.screenshot("report")
	b.hover(name)
	for _, element := range []string{"li", "p", "td", "a"} {
		if !evaluate[bool](b, fmt.Sprintf("all(%q).some((element) => element.textContent.includes(%q))", element, name)) {
			t.Errorf("no <%s> shows the name as it is", element)
		}
	}
	if evaluate[bool](b, `!!document.getElementById("injected")`) {
		t.Error("a name became markup")
	}
}
