package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/npz"
)

var errSparse = errors.New("the file is damaged: the arrays of the sparse matrix do not fit together")

// readNPZ reads a CSR, CSC or COO matrix. Nodes are named by their index, from 0.
func (c *collector) readNPZ(s *source) error {
	if c.options.Times {
		return errNoTimes
	}
	whole, err := s.all()
	if err != nil {
		return err
	}
	archive, err := npz.Open(whole, whole.Size())
	if err != nil {
		return err
	}
	if archive.Has("metadata") && archive.Has("edge_offsets") {
		return errors.New("it is a model file, which embed, recommend and similar open by its path: here, name the network itself")
	}
	if !archive.Has("format") || !archive.Has("shape") {
		return fmt.Errorf("the archive holds the arrays %s, and not a matrix from scipy.sparse.save_npz", listNames(archive.Names()))
	}
	layout, _, layoutErr := npz.Get[uint8](archive, "format")
	shape, _, shapeErr := npz.Get[int64](archive, "shape")
	if err := cmp.Or(layoutErr, shapeErr); err != nil {
		return err
	}
	if len(shape) != 2 {
		return fmt.Errorf("the sparse array has %s, and a matrix has two", count(len(shape), "dimension"))
	}
	rows, columns := int(shape[0]), int(shape[1])
	if err := checkDeclared(rows, columns, 0); err != nil {
		return err
	}
	var values []float64
	var top, bottom *bigraph.Names
	var group errgroup.Group
	group.Go(func() (err error) {
		top, bottom = bigraph.Numbered("", rows), bigraph.Numbered("", columns)
		values, _, err = npz.Get[float64](archive, "data")
		return err
	})
	list, err := sparseEntries(archive, strings.Trim(string(layout), "\x00"))
	if err := cmp.Or(group.Wait(), err, checkDeclared(rows, columns, len(values))); err != nil {
		return err
	}
	if len(list.Top) != len(values) || len(list.Bottom) != len(values) {
		return errSparse
	}
	if c.options.needsWeights() {
		list.Weights = memory.Make[float32](len(values))
	}
	for i, value := range values {
		if uint(list.Top[i]) >= uint(rows) || uint(list.Bottom[i]) >= uint(columns) {
			return errSparse
		}
		if list.Weights == nil {
			continue
		}
		if list.Weights[i] = float32(value); value != 0 && !(list.Weights[i] > 0 && value <= math.MaxFloat32) {
			return fmt.Errorf("the weight %v at (%d, %d) is negative or beyond the range of float32: mend it, or pass --unweighted", value, list.Top[i], list.Bottom[i])
		}
	}
	c.note("SciPy sparse matrix, top = rows, bottom = columns")
	g, err := bigraph.FromEdgesContext(c.ctx, top, bottom, trimmed(list))
	c.whole, c.listed = append(c.whole, g), c.listed+len(values)
	return err
}

// sparseEntries returns the row and the column of each stored value.
func sparseEntries(archive *npz.Archive, layout string) (list bigraph.EdgeList, err error) {
	get := func(name string) []int32 {
		data, _, failure := npz.Get[int32](archive, name)
		err = cmp.Or(err, failure)
		return data
	}
	switch {
	case layout == "coo" && archive.Has("coords"):
		both := get("coords")
		list.Top, list.Bottom = both[:len(both)/2], both[len(both)/2:]
	case layout == "coo":
		list.Top, list.Bottom = get("row"), get("col")
	case layout == "csr", layout == "csc":
		var offsets []int64
		if offsets, _, err = npz.Get[int64](archive, "indptr"); err != nil {
			return list, err
		}
		list.Bottom = get("indices")
		if len(offsets) == 0 || offsets[0] != 0 || offsets[len(offsets)-1] != int64(len(list.Bottom)) || !slices.IsSorted(offsets) {
			return list, cmp.Or(err, errSparse)
		}
		list.Top = memory.Make[int32](len(list.Bottom))[:0]
		for row, end := range offsets[1:] {
			for len(list.Top) < int(end) {
				list.Top = append(list.Top, int32(row))
			}
		}
		if layout == "csc" {
			list.Top, list.Bottom = list.Bottom, list.Top
		}
	default:
		err = fmt.Errorf("the matrix is stored as %s: save it after calling tocsr()", quote(layout))
	}
	return list, err
}
