package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/twomode-go/twomode/pkg/progress"
)

// A Store finds the files of networks. Its zero value follows the environment.
// Any number of goroutines and processes may share its folders.
type Store struct {
	// Data is a folder with a subfolder for each network. It is looked in first,
	// and never written to. The default is $TWOMODE_DATA.
	Data string
	// Cache is where downloads are kept. The default is datasets in [CacheDir].
	Cache string
	// Offline forbids downloads, as does any value of $TWOMODE_OFFLINE.
	Offline bool

	Progress progress.Func
}

// The places where a network's files can be, as Locate names them.
const (
	statusBuiltIn      = "built in"
	statusInDataFolder = "in data folder"
	statusCached       = "cached"
	statusToDownload   = "to download"
	statusByHand       = "get by hand"
)

// CacheDir is the folder for all that twomode can make or download again:
// $TWOMODE_CACHE, or else twomode in the user's cache folder.
func CacheDir() (string, error) {
	if dir := os.Getenv("TWOMODE_CACHE"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder (%w): set TWOMODE_CACHE to one", err)
	}
	return filepath.Join(dir, "twomode"), nil
}

// Locate returns the folder that the files of a network are in or belong in, and their status:
// "built in", "in data folder", "cached", "to download" or "get by hand". It neither reads nor downloads them.
func (s Store) Locate(info Info) (status, dir string, err error) {
	if len(info.sources) == 0 {
		return statusBuiltIn, "", nil
	}
	if data := cmp.Or(s.Data, os.Getenv("TWOMODE_DATA")); data != "" {
		dir = filepath.Join(data, info.Name)
		if present(dir, info.sources) || info.exportedIn(dir) {
			return statusInDataFolder, dir, nil
		}
	}
	cache := s.Cache
	if cache == "" {
		if cache, err = CacheDir(); err != nil {
			return "", "", err
		}
		cache = filepath.Join(cache, "datasets")
	}
	dir = filepath.Join(cache, info.Name)
	switch {
	case present(dir, info.sources):
		return statusCached, dir, nil
	case info.page != "":
		return statusByHand, dir, nil
	}
	return statusToDownload, dir, nil
}

func present(dir string, sources []source) bool {
	for _, src := range sources {
		for _, f := range src.files {
			if !exists(dir, f.name) {
				return false
			}
		}
	}
	return true
}

func (i Info) exportedIn(dir string) bool {
	isMissing := func(name string) bool { return !exists(dir, name) }
	return i.exports != nil && !slices.ContainsFunc(i.exports, isMissing)
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// Fetch makes sure that the files of a network are on this machine, and whole.
func (s Store) Fetch(ctx context.Context, name string) error {
	e, err := find(name)
	if err == nil {
		_, err = s.obtain(ctx, e)
	}
	return err
}

// obtain returns a folder that has the network's files, checked. What is missing
// or damaged in the cache is downloaded.
func (s Store) obtain(ctx context.Context, e *entry) (dir string, err error) {
	status, dir, err := s.Locate(e.Info)
	if err != nil {
		return "", fmt.Errorf("dataset %s is %w: %w", e.Name, ErrUnavailable, err)
	}
	if status == statusInDataFolder && !present(dir, e.sources) {
		return dir, nil // it has the exports, whose bytes depend on who made them
	}
	for _, src := range e.sources {
		switch flaw := src.verify(dir); {
		case flaw == nil:
		case status == statusInDataFolder:
			return "", fmt.Errorf("dataset %s: %w: replace it, or remove its folder to have it downloaded",
				e.Name, flaw)
		case status == statusByHand:
			return "", fmt.Errorf("dataset %s is %w for download: get %s from %s and put it in %s",
				e.Name, ErrUnavailable, src.files[0].name, e.page, dir)
		case s.Offline || os.Getenv("TWOMODE_OFFLINE") != "":
			if errors.Is(flaw, fs.ErrNotExist) {
				flaw = fmt.Errorf("its files are not in $TWOMODE_DATA/%s or %s", e.Name, dir)
			}
			return "", fmt.Errorf("dataset %s is %w offline: %w: unset TWOMODE_OFFLINE to download it",
				e.Name, ErrUnavailable, flaw)
		default:
			if err := src.download(ctx, dir, s.Progress); ctx.Err() != nil {
				return "", ctx.Err()
			} else if err != nil {
				return "", fmt.Errorf("dataset %s is %w: %w: try again, or put its files in %s",
					e.Name, ErrUnavailable, err, dir)
			}
		}
	}
	return dir, nil
}

// verify reports the first of the source's files that is missing or damaged.
func (src source) verify(dir string) error {
	for _, f := range src.files {
		path := filepath.Join(dir, f.name)
		mirrorsCopy := func(m source) bool {
			return m.files[0].name == f.name && m.files[0].sum.verifyFile(path) == nil
		}
		if err := f.sum.verifyFile(path); err != nil && !slices.ContainsFunc(src.mirror, mirrorsCopy) {
			return err
		}
	}
	return nil
}
