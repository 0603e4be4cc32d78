// Command gen writes the assembly of package kernel, one group of kernels a run,
// each kernel for AVX2 and for AVX-512 from one description.
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is a vector instruction set.
type isa struct {
	name   string
	lanes  int // float32 values a register
	vector func() reg.VecVirtual
}

// groups holds each group's generator. A group's file adds itself.
var groups = map[string]func(isa){}

func main() {
	group := flag.String("group", "", "the group of kernels to write")
	flag.Parse()
	generate, found := groups[*group]
	if !found {
		log.Fatalf("there is no group %q", *group)
	}
	ConstraintExpr("!noasm")
	generate(isa{"AVX2", 8, YMM})
	generate(isa{"AVX512", 16, ZMM})
	Generate()
}

func (s isa) bytes() int { return 4 * s.lanes }

func (s isa) function(name, signature string) {
	TEXT(name+s.name, NOSPLIT, "func"+signature)
	Pragma("noescape")
}

func (s isa) vectors(n int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, n)
	for i := range vectors {
		vectors[i] = s.vector()
	}
	return vectors
}

func zero(vectors ...reg.VecVirtual) {
	for _, v := range vectors {
		VXORPS(v, v, v)
	}
}

// broadcast loads a float32 parameter into every lane.
func (s isa) broadcast(param string) reg.VecVirtual {
	v := s.vector()
	VBROADCASTSS(Load(Param(param), XMM()), v)
	return v
}

func base(slice string) reg.Register   { return Load(Param(slice).Base(), GP64()) }
func length(slice string) reg.Register { return Load(Param(slice).Len(), GP64()) }

// stride loads a parameter that counts float32 values, as bytes.
func stride(param string) reg.Register {
	r := Load(Param(param), GP64())
	SHLQ(U8(2), r)
	return r
}

// loop emits: for ; i+step <= end; i += step { body() }.
func loop(name string, i, end reg.Register, step int, body func()) {
	last := GP64()
	LEAQ(Mem{Base: end, Disp: -step}, last)
	CMPQ(i, last)
	JG(LabelRef(name + "_done"))
	Label(name)
	body()
	ADDQ(U32(step), i)
	CMPQ(i, last)
	JLE(LabelRef(name))
	Label(name + "_done")
}

func counter() reg.Register {
	i := GP64()
	XORQ(i, i)
	return i
}

// element addresses slice[i] for a slice of 4-byte values.
func element(slice, i reg.Register) Mem { return Mem{Base: slice, Index: i, Scale: 4} }

func finish() {
	VZEROUPPER()
	RET()
}
