package gonbutil

import (
	"fmt"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// Progress is a progress.Func that draws a bar in the cell: pass it as the
// Progress option of a long call. The bar goes away when its stage is done or the
// cell shows something, and never appears for work that takes a moment.
func Progress(stage string, done, total int) {
	if total > 0 && done >= total {
		bar.clear()
	} else {
		bar.update(stage, done, total)
	}
}

const redrawEvery = 300 * time.Millisecond

var bar progressBar

type progressBar struct {
	mu      sync.Mutex
	id      string // of the output that holds the bar
	visible bool
	drawn   time.Time
}

func (b *progressBar) update(stage string, done, total int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.drawn.IsZero() {
		b.id, b.drawn = gonbui.UniqueId(), time.Now()
	}
	if time.Since(b.drawn) < redrawEvery {
		return
	}
	amount := ""
	if total > 0 {
		amount = fmt.Sprintf(` value="%d" max="%d"`, done, total)
	}
	b.draw(fmt.Sprintf("<progress%s></progress> %s", amount, escape(stage)))
}

func (b *progressBar) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.visible {
		b.draw("")
	}
}

func (b *progressBar) draw(html string) {
	send(&protocol.DisplayData{Data: bundle{protocol.MIMETextHTML: html}, DisplayID: b.id})
	b.visible, b.drawn = html != "", time.Now()
}
