package scene

import (
	"fmt"
	"image/color"
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// The colors of all but data.
var (
	Ink   = rgb(0x222222) // text and axes
	Gray  = rgb(0x777777) // guides and notes
	Faint = rgb(0xbbbbbb) // a network's edges
	Grid  = rgb(0xebebeb)
	Paper = rgb(0xffffff)
)

// Palette holds the colors of series: Okabe and Ito's, less the yellow that
// fades on white, then four of Paul Tol's muted set. Both are color-blind safe.
var Palette = []color.RGBA{
	rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xe69f00), rgb(0x56b4e9), rgb(0x000000),
	rgb(0x882255), rgb(0x999933), rgb(0x332288), rgb(0x44aa99),
}

// Ramp holds evenly spaced stops of viridis, the colors of a heat map.
var Ramp = []color.RGBA{
	rgb(0x440154), rgb(0x472d7b), rgb(0x3b528b), rgb(0x2c728e), rgb(0x21918c),
	rgb(0x28ae80), rgb(0x5ec962), rgb(0xaddc30), rgb(0xfde725),
}

// Heat is the color that lies a share of the way along the Ramp.
func Heat(share float64) color.RGBA {
	at := min(max(share, 0), 1) * float64(len(Ramp)-1)
	stop := min(int(at), len(Ramp)-2)
	return Blend(Ramp[stop], Ramp[stop+1], at-float64(stop))
}

// InkOn is a color for text on Heat(share).
func InkOn(share float64) color.RGBA {
	const darkUpTo = 0.6
	if share < darkUpTo {
		return Paper
	}
	return Ink
}

// Blend is the color a share of the way from a to b.
func Blend(a, b color.RGBA, share float64) color.RGBA {
	mix := func(x, y uint8) uint8 { return uint8(float64(x)*(1-share) + float64(y)*share + 0.5) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}

// Hex writes a color as CSS does.
func Hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
