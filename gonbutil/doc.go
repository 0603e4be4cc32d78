// Package gonbutil shows charts, tables, prose and progress in GoNB notebook cells.
//
// # Charts
//
// Start a chart with [Plot], [LogLog], [Bars], [Matrix] or [Disk], add series,
// and call Show, or Save for an SVG, PDF, PNG or HTML file:
//
//	gonbutil.LogLog("Common neighbors", "m", "P(m)").
//		Points("Condmat", real).
//		Points("randomized", null).Like("Condmat").Hollow().
//		Slope("m⁻³", -3).
//		Show()
//
// [LatentMap], [Web], [SortedMatrix] and [Degrees] draw a whole network, and
// [Figure.Size] fits any figure to a page of a journal.
//
// A series is any [Series], which is gonum's plotter.XYer; [XY], [Pairs], [Over],
// [Ranked] and [Polar] make one from slices and functions. The ways to draw one
// are [Chart.Points], [Chart.Line], [Chart.LinePoints] and [Chart.Density];
// [Chart.Nodes] draws a graph's nodes by name, [Chart.Curve] a function and
// [Chart.Heat] a grid. [Chart.Slope], [Chart.HLine], [Chart.VLine] and
// [Chart.Diagonal] are dashed guides.
//
// Like, Hollow, Dashed, Errors, Named, Grouped and Sized change the series added
// last. Series of one name share a color and a legend entry, and a line with no
// name takes the color of the series before it. [Panels] puts charts side by side,
// where a name has one color in all, and [FixColors] keeps it from figure to figure.
//
// Labels are plain Unicode text, not TeX: "κ₁κ₂", "10⁻³", "Δθ".
//
// A chart is live (hover for names, Ctrl and the wheel to zoom, double-click to
// reset) and needs no network. Where scripts may not run it shows a still image.
// Huge series are thinned. Points that an axis has no place for, such as 0 on a
// log axis, are left out, and a note under the chart counts them.
//
// # Words and numbers
//
//	gonbutil.Table("Networks", rows).Show() // a slice of structs
//	gonbutil.Say("Clustering is **%.1f times** that of %s.", ratio, name)
//	gonbutil.Claim("Fig. 4c", "P(m) falls as m⁻³").Near(3, exponent, 0.2).Show()
//
// # Cells
//
// Each cell is a new process: declarations last, values do not. Declare a
// function for what several cells need, and wrap slow work in [Cached]:
//
//	func clustering(n int) float64 {
//		return gonbutil.Cached(func() float64 { … }, n)
//	}
//
// [Must] and [Check] end the cell on an error. [Progress] is a progress.Func that
// draws a bar. [Scale] picks a size by the notebook's scale parameter, and
// [Missing] names a dataset that cannot be had, so that the notebook can go on.
//
// Outside a notebook, Show prints plain text.
package gonbutil
