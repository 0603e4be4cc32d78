package recommend_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/recommend"
)

// A server answers from the newest model that loaded without an error.
type server struct {
	model atomic.Pointer[recommend.Recommender]
}

// reload swaps in the model file. Requests under way finish with the model that they began with.
func (s *server) reload(path string) error {
	model, err := recommend.Load(path)
	if err == nil {
		s.model.Store(model)
	}
	return err
}

// ServeHTTP answers /?user=NAME&item=NAME&item=… with a JSON list. The items are those of the user's session.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var session []recommend.Item
	for _, name := range r.URL.Query()["item"] {
		session = append(session, recommend.Item{Name: name})
	}
	options := recommend.Options{N: 10, Fallback: true}
	list, err := s.model.Load().ForSession(r.Context(), options, r.URL.Query().Get("user"), session...)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(list)
}

func TestTheServerRecipe(t *testing.T) {
	_, recipe, _ := strings.Cut(string(fixture.Must(os.ReadFile("../../docs/recipes.md"))), "```go\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	if recipe == "" || !strings.Contains(string(fixture.Must(os.ReadFile("server_test.go"))), recipe) {
		t.Error("the server in docs/recipes.md is not the one in this file")
	}

	var s server
	path := filepath.Join(t.TempDir(), "model.npz")
	first := func(query string) string {
		response := httptest.NewRecorder()
		s.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/?"+query, nil))
		var list []recommend.Recommendation
		if err := json.Unmarshal(response.Body.Bytes(), &list); err != nil {
			t.Fatalf("%s: %s", query, response.Body)
		}
		return list[0].Bottom.Name
	}
	for _, c := range []struct{ edges, want string }{
		{"a x; b x; b y; c u; c v; d x", "y v x"},
		{"a x; b x; b z; c u; c w; d u; e u", "z w u"},
	} {
		if err := fixture.Must(recommend.Fit(t.Context(), fixture.Parse(c.edges), nil)).Save(path); err != nil {
			t.Fatal(err)
		}
		if err := s.reload(path); err != nil || s.reload(path+".absent") == nil {
			t.Fatal(err)
		}
		got := first("user=a") + " " + first("user=new&item=u&item=unsold") + " " + first("user=new&item=unsold")
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
