package fingerprint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const cell = `package main
import "example.com/fast"
var dim, unused = 64, 0
var title = "a"
type shape struct{}
func (shape) area() int { return 1 }
func helper() int { return dim + shape{}.area() + fast.N }
func result(n int) int {
	twice := 2 * n
	return gonbutil.Cached(func() int { local := 1; return helper() + twice + local }, n)
}
func main() { println(title, result(1)) }
`

func codeOf(t *testing.T, source string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	var digest strings.Builder
	before, _, _ := strings.Cut(source, "gonbutil.Cached")
	err := putCode(&digest, path, 1+strings.Count(before, "\n"), strings.ToUpper)
	return digest.String(), err
}

func TestOnlyCodeThatIsReachedCounts(t *testing.T) {
	original, err := codeOf(t, cell)
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range []struct {
		old, new string
		matters  bool
	}{
		{"64", "32", true},
		{"return 1", "return 2", true},
		{"2 * n", "3 * n", true},
		{"example.com", "example.org", true},
		{"func main", "func init() { dim++ }\nfunc main", true},
		{`"a"`, `"b"`, false},
		{"println", "print", false},
		{"func helper", "func other() {}\n\nfunc helper", false},
	} {
		edited, err := codeOf(t, strings.Replace(cell, edit.old, edit.new, 1))
		if err != nil || (edited != original) != edit.matters {
			t.Errorf("%+v: changed is %v, error %v", edit, edited != original, err)
		}
	}
}

func TestAFileThatTheCodeNamesCounts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "edges.csv")
	seen := map[string]bool{}
	for _, content := range []string{"a,x", "b,x", "a,x"} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		code, err := codeOf(t, strings.Replace(cell, "64", "read(`"+path+"`)", 1))
		if err != nil {
			t.Fatal(err)
		}
		seen[code] = true
	}
	if len(seen) != 2 {
		t.Errorf("two contents have %d fingerprints", len(seen))
	}
}

func TestAFieldSettlesItself(t *testing.T) {
	if _, err := codeOf(t, strings.NewReplacer("2 * n", "n.Part.Len()", "}, n)", "}, n.Part)").Replace(cell)); err != nil {
		t.Error(err)
	}
}

func TestALocalThatTheInputsDoNotSettleIsRefused(t *testing.T) {
	for _, edit := range [][2]string{
		{"}, n)", "})"},
		{"twice := 2 * n", "twice := 2 * n; twice++"},
		{"twice := 2 * n", "var twice int"},
		{"}, n)", "}, n > 0)"},
		{"}, n)", "}, n.Part)"},
		{"twice := 2 * n", "twice := 0; fill(&twice)"},
		{"twice := 2 * n", "twice := counter{}; twice.Add(n)"},
		{"Cached(func() int { local := 1; return helper() + twice + local }, n)", "Cached[int](func() int { return twice })"},
	} {
		if _, err := codeOf(t, strings.Replace(cell, edit[0], edit[1], 1)); err == nil || !strings.Contains(err.Error(), "depends on twice") {
			t.Errorf("%q: %v", edit, err)
		}
	}
}
