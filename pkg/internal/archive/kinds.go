package archive

import "github.com/twomode-go/twomode/pkg/bigraph"

// A Kind is one type of scorer that a model file can hold.
type Kind struct {
	// Name is the kind's name in the file.
	Name string
	// Store adds what a scorer of this kind needs besides the graph and its vectors.
	Store func(scorer any, a *Archive)
	// Restore makes the scorer again.
	Restore func(a *Archive, g *bigraph.Graph) (any, error)

	matches func(scorer any) bool
}

var kinds []Kind

// Register lets a model file hold scorers of exactly the type S. Restore must check
// what it reads as far as the scorer would otherwise index out of range.
func Register[S any](name string, store func(S, *Archive), restore func(*Archive, *bigraph.Graph) (S, error)) {
	kinds = append(kinds, Kind{
		Name:    name,
		Store:   func(scorer any, a *Archive) { store(scorer.(S), a) },
		Restore: func(a *Archive, g *bigraph.Graph) (any, error) { return restore(a, g) },
		matches: func(scorer any) bool {
			_, ok := scorer.(S)
			return ok
		},
	})
}

// KindOf returns the kind of a scorer, or nil if none is registered.
func KindOf(scorer any) *Kind { return find(func(k Kind) bool { return k.matches(scorer) }) }

// KindNamed returns the kind of this name, or nil if none is registered.
func KindNamed(name string) *Kind { return find(func(k Kind) bool { return k.Name == name }) }

func find(test func(Kind) bool) *Kind {
	for i, kind := range kinds {
		if test(kind) {
			return &kinds[i]
		}
	}
	return nil
}
