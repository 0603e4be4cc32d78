package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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

// A Status says where a network's files are.
type Status string

// The statuses.
const (
	BuiltIn      Status = "built in"
	InDataFolder Status = "in data folder"
	Cached       Status = "cached"
	ToDownload   Status = "to download"
	ByHand       Status = "get by hand"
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

// Locate says where the files of a network are, or else in which folder they
// belong. It neither reads nor downloads them.
func (s Store) Locate(info Info) (status Status, dir string, err error) {
	if len(info.sources) == 0 {
		return BuiltIn, "", nil
	}
	if data := cmp.Or(s.Data, os.Getenv("TWOMODE_DATA")); data != "" {
		if dir = filepath.Join(data, info.Name); present(dir, info.sources) {
			return InDataFolder, dir, nil
		}
	}
	cache := s.Cache
	if cache == "" {
		if cache, err = CacheDir(); err != nil {
			return "", "", err
		}
		cache = filepath.Join(cache, "datasets")
	}
	switch dir = filepath.Join(cache, info.Name); {
	case present(dir, info.sources):
		return Cached, dir, nil
	case info.page != "":
		return ByHand, dir, nil
	}
	return ToDownload, dir, nil
}

func present(dir string, sources []source) bool {
	for _, src := range sources {
		for _, f := range src.files {
			if _, err := os.Stat(filepath.Join(dir, f.name)); err != nil {
				return false
			}
		}
	}
	return true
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
	for _, src := range e.sources {
		switch fault := src.verify(dir); {
		case fault == nil:
		case status == InDataFolder:
			return "", fmt.Errorf("dataset %s: %w: replace it, or remove its folder to have it downloaded", e.Name, fault)
		case status == ByHand:
			return "", fmt.Errorf("dataset %s is %w for download: get %s from %s and put it in %s",
				e.Name, ErrUnavailable, src.files[0].name, e.page, dir)
		case s.Offline || os.Getenv("TWOMODE_OFFLINE") != "":
			if errors.Is(fault, fs.ErrNotExist) {
				fault = fmt.Errorf("its files are not in $TWOMODE_DATA/%s or %s", e.Name, dir)
			}
			return "", fmt.Errorf("dataset %s is %w offline: %w: unset TWOMODE_OFFLINE to download it", e.Name, ErrUnavailable, fault)
		default:
			if err := src.download(ctx, dir, s.Progress); ctx.Err() != nil {
				return "", ctx.Err()
			} else if err != nil {
				return "", fmt.Errorf("dataset %s is %w: %w: try again, or put its files in %s", e.Name, ErrUnavailable, err, dir)
			}
		}
	}
	return dir, nil
}

// verify reports the first of the source's files that is missing or damaged.
func (src source) verify(dir string) error {
	for _, f := range src.files {
		if err := f.sum.verifyFile(filepath.Join(dir, f.name)); err != nil {
			return err
		}
	}
	return nil
}
