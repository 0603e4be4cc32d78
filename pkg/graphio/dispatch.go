package graphio

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/market"
	"github.com/twomode-go/twomode/pkg/graphio/internal/markup"
	"github.com/twomode-go/twomode/pkg/graphio/internal/native"
	"github.com/twomode-go/twomode/pkg/graphio/internal/pajek"
	"github.com/twomode-go/twomode/pkg/graphio/internal/parquet"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scipy"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/graphio/internal/table"
)

// add hands one file, or folder, to the reader of its format. The path may be "".
func (r *reader) add(stream io.Reader, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return r.addFolder(path)
	}
	s, err := source.Open(r.Ctx, stream, r.Progress)
	if err != nil {
		return err
	}
	defer s.Close()
	err = r.AddFile(s, func() error {
		in, err := identify(r.Ctx, s, path, r.options)
		if err != nil {
			return err
		}
		return r.dispatch(s, in)
	})
	return cmp.Or(s.CheckUnchanged(), err)
}

func (r *reader) addFolder(path string) error {
	// An empty source owns the open parts and the goroutine that reads them.
	s, err := source.Open(r.Ctx, strings.NewReader(""), nil)
	if err != nil {
		return err
	}
	defer s.Close()
	return r.AddFile(s, func() error {
		parts, err := parquet.OpenFolder(s, path)
		if err != nil {
			return err
		}
		sheet, err := parts.Sheet()
		if err != nil {
			return err
		}
		return r.dispatch(s, tableInput(sheet, r.options))
	})
}

func (r *reader) dispatch(s *source.Source, in input) error {
	if err := r.options.checkApplies(in.format); err != nil {
		return err
	}
	if in.sheet != nil {
		return table.Read(r.Collector, in.sheet)
	}
	if r.options.Columns != nil { // It may be meant for another file of the same call.
		r.Note("the columns that were named are not used")
	}
	if err := r.Flush(); err != nil {
		return err
	}
	switch in.format {
	case Binary:
		return r.readBinary(s)
	case "npz":
		return scipy.Read(r.Collector, s)
	case MatrixMarket:
		return market.Read(r.Collector, in.text)
	case "pajek":
		return pajek.Read(r.Collector, in.text, r.options.Sheet)
	case "gml":
		return markup.ReadGML(r.Collector, in.text.Rest(), r.options.Sides)
	case "biom":
		return in.document.ReadBIOM(r.Collector)
	case "nodelink":
		return in.document.ReadNodeLink(r.Collector, r.options.Sides)
	}
	return markup.ReadXML(r.Collector, in.text.Rest(), s.Position().Size, r.options.Sides)
}

func (r *reader) readBinary(s *source.Source) error {
	whole, err := s.All()
	if err != nil {
		return err
	}
	g, err := native.Read(r.Ctx, cluster.Alone, whole, r.Times || r.TimesIfAny)
	if err != nil {
		return err
	}
	if r.Times && g.Rows().Times == nil {
		return fault.Errorf("the file has no times: convert it again with %v",
			fault.Setting{Option: "Times", Value: true})
	}
	r.Note("binary")
	r.AddGraph(g, g.NumEdges())
	return nil
}
