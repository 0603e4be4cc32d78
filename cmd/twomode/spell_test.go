package main

import (
	"fmt"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/twomode-go/twomode/pkg/fault"
)

func TestSettingsAreSpelledAsFlags(t *testing.T) {
	var flags struct {
		SkipBadRows bool
		Header      *bool `negatable:""`
		Columns     []string
		Where       []string `sep:"none"`
		FDR         float64  `option:"FalseDiscovery"`
		N           int      `short:"n"`
	}
	flagsOf := speller{kong.Must(&flags).Model.Node}
	for want, setting := range map[string]fault.Setting{
		`--skip-bad-rows`:               {Option: "SkipBadRows", Value: true},
		`--no-header`:                   {Option: "Header", Value: false},
		`--format matrix`:               {Option: "Format", Value: "matrix"},
		`--columns user,item`:           {Option: "Columns", Value: []string{"user", "item"}},
		`--columns 'User ID,a\,b'`:      {Option: "Columns", Value: []string{"User ID", "a,b"}},
		`--where 'year>2000' --where a`: {Option: "Where", Value: []string{"year>2000", "a"}},
		`--sheet 'Ann'\''s'`:            {Option: "Sheet", Value: "Ann's"},
		`--fdr 0.05`:                    {Option: "FalseDiscovery", Value: 0.05},
		`--min-weight=-1`:               {Option: "MinWeight", Value: -1},
		`-n`:                            {Option: "N"},
	} {
		err := fmt.Errorf("line 3: %w", fault.Errorf("pass %v", setting))
		if got := flagsOf.message(err); got != "line 3: pass "+want {
			t.Errorf("%v is spelled %q, want %q", setting, got, want)
		}
	}
}
