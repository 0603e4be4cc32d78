package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestServingFlags(t *testing.T) {
	edges, model := tempFile(t, "edges.tsv", readers), filepath.Join(t.TempDir(), "model.npz")
	labels := tempFile(t, "books.csv", "name,title,genre\ndune,Dune,Fiction|Space\nemma,Emma,Fiction\nwalden,a=1,Essay\n")
	succeed(t, "recommend", edges, "--bottom-labels", labels, "--save", model)
	for args, want := range map[string]string{
		"--for cy --only genre=space":             "dune",
		"--for ann --except genre=Essay":          "ulysses, annotated",
		"--for cy --has dune=2 --has unsold":      "emma",
		"--has a=1 -n 1":                          "ulysses, annotated",
		"--for stranger --fallback -n 1":          "dune",
		"--for cy --deny dune --deny unsold":      "emma",
		"--for cy --candidate x --candidate emma": "emma",
	} {
		var entries []jsonEntry
		text := succeed(t, append([]string{"recommend", model, "--json"}, strings.Fields(args)...)...)
		if err := json.Unmarshal([]byte(text), &entries); err != nil || len(entries) != 1 || entries[0].Bottom != want {
			t.Errorf("%s: got %s (%v), want %s", args, text, err, want)
		}
	}
	_, notes, _ := twomode(t, "", "recommend", model, "--deny", "dune", "--deny", "x", "--deny", "y")
	if strings.Count(notes, "does not know 2 of the denied nodes") != 1 {
		t.Errorf("the notes are %q", notes)
	}
	if _, notes, _ := twomode(t, "", "embed", model); !strings.Contains(notes, "are not the scores of tuned") {
		t.Errorf("the notes are %q", notes)
	}
	tested := succeed(t, "evaluate", model, "--test", tempFile(t, "test.tsv", "top\tbottom\ncy\tdune\nnew\tnew\n"))
	if !strings.Contains(tested, "\ntuned\tranking\t0.5\t") {
		t.Errorf("the saved model's figures are %q", tested)
	}
	succeed(t, "embed", edges, "--align-to", model)
	refuse(t, "leave out the other method flags", "recommend", edges, "--settings-from", model, "--dim", "2")
	refuse(t, `no node is named "unsold"`, "recommend", edges, "--has", "unsold")
	refuse(t, "ATTRIBUTE=VALUE", "recommend", model, "--only", "genre")
}

// runRecipe runs the block of docs/recipes.md in a language, and then more, in a folder with twomode on the path.
func runRecipe(t *testing.T, folder, language, more string, interpreter ...string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the recipes need a POSIX shell")
	}
	page, err := os.ReadFile("../../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	_, recipe, _ := strings.Cut(string(page), "```"+language+"\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(folder, "twomode"))
	}
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), interpreter[0], append(interpreter[1:], recipe+more)...)
	command.Dir = folder
	command.Env = append(os.Environ(), programVariable+"=1", "PATH="+folder+":"+os.Getenv("PATH"))
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func TestTheShopRecipe(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var log strings.Builder
	log.WriteString("InvoiceNo,StockCode,Quantity,InvoiceDate,CustomerID\n1,p0,1,2011-01-01 08:00:00,\n")
	for row := range 2000 {
		customer := rng.IntN(100)
		fmt.Fprintf(&log, "%d,p%d,%d,2011-%02d-%02d 09:30:00,%d.0\n",
			row, rng.IntN(20)*4+customer%4, rng.IntN(30)-1, 1+row/200, 1+row%200/8, 17000+customer)
	}
	folder := filepath.Dir(tempFile(t, "orders.csv", log.String()))
	if err := os.WriteFile(filepath.Join(folder, "stock.txt"), []byte("p0\np1\np2\np3\nbrand new\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	output := runRecipe(t, folder, "sh", "twomode recommend nightly.npz $lists --for 17002.0 -n 1 --json", "sh", "-ec")
	for _, want := range []string{
		"\ntrending\tranking\t", "the latest edges", "reuses an earlier model", "1 of the candidates", `"bottom":"p2"`,
	} {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}

func TestThePandasRecipe(t *testing.T) {
	python := os.Getenv("PYTHON")
	if python == "" {
		t.Skip("set PYTHON to an interpreter with pandas and pyarrow to run this test")
	}
	const use = `
events = pd.DataFrame({"user": [1, 2, 2, 3], "item": ["007", "007", "=x", "z"], "weight": 1.0})
events["time"] = pd.date_range("2026-01-01", periods=4)
print(recommend(events, 1).query("user == 1")["item"].tolist())`
	if output := runRecipe(t, t.TempDir(), "python", use, python, "-c"); !strings.HasSuffix(output, "['=x']\n") {
		t.Errorf("got %s", output)
	}
}
