// Package sysmem asks the system how much memory the process can have. The library
// uses it to refuse a job early, and the command to stop one that outgrows its estimate.
//
// There are two kinds of limit. The machine and a control group count the pages in use,
// and kill a process that takes too many. A resource limit, as set by ulimit, counts
// addresses, and makes an allocation fail. All amounts are in bytes.
package sysmem

// Free is how much more the process can have under both kinds of limit.
func Free() float64 { return min(FreePages(), FreeAddresses()) }
