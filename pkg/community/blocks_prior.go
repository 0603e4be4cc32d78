package community

import (
	"math"
	"sync"
)

// A prior is the gamma distribution, of mean 1, from which the affinities are taken to be drawn.
type prior struct {
	shape float64   // α; the smaller, the more the affinities differ
	logs  []float32 // ln(x + α)
	rises []float64 // logRising(α, x)
}

// The shapes that are tried rise from leastShape by factors of 2. A search begins with firstShape.
const (
	leastShape = 1.0 / 32
	shapes     = 7
	firstShape = 3 // ¼
)

// newPriors makes a prior of each shape when it is first asked for.
func newPriors(edges int) (priors [shapes]func() *prior) {
	const mostTabulated = 1 << 14
	length := min(edges+1, mostTabulated)
	for step := range priors {
		priors[step] = sync.OnceValue(func() *prior {
			p := &prior{math.Ldexp(leastShape, step), make([]float32, length), make([]float64, length)}
			rise := 0.0
			for x := range length {
				log := math.Log(float64(x) + p.shape)
				p.logs[x], p.rises[x] = float32(log), rise
				rise += log
			}
			return p
		})
	}
	return priors
}

func (p *prior) log(x int) float32 {
	if x < len(p.logs) {
		return p.logs[x]
	}
	return log32(float32(float64(x) + p.shape))
}

func (p *prior) rise(x int) float64 {
	if x < len(p.rises) {
		return p.rises[x]
	}
	return logRising(p.shape, x)
}

// logRising is the log of a(a+1)…(a+n−1).
func logRising(a float64, n int) float64 {
	high, _ := math.Lgamma(a + float64(n))
	low, _ := math.Lgamma(a)
	return high - low
}

func logFactorial(n int) float64 { return logRising(1, n) }

// fitPrior steps to the shape that gives the shortest description, and returns that length.
func (s *blocking) fitPrior() (shortest float64) {
	shortest = s.length()
	for _, direction := range []int{-1, 1} {
		for step := s.step + direction; step >= 0 && step < shapes; step += direction {
			tried := *s
			tried.step, tried.prior = step, s.priors[step]()
			length := tried.length()
			if length >= shortest {
				break
			}
			*s, shortest = tried, length
		}
	}
	return shortest
}
