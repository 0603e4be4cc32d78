package fault_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/twomode-go/twomode/pkg/fault"
)

func assignment(s fault.Setting) string { return fmt.Sprintf("%s=%v", s.Option, s.Value) }

func ExampleSpell() {
	err := fault.Errorf("this is a matrix; set %v", fault.Setting{Option: "Format", Value: "matrix"})
	err = fmt.Errorf("web.csv: %w", err)
	fmt.Println(err)
	fmt.Println(fault.Spell(err, assignment))
	// Output:
	// web.csv: this is a matrix; set Format: "matrix"
	// web.csv: this is a matrix; set Format=matrix
}

func TestSpellReachesEveryWrappedSettingAndLeavesUsersText(t *testing.T) {
	header := fault.Setting{Option: "Header", Value: true}
	inner := fault.Errorf("the name %q ends early: %w; set %v", "Header: true", io.EOF, header)
	outer := fault.Errorf("%w, or %v", fmt.Errorf("line 2: %w", inner), fault.Setting{Option: "Skip", Value: 1})
	err := errors.Join(errors.New("first"), outer)

	want := "first\nline 2: the name \"Header: true\" ends early: EOF; set Header=true, or Skip=1"
	if got := fault.Spell(err, assignment); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, io.EOF) {
		t.Error("the cause is lost")
	}
}
