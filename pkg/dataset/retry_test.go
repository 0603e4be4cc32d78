package dataset

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func init() { firstWait = time.Millisecond }

// failing answers the first few requests with a status, and later ones with the edges.
func failing(requests *atomic.Int32, failures int32, status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) > failures {
			send(servedEdges)(w, r)
			return
		}
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

func TestOnlyPassingFailuresAreTriedAgain(t *testing.T) {
	tomorrow := time.Now().Add(24 * time.Hour).UTC().Format(http.TimeFormat)
	for _, test := range []struct {
		status             int
		retryAfter         string
		failures, requests int32
	}{
		{http.StatusServiceUnavailable, "", 3, 4},
		{http.StatusServiceUnavailable, "", 9, mostTries},
		{http.StatusTooManyRequests, "nonsense", 1, 2},
		{http.StatusTooManyRequests, "3600", 1, 1},
		{http.StatusTooManyRequests, tomorrow, 1, 1},
		{http.StatusNotFound, "", 1, 1},
	} {
		var requests atomic.Int32
		store := serve(t, plainSource, failing(&requests, test.failures, test.status, test.retryAfter))
		_, err := store.Load(t.Context(), "local")
		if requests.Load() != test.requests || (err == nil) != (test.requests > test.failures) {
			t.Errorf("%+v: %d requests gave %v", test, requests.Load(), err)
		}
	}
}

func TestRetryAfterIsHonoredAndCanBeCancelled(t *testing.T) {
	var requests atomic.Int32
	start := time.Now()
	mustLoad(t, serve(t, plainSource, failing(&requests, 1, http.StatusTooManyRequests, "1")))
	if waited := time.Since(start); waited < time.Second {
		t.Errorf("it tried again after %v", waited)
	}

	ctx, cancel := context.WithCancel(t.Context())
	store := serve(t, plainSource, failing(&requests, 9, http.StatusTooManyRequests, "100"))
	store.Progress = func(string, int, int) { cancel() }
	if _, err := store.Load(ctx, "local"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestADroppedConnectionIsTriedAgain(t *testing.T) {
	var requests atomic.Int32
	mustLoad(t, serve(t, plainSource, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(servedEdges)))
		if requests.Add(1) == 1 {
			send(servedEdges[:8])(w, r)
		} else {
			send(servedEdges)(w, r)
		}
	}))
}

func TestTheMirrorStandsInForAnUntrustedPublisher(t *testing.T) {
	publisher := httptest.NewUnstartedServer(send(zipped(t)))
	publisher.Config.ErrorLog = log.New(io.Discard, "", 0)
	publisher.StartTLS() // with a certificate that no client trusts
	defer publisher.Close()
	withOtherLineEnds := strings.ReplaceAll(servedEdges, "\n", "\r\n")
	for body, works := range map[string]bool{withOtherLineEnds: true, "forged": false} {
		mirror := httptest.NewServer(send(body))
		defer mirror.Close()
		sum := checksum(fmt.Sprintf("%x", sha256.Sum256([]byte(withOtherLineEnds))))
		copied := []source{{url: mirror.URL, files: []file{{"edges.tsv", sum}}}}
		onlyLocal(t, source{archive: zipArchive, files: plainSource.files, mirror: copied}, publisher.URL)
		store := Store{Cache: t.TempDir()}
		_, err := store.Load(t.Context(), "local")
		if works {
			mustLoad(t, Store{Cache: store.Cache, Offline: true})
		} else if !regexp.MustCompile("certificate.*checksum").MatchString(fmt.Sprint(err)) {
			t.Errorf("got %v, want the failures of both hosts", err)
		}
	}
}
