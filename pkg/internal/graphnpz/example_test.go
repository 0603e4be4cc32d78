package graphnpz_test

import (
	"bytes"
	"fmt"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/graphnpz"
	"github.com/twomode-go/twomode/pkg/internal/npz"
)

func Example() {
	var file bytes.Buffer
	w := npz.NewWriter(&file)
	attributes := graphnpz.Put(w, fixture.Parse("a x 2; b x"))
	fixture.Must(0, w.Close())

	archive := fixture.Must(npz.OpenBytes(file.Bytes()))
	top, bottom, rows, err := graphnpz.Get(archive, attributes)
	fmt.Println(archive.Names())
	fmt.Println(top.Name(1), bottom.Name(0), rows.Weights, err)
	// Output:
	// [top_names top_name_offsets bottom_names bottom_name_offsets edge_offsets edge_bottoms edge_weights]
	// b x [2 1] <nil>
}
