package gonbutil

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"strings"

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
	reading, needs string
	ours           float64
	holds, timing  bool
	nearBound      bool // whether a slightly different bound of ours would turn the verdict
}

// Claim starts a finding about a figure, table or equation of a paper. Give it one test and Show it.
//
// Near and Within test a number that the paper gives, which is then "reproduced" or "not
// reproduced". AtLeast, AtMost and Between test a statement in words against a bound of
// ours, and find it "consistent" or "inconsistent". The verdict is "inconclusive" if our
// number is within a factor of 1.25 of that bound, or hangs on one [Finding.Reading] of
// the paper. It is "not measured" if our number is NaN.
//
//	gonbutil.Claim("Fig. 1c", "Clustering far exceeds that of randomized networks").
//		Measure("least ratio").AtLeast(10, ratio).Show()
func Claim(figure, claim string) *Finding { return &Finding{figure: figure, claim: claim} }

// boundMargin is the factor by which another reader of the same words might as well have set a bound.
const boundMargin = 1.25

func isNear(bound, ours float64) bool { return ours/bound > 1/boundMargin && ours/bound < boundMargin }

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

// AtLeast tests that ours ≥ bound.
func (f *Finding) AtLeast(bound, ours float64) *Finding {
	f.nearBound = isNear(bound, ours)
	return f.decide(ours, ours >= bound, "at least "+number(bound))
}

// AtMost tests that ours ≤ bound.
func (f *Finding) AtMost(bound, ours float64) *Finding {
	f.nearBound = isNear(bound, ours)
	return f.decide(ours, ours <= bound, "at most "+number(bound))
}

// Between tests that low ≤ ours ≤ high. The bound is on the distance from their middle.
func (f *Finding) Between(low, high, ours float64) *Finding {
	f.nearBound = isNear((high-low)/2, math.Abs(ours-(low+high)/2))
	return f.decide(ours, low <= ours && ours <= high, "from "+number(low)+" to "+number(high))
}

// PapersBound says that the bound of the test before it is the paper's own, so that a near result still decides.
func (f *Finding) PapersBound() *Finding {
	f.paper, f.nearBound = f.test, false
	return f
}

// Reading names our choice among readings of the paper that give different verdicts.
func (f *Finding) Reading(choice string) *Finding { f.reading = choice; return f }

// Needs names what a run must have for our number to be measured, such as a dataset.
func (f *Finding) Needs(what string) *Finding { f.needs = what; return f }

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

// verdict returns the word, its color, and the reason if it decides nothing.
func (f *Finding) verdict() (word string, shade color.RGBA, reason string) {
	outcome, shade := "fails", scene.Palette[1]
	if f.holds {
		outcome, shade = "passes", scene.Palette[2]
	}
	switch {
	case math.IsNaN(f.ours):
		return "not measured", scene.Gray, "It needs " + cmp.Or(f.needs, "more data than this run has") + "."
	case f.reading != "":
		return "inconclusive", scene.Gray, "The test " + outcome + ", but that hangs on our reading: " + f.reading + "."
	case f.nearBound:
		return "inconclusive", scene.Gray, "The test " + outcome + " narrowly, and its bound is ours."
	case f.paper != "" && f.holds:
		return "reproduced", shade, ""
	case f.paper != "":
		return "not reproduced", shade, ""
	case f.holds:
		return "consistent", shade, ""
	}
	return "inconsistent", shade, ""
}

// Show displays the finding with its verdict.
func (f *Finding) Show() {
	if f.test == "" {
		Check(fmt.Errorf("the claim about %s has no test: call Near, Within, AtLeast, AtMost or Between", f.figure))
	}
	verdict, shade, reason := f.verdict()
	note := strings.TrimSpace(reason + " " + f.note)
	paper, ours := cmp.Or(f.paper, "no number given"), number(f.ours)
	if f.measure != "" {
		ours += " (" + f.measure + ")"
	}
	record := map[string]any{
		"figure": f.figure, "claim": f.claim, "paper": paper, "ours": ours,
		"test": f.test, "verdict": verdict, "note": note,
	}
	if f.timing {
		record["timing"] = true
	}
	details, remark := fmt.Sprintf("Paper: %s. Ours: %s. Test: %s.", paper, ours, f.test), ""
	if note != "" {
		remark = "\n" + note
	}
	display(&protocol.DisplayData{Data: bundle{
		claimMIME:              record,
		protocol.MIMETextPlain: fmt.Sprintf("%s: %s\n%s Verdict: %s.%s", f.figure, f.claim, details, verdict, remark),
		protocol.MIMETextHTML: fmt.Sprintf(findingHTML,
			scene.Hex(shade), escape(f.figure), escape(f.claim), escape(details), verdict, escape(remark)),
	}})
}
