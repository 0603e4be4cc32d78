package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

// diskProbability is Eqs. D1 and D2 as the paper writes them.
func diskProbability(d *model.Disk, top, bottom int) float64 {
	a, b := d.Zeta*d.Top.Radius[top], d.Zeta*d.Bottom.Radius[bottom]
	cosine := math.Cos(d.Top.Theta[top] - d.Bottom.Theta[bottom])
	x := math.Acosh(max(1, math.Cosh(a)*math.Cosh(b)-math.Sinh(a)*math.Sinh(b)*cosine)) / d.Zeta
	return 1 / (1 + math.Exp(d.Beta*d.Zeta*(x-d.Radius)/2))
}

func TestArgumentsOutOfRangePanic(t *testing.T) {
	ring := fixture.Must(scaleFree(100, 2.5, 2).Place(t.Context(), model.Options{}))
	for want, call := range map[string]func(){
		"zeta is -1":   func() { ring.Disk(-1) },
		"are 0 and 1":  func() { ring.Disk(1).Ring(0, 1) },
		"share is 1.5": func() { model.ScaleFree(2.5, 1).Quantile(1.5) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got panic %q, want one that says %q", got, want)
				}
			}()
			call()
		}()
	}
}

func TestDiskFollowsEquationD2(t *testing.T) {
	for _, h := range []model.Hyperbolic{
		{N: 200, M: 300, AlphaTop: 0.55, AlphaBottom: 0.75, Radius: 11, Zeta: 1, Beta: 1.1},
		{N: 300, M: 100, AlphaTop: 1.5, AlphaBottom: math.Inf(1), Radius: 4, Zeta: 2, Beta: 10},
		{N: 40, M: 50, AlphaTop: 0.1, AlphaBottom: 0.1, Radius: 1, Zeta: 1, Beta: 2}, // far from the ring's approximation
	} {
		disk := fixture.Must(h.Place(t.Context(), model.Options{Seed: 1}))
		disk.Top.Radius[0] = 0
		probability := func(top, bottom int) float64 { return diskProbability(disk, top, bottom) }
		checkSampler(t, disk.Ring(1, 1), disk.Connect, probability, 100)
	}
}

func TestMappingGoesBothWays(t *testing.T) {
	m := model.Model{N: 5000, M: 8000, Top: model.ScaleFreeUpTo(2.5, 8, 100), Bottom: model.ScaleFreeUpTo(3, 5, 100), Beta: 2}
	ring := fixture.Must(m.Place(t.Context(), model.Options{}))
	disk := ring.Disk(1.5)
	back := disk.Ring(slices.Min(ring.Top.Kappa), slices.Min(ring.Bottom.Kappa))
	if !floats.EqualApprox(back.Top.Kappa, ring.Top.Kappa, 1e-9) || !floats.EqualApprox(back.Bottom.Kappa, ring.Bottom.Kappa, 1e-9) || math.Abs(back.Mu/ring.Mu-1) > 1e-9 {
		t.Error("the ring does not come back from the disk")
	}
	for top := range 20 { // Eq. D5
		for bottom := range m.M {
			if a, b := ring.Probability(top, bottom), diskProbability(disk, top, bottom); math.Abs(a-b) > 1e-3 {
				t.Fatalf("pair (%d, %d) has probability %v on the ring and %v in the disk", top, bottom, a, b)
			}
		}
	}
}

func TestRadiiGiveTheDegreeExponent(t *testing.T) {
	h := model.Hyperbolic{N: 50_000, M: 1, AlphaTop: 1.5, AlphaBottom: 1, Radius: 12, Zeta: 2, Beta: 2}
	kappas := fixture.Must(h.Place(t.Context(), model.Options{})).Ring(1, 1).Top.Kappa
	if gamma := 1 + 1/math.Log(stat.GeometricMean(kappas, nil)); math.Abs(gamma-2.5) > 0.03 {
		t.Errorf("gamma is %v, want 1 + 2α/ζ = 2.5", gamma)
	}
}

func TestImpossibleDisksAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*model.Disk){
		"zeta is 0":            func(d *model.Disk) { d.Zeta = 0 },
		"disk's radius is -1":  func(d *model.Disk) { d.Radius = -1 },
		"beta is 0.5":          func(d *model.Disk) { d.Beta = 0.5 },
		"node 0 has radius 9":  func(d *model.Disk) { d.Bottom.Radius[0] = 9 },
		"node 0 has angle NaN": func(d *model.Disk) { d.Top.Theta[0] = math.NaN() },
		"0 angles for 3 nodes": func(d *model.Disk) { d.Top.Theta = nil },
	} {
		disk := fixture.Must(model.Hyperbolic{N: 3, M: 3, AlphaTop: 1, AlphaBottom: 1, Radius: 5, Zeta: 1, Beta: 2}.Place(t.Context(), model.Options{}))
		spoil(disk)
		if _, err := disk.Connect(t.Context(), model.Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
}
