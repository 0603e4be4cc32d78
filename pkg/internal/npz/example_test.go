package npz_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/internal/npz"
)

func Example() {
	var file bytes.Buffer
	w := npz.NewWriter(&file)
	npz.Put(w, "vectors", []float32{1, 2, 3, 4, 5, 6}, 2, 3)
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	archive, err := npz.OpenBytes(file.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(npz.Get[float64](archive, "vectors"))
	// Output: [1 2 3 4 5 6] [2 3] <nil>
}
