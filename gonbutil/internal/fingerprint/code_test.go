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
	before, _, _ := strings.Cut(source, "Cached(")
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

func TestALocalThatTheInputsDoNotSettleIsRefused(t *testing.T) {
	for _, edit := range [][2]string{
		{"}, n)", "})"},
		{"twice := 2 * n", "twice := 2 * n; twice++"},
		{"twice := 2 * n", "var twice int"},
	} {
		if _, err := codeOf(t, strings.Replace(cell, edit[0], edit[1], 1)); err == nil || !strings.Contains(err.Error(), "depends on twice") {
			t.Errorf("%q: %v", edit, err)
		}
	}
}
