package gonbutil

import (
	"cmp"
	"fmt"
	"math"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

// claimMIME carries a claim as JSON, for tools that gather those of many notebooks.
const claimMIME = "application/vnd.twomode.claim+json"

// A Finding is a paper's claim, our measurement, and the test that decides between them.
type Finding struct {
	figure, claim  string
	paper, measure string
	test, note     string
	ours           float64
	holds, timing  bool
}

// Claim starts a finding about a figure, table or equation of a paper. Give it
// one test (Near, Within, AtLeast, AtMost or Between) and Show it. The verdict is
// "reproduced" or "not reproduced" by that test, or "not measured" if ours is NaN.
//
//	gonbutil.Claim("Fig. 1c", "Clustering far exceeds that of randomized networks").
//		Measure("least ratio").AtLeast(10, ratio).Show()
func Claim(figure, claim string) *Finding { return &Finding{figure: figure, claim: claim} }

func (f *Finding) decide(ours float64, holds bool, test string) *Finding {
	f.ours, f.holds, f.test = ours, holds, test
	return f
}

func number(x float64) string { return scene.Number(x, 4) }

// Near tests that ours differs from the paper's value by at most tolerance.
func (f *Finding) Near(paper, ours, tolerance float64) *Finding {
	f.paper = number(paper)
	return f.decide(ours, math.Abs(ours-paper) <= tolerance, "within "+number(tolerance)+" of "+number(paper))
}

// Within tests that ours differs from the paper's value by at most a share of it: 0.05 for 5%.
func (f *Finding) Within(paper, ours, share float64) *Finding {
	f.paper = number(paper)
	holds := math.Abs(ours-paper) <= share*math.Abs(paper)
	return f.decide(ours, holds, "within "+number(100*share)+"% of "+number(paper))
}

// AtLeast tests that ours ≥ bound. It is for a claim that the paper makes in
// words, so the bound is shown as our test and not as the paper's value.
func (f *Finding) AtLeast(bound, ours float64) *Finding {
	return f.decide(ours, ours >= bound, "at least "+number(bound))
}

// AtMost tests that ours ≤ bound.
func (f *Finding) AtMost(bound, ours float64) *Finding {
	return f.decide(ours, ours <= bound, "at most "+number(bound))
}

// Between tests that low ≤ ours ≤ high.
func (f *Finding) Between(low, high, ours float64) *Finding {
	return f.decide(ours, low <= ours && ours <= high, "from "+number(low)+" to "+number(high))
}

// Measure says what our number is, such as "tail exponent".
func (f *Finding) Measure(what string) *Finding { f.measure = what; return f }

// Note adds a remark, formatted as by [Text].
func (f *Finding) Note(format string, values ...any) *Finding {
	f.note = Text(format, values...)
	return f
}

// Timing marks our number as a time, which differs from run to run.
func (f *Finding) Timing() *Finding { f.timing = true; return f }

const findingHTML = `<div style="border-left:4px solid %s;padding:2px 10px;margin:4px 0;white-space:pre-line">` +
	`<b>%s:</b> %s<br>%s Verdict: <b style="color:%[1]s">%[5]s</b>.%s</div>`

// Show displays the finding with its verdict.
func (f *Finding) Show() {
	if f.test == "" {
		Check(fmt.Errorf("the claim about %s has no test: call Near, Within, AtLeast, AtMost or Between", f.figure))
	}
	verdict, color := "not reproduced", scene.Palette[1]
	if math.IsNaN(f.ours) {
		verdict, color = "not measured", scene.Gray
	} else if f.holds {
		verdict, color = "reproduced", scene.Palette[2]
	}
	paper, ours := cmp.Or(f.paper, "no number given"), number(f.ours)
	if f.measure != "" {
		ours += " (" + f.measure + ")"
	}
	record := map[string]any{
		"figure": f.figure, "claim": f.claim, "paper": paper, "ours": ours,
		"test": f.test, "verdict": verdict, "note": f.note,
	}
	if f.timing {
		record["timing"] = true
	}
	details, remark := fmt.Sprintf("Paper: %s. Ours: %s. Test: %s.", paper, ours, f.test), ""
	if f.note != "" {
		remark = "\n" + f.note
	}
	display(&protocol.DisplayData{Data: bundle{
		claimMIME:              record,
		protocol.MIMETextPlain: fmt.Sprintf("%s: %s\n%s Verdict: %s.%s", f.figure, f.claim, details, verdict, remark),
		protocol.MIMETextHTML: fmt.Sprintf(findingHTML,
			scene.Hex(color), escape(f.figure), escape(f.claim), escape(details), verdict, escape(remark)),
	}})
}
