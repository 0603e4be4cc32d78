package dataset

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/twomode-go/twomode/pkg/progress"
	"github.com/twomode-go/twomode/pkg/safefile"
)

// idleTimeout is how long a server may stay silent. Tests shorten it.
var idleTimeout = 30 * time.Second

// downloadOnce puts the source's files in dir. Each is checked as a draft and then
// renamed, so two processes that race both write the same whole file.
func (src source) downloadOnce(ctx context.Context, dir string, report progress.Func) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if src.archive == notArchive {
		f := src.files[0]
		return safefile.Write(filepath.Join(dir, f.name), func(w io.Writer) error {
			if f.sum == "" && strings.HasSuffix(f.name, ".tar.gz") { // gzip has a checksum of its own
				return src.fetchArchive(ctx, dir, report, func(archive *os.File) error {
					skip := func(string, io.Reader) error { return nil }
					return walkTar(ctx, io.TeeReader(fromStart(archive), w), skip)
				})
			}
			return fetch(ctx, w, src.url, f.sum, report)
		})
	}
	return src.fetchArchive(ctx, dir, report, func(archive *os.File) error {
		for _, f := range src.files {
			if err := f.extract(ctx, archive, src.archive, dir); err != nil {
				return err
			}
		}
		return nil
	})
}

// extract keeps the file only if the archive is intact to its end.
func (f file) extract(ctx context.Context, archive *os.File, kind archiveKind, dir string) error {
	return safefile.Write(filepath.Join(dir, f.name), func(w io.Writer) error {
		found := false
		err := walk(ctx, archive, kind, func(name string, member io.Reader) error {
			if found || name != f.name {
				return nil
			}
			found = true
			return f.sum.copy(w, member, name)
		})
		if err == nil && !found {
			return fmt.Errorf("it has no %s", f.name)
		}
		return err
	})
}

// fetchArchive downloads the source to a file that lasts while use runs.
func (src source) fetchArchive(ctx context.Context, dir string, report progress.Func, use func(*os.File) error) error {
	archive, err := os.CreateTemp(dir, ".archive-*")
	if err != nil {
		return err
	}
	defer func() {
		_ = archive.Close()
		_ = os.Remove(archive.Name())
	}()
	if err := fetch(ctx, archive, src.url, src.archiveSum, report); err != nil {
		return err
	}
	if err := use(archive); err != nil {
		return fmt.Errorf("cannot unpack %s: %w", src.url, err)
	}
	return nil
}

func fetch(ctx context.Context, w io.Writer, url string, sum checksum, report progress.Func) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := fmt.Errorf("%w for %v", errSilent, idleTimeout)
	watchdog := time.AfterFunc(idleTimeout, func() { cancel(silence) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept-Encoding", "identity") // so that the length is known, and a .gz stays one
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return newStatusError(url, response)
	}
	received := report.Counter("downloading", int(max(response.ContentLength, 0)))
	return sum.copy(w, readerFunc(func(p []byte) (int, error) {
		n, err := response.Body.Read(p)
		watchdog.Reset(idleTimeout)
		received.Add(n)
		return n, err
	}), url)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
