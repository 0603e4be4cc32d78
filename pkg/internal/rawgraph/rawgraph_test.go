package rawgraph

import (
	"context"
	"errors"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

func TestFromEdgesCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	one, edge := bigraph.Numbered("", 1), bigraph.EdgeList{Top: []int32{0}, Bottom: []int32{0}}
	if _, err := FromEdges(ctx, one, one, edge); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFromRowsChecksOnlyItsOwnRows(t *testing.T) {
	two := bigraph.Numbered("", 2)
	rows := bigraph.Rows{Offsets: []int64{0, 1, 2}, Neighbors: []int32{0, 7}}
	for row, wantError := range []bool{false, true} {
		_, err := FromRows(t.Context(), two, two, rows, func([]int64) (int, int) { return row, row + 1 })
		if (err != nil) != wantError {
			t.Errorf("row %d: got %v", row, err)
		}
	}
}
