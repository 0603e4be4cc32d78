package graphio

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/twomode-go/twomode/pkg/safefile"
)

// Save is [safefile.Write] for the writers of this package. It passes on the format
// that the path's extension names, and compresses if the path ends in .gz or .zst.
func Save(path string, write func(io.Writer, Format) error) error {
	return safefile.Write(path, func(w io.Writer) (err error) {
		var packer io.WriteCloser
		switch strings.ToLower(filepath.Ext(path)) {
		case ".gz":
			packer = gzip.NewWriter(w)
		case ".zst":
			if packer, err = zstd.NewWriter(w); err != nil {
				return err
			}
		default:
			return write(w, FormatOf(path))
		}
		if err := write(packer, FormatOf(path)); err != nil {
			_ = packer.Close()
			return err
		}
		return packer.Close()
	})
}
