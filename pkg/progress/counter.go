package progress

import "sync"

// A Counter adds up the work that several goroutines do on one stage.
type Counter struct {
	report      Func
	stage       string
	mu          sync.Mutex
	done, total int
}

// Counter starts a stage of total units of work.
func (f Func) Counter(stage string, total int) *Counter {
	return &Counter{report: f, stage: stage, total: total}
}

// Add reports that units more are done.
func (c *Counter) Add(units int) {
	if c.report == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.done += units
	c.report(c.stage, c.done, c.total)
}
