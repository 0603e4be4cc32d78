// Package progress is how a long call tells its caller how far it has come.
package progress

// Func receives the progress of one stage of a job: done of total units of work.
// The total is an estimate that may change, and is 0 when unknown. Calls may come
// from any goroutine, but never two at once.
type Func func(stage string, done, total int)

// Report calls f unless it is nil.
func (f Func) Report(stage string, done, total int) {
	if f != nil {
		f(stage, done, total)
	}
}
