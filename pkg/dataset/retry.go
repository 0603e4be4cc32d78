package dataset

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/twomode-go/twomode/pkg/progress"
)

const (
	mostTries   = 4               // of each host
	longestWait = 2 * time.Minute // a host that asks for more is given up on
)

// firstWait is the pause after a host's first failure. It doubles after each further one. Tests shorten it.
var firstWait = time.Second

var errSilent = errors.New("the server was silent")

// A statusError is an answer other than 200 OK.
type statusError struct {
	url, status string
	code        int
	retryAfter  time.Duration
}

func newStatusError(url string, response *http.Response) *statusError {
	e := &statusError{url: url, status: response.Status, code: response.StatusCode}
	header := response.Header.Get("Retry-After") // seconds or a date (RFC 9110, §10.2.3)
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		e.retryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header); err == nil {
		e.retryAfter = time.Until(date)
	}
	return e
}

func (e *statusError) Error() string {
	if e.retryAfter > 0 {
		return fmt.Sprintf("%s answered %s, and asks to wait %v", e.url, e.status, e.retryAfter.Round(time.Second))
	}
	return fmt.Sprintf("%s answered %s", e.url, e.status)
}

// isTransient reports whether trying again could help, and the least wait that the host asks for.
func isTransient(err error) (wait time.Duration, transient bool) {
	if status, ok := errors.AsType[*statusError](err); ok {
		busy := status.code == http.StatusTooManyRequests || status.code == http.StatusRequestTimeout
		failing := status.code >= http.StatusInternalServerError
		return status.retryAfter, (busy || failing) && status.retryAfter <= longestWait
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return 0, false
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return 0, !lookup.IsNotFound
	}
	_, network := errors.AsType[*net.OpError](err)
	return 0, network || errors.Is(err, errSilent) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// A host is one place that has all of a source's files.
type host struct {
	sources []source
	tries   int
	readyAt time.Time
}

// download puts the source's files in dir. It goes to whichever of the publisher and
// the mirror may be asked soonest, so a busy or broken publisher costs no wait.
func (src source) download(ctx context.Context, dir string, report progress.Func) error {
	hosts := []*host{{sources: []source{src}}}
	if src.mirror != nil {
		hosts = append(hosts, &host{sources: src.mirror})
	}
	var failures []error
	for len(hosts) > 0 {
		next := slices.MinFunc(hosts, func(a, b *host) int { return a.readyAt.Compare(b.readyAt) })
		if next.tries > 0 {
			report.Report("waiting to try the download again", 0, 0)
		}
		select {
		case <-time.After(time.Until(next.readyAt)):
		case <-ctx.Done():
			return ctx.Err()
		}
		err := next.try(ctx, dir, report)
		if err == nil || ctx.Err() != nil {
			return err
		}
		asked, transient := isTransient(err)
		if !transient || next.tries == mostTries {
			failures = append(failures, err)
			hosts = slices.DeleteFunc(hosts, func(h *host) bool { return h == next })
			continue
		}
		backOff := firstWait << (next.tries - 1)
		next.readyAt = time.Now().Add(max(asked, backOff+rand.N(backOff/2))) // so that many clients drift apart
	}
	if len(failures) > 1 {
		return fmt.Errorf("%w; %w", failures[0], failures[1])
	}
	return failures[0]
}

func (h *host) try(ctx context.Context, dir string, report progress.Func) error {
	h.tries++
	for _, src := range h.sources {
		if err := src.downloadOnce(ctx, dir, report); err != nil {
			return err
		}
	}
	return nil
}
