// Command gen writes the assembly of package kernel into the folder above.
//
// Each kernel is described once, in the vocabulary of isa.go. One back end spells that
// for AVX2 and AVX-512, and another for NEON. Both take their operands, signatures and
// printers from avo, which knows only the instructions of amd64.
package main

import (
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// groups holds each group's generator. A group's file adds itself.
var groups = map[string]func(isa){}

func main() {
	for group, generate := range groups {
		amd64, arm64 := build.NewContext(), build.NewContext()
		generate(newAVX(amd64, 8))
		generate(newAVX(amd64, 16))
		generate(newNEON(arm64))
		if err := write("../"+group+"_amd64", amd64, pass.Compile); err != nil {
			log.Fatal(err)
		}
		if err := write("../"+group+"_arm64", arm64, pass.Func(pass.IncludeTextFlagHeader)); err != nil {
			log.Fatal(err)
		}
	}
}

// write saves a file of assembly, and its declarations in Go.
func write(stem string, source *build.Context, compile pass.Interface) error {
	source.ConstraintExpr("!noasm")
	file, err := source.Result()
	if err != nil {
		return err
	}
	if err := compile.Execute(file); err != nil {
		return err
	}
	for extension, newPrinter := range map[string]printer.Builder{".s": printer.NewGoAsm, ".go": printer.NewStubs} {
		text, err := newPrinter(printer.Config{Name: "gen", Pkg: "kernel"}).Print(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(stem+extension, text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
