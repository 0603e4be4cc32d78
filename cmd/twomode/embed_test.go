package main

import (
	"io"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/cluster"
)

// firstOfTwo is rank 0 of a team whose other rank is never reached.
type firstOfTwo struct{ cluster.Team }

func (firstOfTwo) Rank() int { return 0 }
func (firstOfTwo) Size() int { return 2 }

func TestRanksRefuseFlagsThatTheyCannotHonor(t *testing.T) {
	for _, flag := range []string{"--align-to", "--settings-from"} {
		parsed, err := newParser().Parse([]string{"embed", "edges.bigraph", flag, "earlier.npz"})
		if err != nil {
			t.Fatal(err)
		}
		command := parsed.Selected().Target.Addr().Interface().(*embedCommand)
		con := &console{stdout: io.Discard, stderr: io.Discard, parsed: parsed.Path}
		err = command.runRank(t.Context(), con, firstOfTwo{})
		if err == nil || !strings.HasPrefix(err.Error(), flag+" does not apply") {
			t.Errorf("%s: got %v, want it refused", flag, err)
		}
	}
}
