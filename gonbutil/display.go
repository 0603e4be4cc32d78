package gonbutil

import (
	"encoding/gob"
	"fmt"
	"html"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// A bundle is one output in several formats, of which the front end shows the richest.
type bundle = map[protocol.MIMEType]any

func init() { gob.Register(map[string]any{}) } // JSON in a bundle; the kernel registers it too

// send passes an output to the kernel, or outside a notebook prints its text.
var send = func(output *protocol.DisplayData) {
	if gonbui.IsNotebook {
		gonbui.SendData(output)
		gonbui.Sync() // or the cell may end, and the kernel stop reading, before it arrives
	} else if text, ok := output.Data[protocol.MIMETextPlain]; ok {
		fmt.Println(text)
	}
}

func display(output *protocol.DisplayData) {
	bar.clear()
	send(output)
}

// mathSigns would start a formula. MathJax does not look across elements for one.
var mathSigns = strings.NewReplacer("$", "<span>$</span>", `\`, `<span>\</span>`)

// escape makes HTML that shows text as it is.
func escape(text string) string { return mathSigns.Replace(html.EscapeString(text)) }
