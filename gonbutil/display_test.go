package gonbutil

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/twomode-go/twomode/pkg/dataset"
)

func TestSayKeepsValuesAsText(t *testing.T) {
	got := shown(t, func() { Say("**%s** %d %v %.2f", "*a*<b>$", 12345, 0.12345, 0.5) })[0].Data[protocol.MIMETextMarkdown]
	if want := "**&#42;a&#42;&#60;b&#62;<span>&#36;</span>** 12,345 0.123 0.50"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTables(t *testing.T) {
	type Size struct{ Edges int }
	type row struct {
		*Size
		NDCGAtTen float64 `table:",%.2f"`
		Took      time.Duration
		Secret    string `table:"-"`
	}
	rows := []row{{&Size{1200}, 0.5, 1500 * time.Millisecond, "x"}, {nil, math.NaN(), time.Millisecond, "y"}}
	for want, table := range map[string]*TableView{
		"edges NDCG at ten took 1,200 0.50 1.5 s – – 1 ms": Table("", rows),
		"took 1.5 s … and 1 more":                          Table("", rows).Columns("Took").Limit(1),
		"edges 1,200 NDCG at ten 0.50 took 1.5 s":          Table("", &rows[0]),
		"a b 007 0.3333 x –":                               Table("", [][]any{{"a", "b"}, {"007", 1.0 / 3}, {"x"}}),
		"edges":                                            Table("", []Size(nil)),
	} {
		text := shown(t, table.Show)[0].Data[protocol.MIMETextPlain].(string)
		if got := strings.Join(strings.Fields(text), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := failure(func() { Table("", rows).Columns("Tok") }); !strings.Contains(got, `no column "Tok"`) {
		t.Errorf("an unknown column: %q", got)
	}
	if got := failure(func() { Table("", []int{1}) }); !strings.Contains(got, "[]int") {
		t.Errorf("rows that are no table: %q", got)
	}
}

func TestVerdicts(t *testing.T) {
	claim := func() *Finding { return Claim("Fig. 1", "It holds") }
	for want, findings := range map[string][]*Finding{
		"reproduced":     {claim().Near(3, 3.1, 0.2), claim().Within(-10, -10.4, 0.05), claim().AtLeast(2, 2).PapersBound()},
		"not reproduced": {claim().Near(3, 2.7, 0.2), claim().Within(10, 10.6, 0.05)},
		"consistent":     {claim().AtLeast(2, 3), claim().AtMost(2, 1), claim().Between(1, 2, 1.5), claim().AtMost(0, 0)},
		"inconsistent":   {claim().AtLeast(2, 1), claim().AtMost(2, 3), claim().Between(1, 2, 3), claim().AtLeast(0, -0.1)},
		"inconclusive": {
			claim().AtLeast(10, 8.6), claim().AtMost(2, 2.2), claim().AtMost(0.1, 0.09), claim().Between(1, 2, 1.05),
			claim().Near(3, 3, 0.2).Reading("κ₀ = 1"),
		},
		"not measured": {claim().AtMost(2, math.NaN())},
	} {
		for _, finding := range findings {
			if record := shown(t, finding.Show)[0].Data[claimMIME].(map[string]any); record["verdict"] != want {
				t.Errorf("%v, want %q", record, want)
			}
		}
	}
	if failure(claim().Show) == "" {
		t.Error("a claim with no test got a verdict")
	}
}

func TestAStrictRunFailsOnASeriesWithNoPoint(t *testing.T) {
	chart := func(ys ...float64) func() { return LogLog("", "", "").Points("exact", XY([]int{1, 2}, ys)).Show }
	shown(t, chart(0, 0))
	t.Setenv("TWOMODE_STRICT_CHARTS", "1")
	shown(t, chart(0, 1))
	if message := failure(chart(0, 0)); !strings.Contains(message, `"exact"`) {
		t.Errorf("got %q", message)
	}
}

func TestScaleIsPaperOrQuick(t *testing.T) {
	if Scale("paper", 1, 2) != 1 || Scale("quick", 1, 2) != 2 || !strings.Contains(failure(func() { Scale("Quick", 1, 2) }), `"Quick"`) {
		t.Error("wrong size, or no error")
	}
}

func TestOnlyAnUnavailableDatasetIsPassedOver(t *testing.T) {
	unavailable := fmt.Errorf("offline: %w", dataset.ErrUnavailable)
	t.Setenv("TWOMODE_REQUIRE_DATA", "")
	outputs := shown(t, func() {
		if Missing("dblp", nil) || !Missing("dblp", unavailable) {
			t.Error("wrong answer")
		}
	})
	if len(outputs) != 1 || !strings.Contains(outputs[0].Data[protocol.MIMETextPlain].(string), "dblp is missing") {
		t.Errorf("it showed %v", outputs)
	}
	if failure(func() { Missing("dblp", errors.New("damaged")) }) != "damaged" {
		t.Error("another error was passed over")
	}
	t.Setenv("TWOMODE_REQUIRE_DATA", "1")
	if failure(func() { Missing("dblp", unavailable) }) == "" {
		t.Error("a required dataset was passed over")
	}
}

func TestProgressBarComesLateAndGoesAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bar = progressBar{}
		outputs := shown(t, func() {
			for done := range 1000 {
				Progress("<fit>", done, 2000)
				time.Sleep(time.Millisecond)
			}
			Say("done")
		})
		got := fmt.Sprintf("%q", Map(outputs[:len(outputs)-1], func(o *protocol.DisplayData) any { return o.Data[protocol.MIMETextHTML] }))
		if len(outputs) != 5 || !strings.Contains(got, `value=\"300\" max=\"2000\"></progress> &lt;fit&gt;`) || !strings.HasSuffix(got, `""]`) || outputs[3].DisplayID != outputs[0].DisplayID {
			t.Errorf("it showed %s", got)
		}
	})
}
