package community_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// An expiring context is cancelled once it has been asked so many times.
type expiring struct {
	context.Context
	left atomic.Int64
}

func (e *expiring) Err() error {
	if e.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestEveryMethodCanBeCancelledAtAnyPoint(t *testing.T) {
	g := fixture.Skewed(150, 100, 600, 1)
	for name, find := range map[string]func(context.Context) error{
		"Leiden": func(ctx context.Context) error {
			_, err := community.Leiden(ctx, g, community.LeidenOptions{Restarts: 3})
			return err
		},
		"blocks": func(ctx context.Context) error {
			_, err := community.FitBlocks(ctx, g, community.BlockOptions{})
			return err
		},
		"given blocks": func(ctx context.Context) error {
			_, err := community.FitBlocks(ctx, g, community.BlockOptions{K: 3})
			return err
		},
		"spectral": func(ctx context.Context) error {
			_, err := community.Spectral(ctx, g, community.SpectralOptions{K: 3})
			return err
		},
	} {
		for asks := int64(0); ; asks += 1 + asks/8 {
			ctx := &expiring{Context: t.Context()}
			ctx.left.Store(asks)
			err := find(ctx)
			if ctx.left.Load() >= 0 && err == nil {
				break
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("%s, cancelled after %d: got %v", name, asks, err)
			}
		}
	}
}
