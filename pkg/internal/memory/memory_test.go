package memory

import (
	"errors"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	if err := Check("a modest job", 2*small); err != nil {
		t.Error(err)
	}
	err := Check("a vast job", 1<<60)
	if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "a vast job needs about 1073741824.0 GiB") {
		t.Errorf("got %v", err)
	}
}
