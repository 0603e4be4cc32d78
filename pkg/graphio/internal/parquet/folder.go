package parquet

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// OpenFolder reads the footers of the parts that Spark, Hive, Arrow or DuckDB writes. A folder
// named KEY=VALUE gives the parts in it a column. The files stay open until the source is closed.
func OpenFolder(s *source.Source, root string) (*Table, error) {
	t, parts := &Table{source: s}, 0
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		switch base := entry.Name(); {
		case base == "_delta_log", base == ".hoodie", base == "metadata" && entry.IsDir():
			return errors.New("it is a Delta Lake, Hudi or Iceberg table, whose folder also holds deleted rows: " +
				"export it as Parquet")
		case strings.HasPrefix(base, "."), strings.HasPrefix(base, "_") && !strings.Contains(base, "="):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			parts++
			return t.addPart(filepath.Join(root, name), name)
		}
		return nil
	})
	if err == nil && parts == 0 {
		err = errors.New("it is a folder with no file in it")
	}
	return t, err
}

func (t *Table) addPart(fullPath, name string) error {
	info, err := os.Stat(fullPath)
	if err != nil {
		return err
	}
	notParquet := fmt.Errorf("it is a folder, and %s in it is not Parquet: name the files to read", phrase.Quote(name))
	if !info.Mode().IsRegular() {
		return notParquet
	}
	if info.Size() == 0 { // Hive leaves one for a task that had no rows.
		return nil
	}
	file, err := os.Open(fullPath)
	if err != nil {
		return err
	}
	t.source.OnClose(func() { _ = file.Close() })
	var start [len(magic)]byte
	_, _ = file.ReadAt(start[:], 0) // A failed read does not give the magic.
	if string(start[:]) != magic {
		return notParquet
	}
	if err := t.add(io.NewSectionReader(file, 0, info.Size()), partitionsOf(name)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// partitionsOf lists the keys and values in the folders of a path with slashes.
func partitionsOf(name string) (partitions [][2]string) {
	folders := strings.Split(name, "/")
	for _, folder := range folders[:len(folders)-1] {
		key, value, found := strings.Cut(folder, "=")
		if !found {
			continue
		}
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		if value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		partitions = append(partitions, [2]string{key, value})
	}
	return partitions
}
