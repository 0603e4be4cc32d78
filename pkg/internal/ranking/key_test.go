package ranking

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLeastIsTheStartOfASort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, length := range []int{0, 1, 11, 100, 3000} {
		for _, n := range []int{0, 1, 10, 99, 5000} {
			keys := make([]Key, length)
			for node := range keys {
				keys[node] = KeyOf(int32(node), float32(rng.IntN(20)-10))
			}
			want := slices.Sorted(slices.Values(keys))[:min(n, length)]
			if got := Least(keys, n); !slices.Equal(got, want) {
				t.Errorf("the least %d of %d keys are wrong", n, length)
			}
		}
	}
}
