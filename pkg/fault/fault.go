// Package fault holds the errors that any package of twomode may return.
//
// A [TooLargeError] is input past a stated limit, and a [MemoryError] is a job
// that the machine cannot hold. An [OptionError] is a message that names options.
// The library knows an option only as a field of a struct, so a command line or a
// notebook calls [Spell] to name it as its own users would type it.
//
// Errors of one package are declared there: graphio.ParseError has the line of a
// bad row, and bigraph.UnknownNameError the names nearest to one that is missing.
package fault

import "fmt"

// A TooLargeError refuses an input or a result that is past a stated limit.
type TooLargeError struct {
	What  string  // what was counted, in the plural: "top nodes", "bytes in a line"
	Size  float64 // how many there are; 0 if counting stopped at the limit
	Limit float64 // how many there may be
}

func (e *TooLargeError) Error() string {
	if e.Size == 0 {
		return fmt.Sprintf("too many %s: the limit is %.0f", e.What, e.Limit)
	}
	return fmt.Sprintf("too many %s: there are %.0f, and the limit is %.0f", e.What, e.Size, e.Limit)
}

// A MemoryError refuses a job that needs more memory than the process can have.
type MemoryError struct {
	Job        string  // a phrase such as "embedding in 512 dimensions"
	Need, Free float64 // bytes
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("not enough memory: %s needs about %s, and %s is free", e.Job, size(e.Need), size(e.Free))
}

func size(bytes float64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.0f MiB", bytes/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", bytes/(1<<30))
}
