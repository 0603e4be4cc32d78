package baseline

import (
	"errors"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/archive"
)

const perceptronKind, expectedLevelKind = "perceptron", "expected-level"

func init() {
	archive.Register(perceptronKind, (*perceptron).store, restorePerceptron)
	archive.Register(expectedLevelKind, (*expectedLevel).store, restoreExpectedLevel)
}

type perceptronSettings struct {
	Layers int  `json:"layers"`
	Wide   bool `json:"wide"`
}

func (p *perceptron) store(a *archive.Archive) {
	a.PutSettings(perceptronSettings{len(p.layers), p.wide != nil})
	putSides(a, "entries", p.entries)
	if p.wide != nil {
		putSides(a, "wide", p.wide)
	}
	for i, layer := range p.layers {
		a.PutMatrix(fmt.Sprint("layer_", i), layer)
	}
}

func restorePerceptron(a *archive.Archive, g *bigraph.Graph) (*perceptron, error) {
	var settings perceptronSettings
	a.Settings(&settings)
	p := &perceptron{vectors: getVectors(a, g), entries: getSides(a, "entries", g)}
	if settings.Wide {
		p.wide = getSides(a, "wide", g)
	}
	width := p.entries.Dim()
	for i := 0; i < settings.Layers && width > 0; i++ {
		p.layers = append(p.layers, a.Matrix(fmt.Sprint("layer_", i), width+1, archive.AnyLength))
		width = p.layers[i].Cols
	}
	if a.Err() == nil && (len(p.layers) == 0 || width != 1) {
		return nil, errors.New("the perceptron does not end in one output")
	}
	return p, a.Err()
}

func getVectors(a *archive.Archive, g *bigraph.Graph) *embedding.Embedding {
	top, bottom, _ := a.Vectors(g)
	return &embedding.Embedding{Top: top, Bottom: bottom}
}

func putSides(a *archive.Archive, name string, e *embedding.Embedding) {
	a.PutMatrix(name+"_top", e.Top)
	a.PutMatrix(name+"_bottom", e.Bottom)
}

func getSides(a *archive.Archive, name string, g *bigraph.Graph) *embedding.Embedding {
	top := a.Matrix(name+"_top", g.NumTop(), archive.AnyLength)
	return &embedding.Embedding{Top: top, Bottom: a.Matrix(name+"_bottom", g.NumBottom(), top.Cols)}
}

type expectedLevelSettings struct {
	Levels int     `json:"levels"`
	Unseen float32 `json:"unseen"`
}

func (e *expectedLevel) store(a *archive.Archive) {
	a.PutSettings(expectedLevelSettings{len(e.logits), e.unseen})
	for r, level := range e.logits {
		a.PutMatrix(fmt.Sprint("level_", r+1), level.Top)
	}
}

func restoreExpectedLevel(a *archive.Archive, g *bigraph.Graph) (*expectedLevel, error) {
	var settings expectedLevelSettings
	a.Settings(&settings)
	e := &expectedLevel{vectors: getVectors(a, g), unseen: max(1, settings.Unseen)}
	for r := 0; r < settings.Levels && a.Err() == nil; r++ {
		top := a.Matrix(fmt.Sprint("level_", r+1), g.NumTop(), e.vectors.Dim())
		e.logits = append(e.logits, &embedding.Embedding{Top: top, Bottom: e.vectors.Bottom})
	}
	return e, a.Err()
}
