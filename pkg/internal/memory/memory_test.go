package memory

import (
	"slices"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	if err := Check("a modest job", 2*maxUnchecked); err != nil {
		t.Error(err)
	}
	err := Check("a vast job", 1<<60)
	if !Refused(err) || !strings.Contains(err.Error(), "a vast job needs about 1073741824.0 GiB") {
		t.Errorf("got %v", err)
	}
}

func TestMake(t *testing.T) {
	for _, n := range []int{0, 5, hugePage / 12, hugePage} {
		array := Make[[3]int32](n)
		if len(array) != n || cap(array) != n || slices.ContainsFunc(array, func(x [3]int32) bool { return x != [3]int32{} }) {
			t.Errorf("Make(%d) has length %d and capacity %d, or is not zero", n, len(array), cap(array))
		}
	}
}
