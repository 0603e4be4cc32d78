package eval_test

import (
	"math"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func TestBadArgumentsAreErrors(t *testing.T) {
	ctx, g := t.Context(), fixture.Blocks(20, 10, 2, 4, 1)
	whole := fixture.Must(eval.Splits(g, eval.SplitOptions{}))[0]
	scorer := fixture.Must(eval.Degree.Fit(ctx, g))
	ofAnotherGraph := fixture.Must(eval.Degree.Fit(ctx, fixture.Parse("a x")))
	rank := func(scorer embedding.Scorer, split eval.Split) error {
		_, err := eval.Rank(ctx, scorer, split, eval.RankOptions{})
		return err
	}
	_, noSplit := eval.CompareOn(ctx, []eval.Split{{}}, nil, eval.Options{})
	_, noMethod := eval.Compare(ctx, g, []embedding.Method{nil}, eval.Options{})
	_, noGraph := eval.Compare(ctx, nil, nil, eval.Options{})
	_, noPairs := eval.Classify(ctx, scorer, g, nil, eval.ClassifyOptions{})
	_, _, noTest := eval.NewSplit(g, nil)
	_, _, noLinks := eval.FullRanking.Pairs(ctx, whole)
	for _, test := range []struct {
		err  error
		want string
	}{
		{rank(scorer, eval.Split{Train: g}), "both Train and Test"},
		{rank(scorer, eval.Split{Train: g, Test: g, TestPairs: g}), "or neither"},
		{rank(nil, whole), "the scorer is nil"},
		{rank(ofAnotherGraph, whole), "knows 1 × 1 nodes"},
		{noSplit, "both Train and Test"},
		{noMethod, "is nil"},
		{noGraph, "no graph"},
		{noPairs, "both Train and Test"},
		{noTest, "a test graph"},
		{noLinks, "classifies no pairs"},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("got %v, want an error that says %q", test.err, test.want)
		}
	}
}

func TestBadValidationOptionsPanic(t *testing.T) {
	for _, options := range []eval.ValidationOptions{{Users: -1}, {Share: 2}, {Share: math.NaN()}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%+v was accepted", options)
				}
			}()
			eval.NewValidation(fixture.Parse("a x; a y"), options)
		}()
	}
}
