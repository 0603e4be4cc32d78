// Scratch space is sized by the number of threads when a job starts, so the runtime
// must not raise that when a container is given more processors.

//go:debug updatemaxprocs=0

package main
