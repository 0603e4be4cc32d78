package dataset

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/twomode-go/twomode/pkg/graphio"
)

const servedEdges = "a\tx\na\ty\nb\tx\nc\tz\n"

var (
	servedSum   = checksum(fmt.Sprintf("%x", sha256.Sum256([]byte(servedEdges))))
	servedFiles = fstest.MapFS{"set/README": {Data: []byte("hello")}, "set/edges.tsv": {Data: []byte(servedEdges)}}
	plainSource = source{files: []file{{"edges.tsv", servedSum}}}
)

// onlyLocal lifts the ban on downloads, having replaced the catalogue with one
// network, "local", so that no other address is within reach.
func onlyLocal(t *testing.T, src source, url string) {
	t.Helper()
	whole := catalog
	t.Cleanup(func() { catalog = whole })
	src.url = url
	catalog = []entry{{
		Info:   Info{Name: "local", Edges: 4, sources: []source{src}, train: []string{"edges.tsv"}},
		layout: columns("\t", graphio.No, "1", "2"),
	}}
	t.Setenv("TWOMODE_OFFLINE", "")
	t.Setenv("TWOMODE_DATA", "")
}

func serve(t *testing.T, src source, handler http.HandlerFunc) Store {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	onlyLocal(t, src, server.URL)
	return Store{Cache: t.TempDir()}
}

func send(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func zipped(t *testing.T) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	if err := errors.Join(w.AddFS(servedFiles), w.Close()); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func tarred(t *testing.T) string {
	var b bytes.Buffer
	packer := gzip.NewWriter(&b)
	w := tar.NewWriter(packer)
	if err := errors.Join(w.AddFS(servedFiles), w.Close(), packer.Close()); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func mustLoad(t *testing.T, store Store) {
	t.Helper()
	if g, err := store.Load(t.Context(), "local"); err != nil || g.NumEdges() != 4 {
		t.Fatalf("got %v (%v), want 4 edges", g, err)
	}
}

func cachedFiles(store Store) []os.DirEntry {
	files, _ := os.ReadDir(filepath.Join(store.Cache, "local"))
	return files
}

func TestDownloadsOnceAndAgainIfDamaged(t *testing.T) {
	archiveSum := checksum(fmt.Sprintf("%x", md5.Sum([]byte(tarred(t)))))
	for body, src := range map[string]source{
		servedEdges: plainSource,
		zipped(t):   {archive: zipArchive, files: plainSource.files},
		tarred(t):   {archive: tarGzip, archiveSum: archiveSum, files: plainSource.files},
	} {
		var requests atomic.Int32
		store := serve(t, src, func(w http.ResponseWriter, r *http.Request) { requests.Add(1); send(body)(w, r) })
		mustLoad(t, store)
		mustLoad(t, store)
		if status, _, _ := store.Locate(Catalog()[0]); requests.Load() != 1 || status != statusCached || len(cachedFiles(store)) != 1 {
			t.Errorf("%d requests left the status %q and the files %v", requests.Load(), status, cachedFiles(store))
		}
		writeFile(t, filepath.Join(store.Cache, "local", "edges.tsv"), servedEdges[:8])
		mustLoad(t, store)
	}
}

func TestBadDownloadIsAnErrorAndIsNotKept(t *testing.T) {
	defer func(was time.Duration) { idleTimeout = was }(idleTimeout)
	unchecked := []file{{name: "edges.tsv"}}
	hangUp := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(servedEdges)))
		send(servedEdges[:8])(w, r)
	}
	withoutTrailer := tarred(t)[:len(tarred(t))-6]
	for _, test := range []struct {
		name    string
		src     source
		handler http.HandlerFunc
		want    string
	}{
		{"hung up", source{files: unchecked}, hangUp, "cut off"},
		{"short", plainSource, send(servedEdges[:8]), "checksum"},
		{"changed", plainSource, send(strings.ToUpper(servedEdges)), "checksum"},
		{"gone", plainSource, http.NotFound, "404"},
		{"silent", plainSource, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "silent"},
		{"short zip", source{archive: zipArchive, files: unchecked}, send(zipped(t)[:200]), "cannot unpack"},
		{"short tar", source{archive: tarGzip, files: unchecked}, send(withoutTrailer), "cannot unpack"},
		{"short tar kept whole", source{files: []file{{name: "all.tar.gz"}}}, send(withoutTrailer), "cannot unpack"},
		{"other archive", source{archive: zipArchive, archiveSum: servedSum, files: unchecked}, send(zipped(t)), "checksum"},
		{"no such member", source{archive: zipArchive, files: []file{{name: "other.tsv"}}}, send(zipped(t)), "no other.tsv"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if idleTimeout = time.Minute; test.name == "silent" {
				idleTimeout = 20 * time.Millisecond
			}
			store := serve(t, test.src, test.handler)
			if _, err := store.Load(t.Context(), "local"); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want ErrUnavailable and %q", err, test.want)
			}
			if files := cachedFiles(store); len(files) > 0 {
				t.Errorf("the cache holds %v", files)
			}
		})
	}
}

func TestCancelledDownload(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	store := serve(t, plainSource, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	if _, err := store.Load(ctx, "local"); !errors.Is(err, context.Canceled) || errors.Is(err, ErrUnavailable) || len(cachedFiles(store)) > 0 {
		t.Errorf("got %v and the files %v", err, cachedFiles(store))
	}
}

func TestOfflineAndDataFolderMakeNoRequest(t *testing.T) {
	store := serve(t, plainSource, func(http.ResponseWriter, *http.Request) { t.Error("a request was made") })
	if _, err := (Store{Cache: store.Cache, Offline: true}).Load(t.Context(), "local"); !errors.Is(err, ErrUnavailable) {
		t.Errorf("offline: got %v", err)
	}
	store.Data = t.TempDir()
	path := filepath.Join(store.Data, "local", "edges.tsv")
	writeFile(t, path, servedEdges)
	mustLoad(t, store)
	writeFile(t, path, servedEdges[:8])
	if _, err := store.Load(t.Context(), "local"); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("a cut-off file gave %v", err)
	}
}

func TestTwoProcessesFillTheCacheAtOnce(t *testing.T) {
	if url := os.Getenv("TEST_URL"); url != "" { // in a child
		onlyLocal(t, plainSource, url)
		mustLoad(t, Store{Cache: os.Getenv("TEST_CACHE")})
		return
	}
	const processes = 2
	var arrived atomic.Int32
	allHalfway := make(chan struct{})
	store := serve(t, plainSource, func(w http.ResponseWriter, r *http.Request) {
		send(servedEdges[:8])(w, r)
		_ = http.NewResponseController(w).Flush()
		if arrived.Add(1) == processes {
			close(allHalfway)
		}
		select {
		case <-allHalfway:
			send(servedEdges[8:])(w, r)
		case <-r.Context().Done():
		}
	})
	var children sync.WaitGroup
	for range processes {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "TEST_URL="+catalog[0].sources[0].url, "TEST_CACHE="+store.Cache)
		children.Go(func() {
			if out, err := child.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	children.Wait()
	mustLoad(t, store)
	if arrived.Load() != processes || len(cachedFiles(store)) != 1 {
		t.Errorf("%d requests left the files %v", arrived.Load(), cachedFiles(store))
	}
}
