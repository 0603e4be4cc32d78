// Package kernel holds the hot loops.
//
// Each has a plain Go twin, and assembly for AVX2, AVX-512 and NEON that the program
// in gen writes. The widest that the processor has is picked at start-up; the noasm
// build tag keeps the twins, and GODEBUG=cpu.avx512f=off keeps to AVX2. The
// versions round differently, so bytes repeat on one machine, not across kinds.
package kernel

//go:generate go run -C gen .

// Lanes is the width of a panel: one cache line, and one AVX-512 register.
const Lanes = 16

// A level is an instruction set.
type level int

const (
	plainGo level = iota
	avx2
	avx512
	neon
)

// Level tells the instruction sets apart: 0 is plain Go, 1 AVX2, 2 AVX-512 and 3 NEON.
// Processes that must round alike compare it.
func Level() int { return int(widest()) }

func widest() level { return levels[len(levels)-1] }

var (
	levels    = []level{plainGo} // those that this processor and build can run, the widest last
	switchers []func(level)      // one a kernel, for the tests to try each level
)
